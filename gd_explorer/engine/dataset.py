"""The rows that a scene fits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import subscript
from gd_explorer.base.i18n import _
from gd_explorer.scene.schema import Generated, Points
from gd_explorer.scene.validation import feature_count


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array  # (rows, features)
    y: Array  # (rows,)
    test_x: Array
    test_y: Array
    x_names: tuple[str, ...]
    y_name: str
    rows: NDArray[np.intp] | None = None  # where each training row stood before a split
    report: str = ""  # which of a table's rows were left out
    columns: tuple[tuple[str, ...], str] = ((), "")  # the table's own names for x and y
    offered: tuple[str, ...] = ()  # and for all its columns of numbers

    @cached_property
    def extent(self) -> tuple[tuple[float, float], ...]:
        """The lowest and highest of each feature and then of y, test rows included."""
        columns = zip((*self.x.T, self.y), (*self.test_x.T, self.test_y), strict=True)
        return tuple(
            (float(test.min(initial=rows.min())), float(test.max(initial=rows.max()))) for rows, test in columns
        )


def dataset_of(data: Generated | Points) -> Dataset:
    if isinstance(data, Generated):
        return generate(data)
    x = np.array(data.x, dtype=float).reshape(len(data.x), -1)
    return split(x, np.array(data.y, dtype=float), data.x_names, data.y_name, data.test_fraction, data.seed)


def generate(data: Generated) -> Dataset:
    random = np.random.RandomState(data.seed)
    x = draw_x(data, random, data.n, even=data.spacing == "even")
    y = random.normal(0, data.noise, data.n)
    y += truth(data, x)
    test_x = draw_x(data, random, data.n_test)
    test_y = truth(data, test_x) + data.noise * random.normal(size=data.n_test)
    check_magnitude(x, y, test_y)
    return Dataset(x, y, test_x, test_y, _default_names(x.shape[1]), "y")


def draw_x(data: Generated, random: np.random.RandomState, rows: int, even: bool = False) -> Array:
    low, high = data.x_range
    features = feature_count(data)
    if even:
        x = np.linspace(low, high, rows)[:, None]
    else:
        unit = random.random_sample((rows, features))
        if data.correlation:  # times the square root of the correlation matrix, which keeps means and variances
            own = np.sqrt(1 - data.correlation)
            shared = np.sqrt(1 + (features - 1) * data.correlation)
            unit = 0.5 + own * (unit - 0.5) + (shared - own) * (unit - 0.5).mean(axis=1, keepdims=True)
        x = unit  # in place, as fresh memory costs more than the arithmetic
        x *= high - low
        x += low
    return x * data.scales if data.scales else x


def truth(data: Generated, x: Array) -> Array:
    """The noiseless y at x, which is (rows, features)."""
    with np.errstate(all="ignore"):
        if data.truth == "sine":
            return np.asarray(np.sin(np.pi * x[:, 0]))
        if data.truth == "polynomial":
            return np.polyval([*data.w[::-1], data.b], x[:, 0])
        return np.asarray(np.dot(x, data.w) + data.b)


def split(x: Array, y: Array, x_names: tuple[str, ...], y_name: str, test_fraction: float, seed: int) -> Dataset:
    """Hold a seeded share of the rows back for testing. Both parts keep their order."""
    check_magnitude(x, y)
    x_names = x_names or _default_names(x.shape[1])
    held = min(round(test_fraction * len(y)), len(y) - 1)
    if not held:
        return Dataset(x, y, x[:0], y[:0], x_names, y_name)
    order = np.random.RandomState(seed).permutation(len(y))
    test = np.sort(order[:held])
    train = np.sort(order[held:])
    return Dataset(x[train], y[train], x[test], y[test], x_names, y_name, train)


def check_magnitude(*arrays: Array) -> None:
    for values in arrays:
        if values.size and not max(-values.min(), values.max()) <= limits.MAGNITUDE:
            message = _("The data, or a power of x, goes beyond ±{limit:g}. Use larger units or a lower degree.")
            raise InputError(message.format(limit=limits.MAGNITUDE))


def _default_names(features: int) -> tuple[str, ...]:
    return ("x",) if features == 1 else tuple(f"x{subscript(index + 1)}" for index in range(features))
