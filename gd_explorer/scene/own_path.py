"""The points that a user gives in place of an optimizer. They stay one array, as there may be a million."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _


class OwnPath:
    """Frozen rows of parameters, (rows, parameters). Whatever is not finite is kept as NaN."""

    def __init__(self, rows: ArrayLike) -> None:
        frozen = rows.obj if isinstance(rows, memoryview) and rows.readonly else None  # from `view`
        self.rows: Array = frozen if isinstance(frozen, np.ndarray) else _frozen_copy(rows)

    def view(self) -> memoryview:
        """The rows in a form that passes through a scene's checks without being copied."""
        return self.rows.data

    def tolist(self) -> list[list[float]]:
        rows: list[list[float]] = self.rows.tolist()
        return rows

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.rows, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnPath):
            return NotImplemented
        return self.rows is other.rows or np.array_equal(self.rows, other.rows, equal_nan=True)

    def __hash__(self) -> int:
        return hash(self.rows.shape)

    def __repr__(self) -> str:
        return "<path of {} rows × {}>".format(*self.rows.shape)


def _frozen_copy(given: ArrayLike) -> Array:
    try:
        rows = np.array(np.asarray(given, dtype=float), order="C")
    except (TypeError, ValueError, OverflowError):
        rows = np.zeros(0)
    if rows.ndim == 1:  # a single parameter
        rows = rows[:, None].copy()
    elif rows.ndim == 3 and 1 in rows.shape[1:]:  # each point as a column, or as a row of its own
        rows = rows.reshape(len(rows), -1).copy()
    if rows.ndim != 2 or not rows.size:
        raise InputError(_("A path must be rows of numbers, all of the same length."), key="run.path")
    rows[np.isinf(rows)] = np.nan
    rows.flags.writeable = False
    return rows
