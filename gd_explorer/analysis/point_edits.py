"""Adding, moving, relabelling and deleting points. Any other kind of data first becomes a list of points."""

from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import Label, label_text
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import File, Points

MOST_EDITABLE = 20_000  # rows

Features = float | tuple[float, ...]  # of one point


def can_edit_points(objective: Regression) -> bool:
    return objective.dataset.all_rows <= MOST_EDITABLE


def as_points(solution: Solution) -> Points:
    """The same training and test rows."""
    data = solution.scene.data
    if isinstance(data, Points):
        return data
    assert solution.regression
    dataset = solution.regression.dataset
    x, y = dataset.x, dataset.y
    if dataset.rows is not None:
        held = np.setdiff1d(np.arange(len(y) + len(dataset.test_y)), dataset.rows)
        order = np.argsort(np.append(dataset.rows, held))
        x = np.vstack([x, dataset.test_x])[order]
        y = np.append(y, dataset.test_y)[order]
    if isinstance(data, File):
        points = points_of(x, y, dataset.x_names, dataset.y_name, dataset.labels)
        return replace(points, test_fraction=data.test_fraction, seed=data.seed)
    tests = points_of(dataset.test_x, dataset.test_y)
    return replace(points_of(x, y), test_x=tests.x, test_y=tuple(dataset.test_y.tolist()))


def points_of(
    x: Array, y: Array, x_names: tuple[str, ...] = (), y_name: str = "y", labels: tuple[Label, Label] | None = None
) -> Points:
    """`labels` are written in place of y = 0 and y = 1."""
    rows = tuple(x[:, 0].tolist()) if x.shape[1] == 1 else tuple(zip(*x.T.tolist(), strict=True))
    values = tuple(labels[int(value)] for value in y.tolist()) if labels else tuple(y.tolist())
    return Points(rows, values, x_names, y_name)


def with_point_added(solution: Solution, x: Features, y: float) -> Changes:
    points = as_points(solution)
    return _with_row(solution, points, len(points.y), x, y)


def with_point_moved(solution: Solution, training_row: int, x: Features, y: float) -> Changes:
    return _with_row(solution, as_points(solution), _source_row(solution, training_row), x, y)


def with_class_changed(solution: Solution, training_row: int) -> Changes:
    assert solution.regression
    dataset = solution.regression.dataset
    return with_point_moved(solution, training_row, tuple(dataset.x[training_row]), 1 - dataset.y[training_row])


def _with_row(solution: Solution, points: Points, row: int, x: Features, y: float) -> Changes:
    """Replace a row, or add one at the end. `y` is as the fit has it, which for a class is 0 or 1."""
    assert solution.regression
    labels = solution.regression.dataset.labels
    values = list(points.y)
    if labels and y in (0, 1):
        values[row : row + 1] = [labels[int(y)]]
        _check_both_classes(values, labels)
    else:
        if labels:  # words have no values in between
            values = [float(labels.index(value)) for value in values]
        values[row : row + 1] = [float(y)]
    rows = list(points.x)
    rows[row : row + 1] = [_like(points, x)]
    return {"data": replace(points, x=tuple(rows), y=tuple(values))}


def _check_both_classes(values: Collection[Label], labels: tuple[Label, Label] | None) -> None:
    """Only 0 and 1 say by themselves which class they are, so any other label must keep a point."""
    if labels and labels != (0, 1) and (gone := set(labels) - set(values)):
        raise InputError(_("The last point of the class “{name}” must stay.").format(name=label_text(gone.pop())))


def without_points(solution: Solution, training_rows: Collection[int]) -> Changes:
    assert solution.regression
    points = without_rows(as_points(solution), {_source_row(solution, row) for row in training_rows})
    _check_both_classes(points.y, solution.regression.dataset.labels)
    return {"data": points}


def without_rows(points: Points, rows: Collection[int]) -> Points:
    kept = [row for row in range(len(points.y)) if row not in rows]
    if not kept:
        raise InputError(_("The last point cannot be deleted."))
    return replace(points, x=tuple(points.x[row] for row in kept), y=tuple(points.y[row] for row in kept))


def _source_row(solution: Solution, training_row: int) -> int:
    rows = solution.regression.dataset.rows if solution.regression else None
    return training_row if rows is None else int(rows[training_row])


def _like(points: Points, x: Features) -> Features:
    """A single feature may be listed bare, or in rows of one."""
    row: list[float] = np.atleast_1d(np.asarray(x, float)).tolist()
    return tuple(row) if isinstance(points.x[0], tuple) else row[0]
