"""The rows that a scene fits."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import subscript
from gd_explorer.base.i18n import _
from gd_explorer.scene.schema import Classes, Generated, Points
from gd_explorer.scene.validation import feature_count

Label = float | str  # a value of y that stands for a class

_AFFIRMATIVE = ("yes", "true", "是")
_WIDEST_GAP = 4.0  # standard deviations from the boundary to the middle of a class
_LONGEST_STRAY = 3.5  # and from there to any of its points, so that classes with no overlap never touch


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
    offered: tuple[str, ...] = ()  # and for all its columns that can be fitted
    labels: tuple[Label, Label] | None = None  # what y = 0 and y = 1 stand for, if y has been coded
    uncoded: "Dataset | None" = None  # the rows that `as_classes` made these of

    @property
    def all_rows(self) -> int:
        """How many rows there are, for training and for testing."""
        return len(self.y) + len(self.test_y)

    @property
    def as_given(self) -> "Dataset":
        """The rows with y as the data has it. Only words are coded."""
        return self.uncoded or self

    @cached_property
    def two_values(self) -> tuple[Label, Label] | None:
        """The values of y in sorted order, if it has exactly two."""
        if self.labels:
            return self.labels
        low, high = self.extent[-1]
        is_either = all(((y == low) | (y == high)).all() for y in (self.y, self.test_y))
        return (low, high) if is_either and low < high else None

    @property
    def suggests_classes(self) -> bool:
        """Whether y has two values, on so many rows that this is no accident."""
        return self.all_rows > 3 and self.two_values is not None

    @cached_property
    def as_classes(self) -> "Dataset":
        """The same rows with y as 0 and 1. Raises InputError unless y tells two classes apart."""
        if self.labels:
            return self
        is_one_class = self.extent[-1] in ((0, 0), (1, 1))
        labels = (0.0, 1.0) if is_one_class else self.two_values
        if labels is None:
            raise self._not_classes()
        y = (self.y == labels[1]).astype(float)
        test_y = (self.test_y == labels[1]).astype(float)
        return replace(self, y=y, test_y=test_y, labels=labels, uncoded=self)

    def _not_classes(self) -> InputError:
        values = np.unique(np.append(self.y, self.test_y))
        listed = ", ".join([*map(label_text, values[:4].tolist()), *(["…"] if len(values) > 4 else [])])
        message = _(
            "Logistic regression needs two values of y, one for each class, but “{name}” has {count:,}: {values}."
        )
        return InputError(message.format(name=self.y_name, count=len(values), values=listed), key="model.loss")

    @cached_property
    def extent(self) -> tuple[tuple[float, float], ...]:
        """The lowest and highest of each feature and then of y, test rows included."""
        columns = zip((*self.x.T, self.y), (*self.test_x.T, self.test_y), strict=True)
        return tuple(
            (float(test.min(initial=rows.min())), float(test.max(initial=rows.max()))) for rows, test in columns
        )


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else f"{label:.15g}"


def coding_sentence(name: str, labels: tuple[Label, Label]) -> str:
    first, second = map(label_text, labels)
    return _("In “{name}”, “{first}” counts as 0 and “{second}” as 1.").format(name=name, first=first, second=second)


def in_class_order(words: Iterable[str]) -> list[str]:
    """Sorted whatever their case, so that the last is class 1. A word for yes always is."""
    return sorted(words, key=lambda word: (word.casefold() in _AFFIRMATIVE, word.casefold(), word))


def dataset_of(data: Generated | Classes | Points) -> Dataset:
    match data:
        case Generated():
            return generate(data)
        case Classes():
            return _generate_classes(data)
        case Points():
            return _listed(data)


def _listed(data: Points) -> Dataset:
    x = np.array(data.x, dtype=float).reshape(len(data.x), -1)
    labels = None
    if isinstance(data.y[0], str):
        first, second = in_class_order(cast(set[str], set(data.y)))
        labels = (first, second)
        y = np.array([word == second for word in data.y], dtype=float)
    else:
        y = np.fromiter(data.y, float, len(data.y))
    dataset = replace(split(x, y, data.x_names, data.y_name, data.test_fraction, data.seed), labels=labels)
    if not data.test_y:
        return dataset
    test_x = np.array(data.test_x, dtype=float).reshape(len(data.test_x), -1)
    test_y = np.array(data.test_y, dtype=float)
    check_magnitude(test_x, test_y)
    return replace(dataset, test_x=test_x, test_y=test_y)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.random = np.random.RandomState()


_PER_THREAD = _PerThread()


def seeded(seed: int) -> np.random.RandomState:
    """RandomState(seed), until this thread's next call. Making a new one would take a tenth of a small solve."""
    _PER_THREAD.random.seed(seed)
    return _PER_THREAD.random


def _generate_classes(data: Classes) -> Dataset:
    random = seeded(data.seed)
    x, y = _draw_classes(data, random, data.n)
    test_x, test_y = _draw_classes(data, random, data.n_test)
    return Dataset(x, y, test_x, test_y, _default_names(data.features), "y")


def _draw_classes(data: Classes, random: np.random.RandomState, rows: int) -> tuple[Array, Array]:
    """The classes take turns. Each point lies some way across the true boundary, and somewhere along it."""
    y = np.arange(rows) % 2.0
    stray = np.clip(random.normal(size=rows), -_LONGEST_STRAY, _LONGEST_STRAY)
    across = (2 * y - 1) * _half_gap(data.overlap) + stray
    if data.shape == "rings":
        angle = random.uniform(0, 2 * np.pi, rows)
        outward = [np.cos(angle), np.sin(angle)] if data.features == 2 else [np.sign(np.cos(angle))]
        return np.column_stack(outward) * (1 + across / 4)[:, None], y
    if data.features == 1:
        return 1 + across[:, None], y
    along = random.normal(size=rows)
    return 1 + np.column_stack([across + along, across - along]) / np.sqrt(2), y


def _half_gap(overlap: float) -> float:
    """How far two unit normal curves lie from their midpoint, when they share this much of their area."""
    from statistics import NormalDist  # slow to import

    return min(-NormalDist().inv_cdf(max(overlap / 2, 1e-9)), _WIDEST_GAP)


def generate(data: Generated) -> Dataset:
    random = seeded(data.seed)
    x = draw_x(data, random, data.n, even=data.spacing == "even")
    y = random.standard_normal(data.n)
    y *= data.noise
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
        y: Array = np.dot(x, data.w)
        y += data.b
        return y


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
