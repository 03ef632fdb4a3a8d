"""A printed point, read and diagnosed in one go."""

from gd_explorer.base.progress import unwatched
from gd_explorer.teaching.homework import diagnosis
from gd_explorer.teaching.homework.printed import read_printed


def diagnose(solution, text, steps, progress=unwatched):
    return diagnosis.diagnose(solution, read_printed(text, solution.objective), steps, progress)
