"""A scene that holds the rows of a DataFrame."""

import warnings
from collections.abc import Sequence

from gd_explorer.analysis.point_edits import points_of
from gd_explorer.analysis.table_runs import TableRuns, scene_for_table
from gd_explorer.files.tables import read_frame
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import Scene


def scene_of_frame(frame: object, x: Sequence[str | int], y: str | int | None, reading: Reading) -> Scene:
    """The scene cannot say which rows were left out, as it has only the others, so a warning does."""
    labels = list(getattr(frame, "columns", ()))

    def named(column: str | int) -> str | int:
        return str(column) if column in labels else column  # pandas's columns 0, 1, … are not numbered from 1

    chosen = read_frame(frame, reading).select(list(map(named, x)), None if y is None else named(y))
    if chosen.left_out:
        warnings.warn(chosen.report, stacklevel=3)
    points = points_of(chosen.x, chosen.y, chosen.x_names, chosen.y_name, chosen.labels)
    dataset = chosen.dataset()
    return TableRuns(lambda data: dataset).opened(scene_for_table(points))
