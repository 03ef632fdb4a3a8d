"""A printed point, read and diagnosed in one go."""

from gd_explorer.base.progress import unwatched
from gd_explorer.files.histories import history_in_text
from gd_explorer.teaching.homework import diagnosis


def diagnose(solution, text, steps, progress=unwatched):
    return diagnosis.diagnose(solution, history_in_text(text, solution.objective), steps, progress)
