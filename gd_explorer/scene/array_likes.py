"""Arrays, data frames, series and lists as a script gives them, with no import of the libraries that they come from."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _


def names_of(values: object) -> tuple[str, ...]:
    """A data frame's column names or a series' own, if they are all text."""
    names = tuple(getattr(values, "columns", [getattr(values, "name", None)]))
    return names if all(isinstance(name, str) and name for name in names) else ()


def as_tuple(values: Any) -> tuple[Any, ...]:
    """The entries of a list or an array, or a lone one, so that a section is frozen all through."""
    if type(values) is tuple:  # as in every copy of a section
        return values
    if hasattr(values, "tolist"):
        values = values.tolist()
    is_many = isinstance(values, Iterable) and not isinstance(values, str | dict)
    return tuple(values) if is_many else (values,)


def is_frozen(rows: object) -> bool:
    """Whether these rows are as a scene holds them. The first speaks for the rest, as there may be a million."""
    return isinstance(rows, tuple) and not (rows and isinstance(rows[0], list | np.ndarray))


def frozen_rows(values: Any, name: str) -> tuple[Any, ...]:
    """A tuple with an entry for each row: its only value, or a tuple of them."""
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        if array.dtype.kind == "f" and array.ndim:
            require_finite(array, name)
        if array.ndim == 2 and array.shape[1] > 1:
            return tuple(zip(*array.T.tolist(), strict=True))
        return as_tuple(array[:, 0] if array.shape[1:] == (1,) else array)
    rows = as_tuple(values)
    if not rows or not np.iterable(rows[0]) or isinstance(rows[0], str):
        return rows
    rows = tuple(map(as_tuple, rows))
    return tuple(row[0] for row in rows) if set(map(len, rows)) == {1} else rows


def require_finite(array: Array, name: str) -> None:
    finite = np.isfinite(array)
    if not finite.all():
        message = _("{name} has NaN or infinity, first in row {row} (counted from 0). Drop or fill those rows.")
        raise InputError(message.format(name=name, row=np.argwhere(~finite)[0, 0]))
