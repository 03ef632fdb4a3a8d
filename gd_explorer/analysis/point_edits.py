"""Adding, moving and deleting points. Any other kind of data first becomes a list of points."""

from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import File, Points

MOST_EDITABLE = 20_000  # rows


def can_edit_points(objective: Regression) -> bool:
    return objective.rows + len(objective.dataset.test_y) <= MOST_EDITABLE


def as_points(solution: Solution) -> Points:
    """The same rows, and the same split. Generated test points are not rows of the data, and are dropped."""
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
        return replace(
            points_of(x, y, dataset.x_names, dataset.y_name), test_fraction=data.test_fraction, seed=data.seed
        )
    return points_of(x, y)


def points_of(x: Array, y: Array, x_names: tuple[str, ...] = (), y_name: str = "y") -> Points:
    rows = tuple(x[:, 0].tolist()) if x.shape[1] == 1 else tuple(map(tuple, x.tolist()))
    return Points(rows, tuple(y.tolist()), x_names, y_name)


def with_point_added(solution: Solution, x: float, y: float) -> Changes:
    points = as_points(solution)
    return {"data": replace(points, x=(*points.x, _like(points, x)), y=(*points.y, float(y)))}


def with_point_moved(solution: Solution, training_row: int, x: float, y: float) -> Changes:
    points = as_points(solution)
    row = _source_row(solution, training_row)
    xs, ys = list(points.x), list(points.y)
    xs[row] = _like(points, x)
    ys[row] = float(y)
    return {"data": replace(points, x=tuple(xs), y=tuple(ys))}


def without_points(solution: Solution, training_rows: Collection[int]) -> Changes:
    return {"data": without_rows(as_points(solution), {_source_row(solution, row) for row in training_rows})}


def without_rows(points: Points, rows: Collection[int]) -> Points:
    kept = [row for row in range(len(points.y)) if row not in rows]
    if not kept:
        raise InputError(_("The last point cannot be deleted."))
    return replace(points, x=tuple(points.x[row] for row in kept), y=tuple(points.y[row] for row in kept))


def _source_row(solution: Solution, training_row: int) -> int:
    rows = solution.regression.dataset.rows if solution.regression else None
    return training_row if rows is None else int(rows[training_row])


def _like(points: Points, x: float) -> float | tuple[float]:
    """A single feature may be listed bare, or in rows of one."""
    return (float(x),) if isinstance(points.x[0], tuple) else float(x)
