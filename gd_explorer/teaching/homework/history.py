"""The points that someone's own program went through, with the precision that their digits claim."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

Steps = NDArray[np.int_]

_SAMPLED = 2000  # numbers of a column whose digits are counted one by one
_ALL_DIGITS = 14  # from here on, nothing was rounded
_SINGLE_DIGITS = 9  # that single precision is printed with at most


@dataclass(frozen=True, eq=False)
class History:
    """One point, or many in their order."""

    values: Array  # (rows, parameters): weights, then intercept, if they were named; else in the order given
    units: Array  # of each value's last digit; 0 where it is exact
    named: bool = False
    counts: Steps | None = None  # the step, iteration or epoch that was written beside each row
    overflows: bool = False  # the rows that followed were not finite

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def size(self) -> Array:
        """(rows, 1): the largest magnitude so far."""
        largest = np.abs(self.values[:, 0])
        for column in self.values.T[1:]:  # many times as fast as a maximum along short rows
            np.maximum(largest, np.abs(column), out=largest)
        return np.maximum.accumulate(largest)[:, None]

    @property
    def noise(self) -> Array:
        """What the arithmetic of a right program may be off by."""
        return 1e-9 * self.size

    @property
    def is_sharp(self) -> bool:
        """Whether there are three digits or more."""
        return bool((np.abs(self.values) >= 100 * self.units).any())

    @cached_property
    def may_be_single(self) -> bool:
        """Whether single precision (float32) could have printed it."""
        values = self.values[:_SAMPLED]
        units = self.units[:_SAMPLED]
        with np.errstate(over="ignore"):
            apart = np.abs(values.astype(np.float32) - values)
        is_single = apart <= units + np.abs(values) * 10.0 ** (1 - _ALL_DIGITS)  # with more digits than it has
        return bool((is_single | (units >= np.abs(values) * 10.0**-_SINGLE_DIGITS)).all())

    @cached_property
    def blur(self) -> Array:
        """What printing and the arithmetic of one step may have done to each value."""
        precision = 2.0**-22 if self.may_be_single else 1e-12
        # A column that stays at 0.4 shows one digit, but was printed as finely as the others.
        is_constant = (self.values[:_SAMPLED] == self.values[0]).all(axis=0)
        units = np.where(is_constant, self.units.min(axis=1)[:, None], self.units)
        return np.asarray(np.maximum(units + precision * np.abs(self.values).max(axis=1)[:, None], 1e-150))

    def cells_fit(self, theta: Array, slack: Array | float = 0.0) -> NDArray[np.bool_]:
        """Whether each of these numbers could have been rounded, or cut off, to its value here."""
        room = self.noise + slack
        with np.errstate(all="ignore"):
            beyond = (theta - self.values) * np.copysign(1, self.values)
            return np.asarray((beyond >= -self.units / 2 - room) & (beyond <= self.units + room))

    def fits(self, theta: Array) -> bool:
        return bool(self.cells_fit(theta).all())

    def fits_in_some_order(self, theta: Array) -> bool:
        """A list without names may have the intercept first."""
        return self.fits(theta) or (not self.named and self.intercept_last().fits(theta))

    def is_exactly(self, theta: Array) -> bool:
        return bool((np.abs(theta - self.values) <= self.noise).all())

    def distances(self, theta: Array, slack: Array | float = 0.0) -> Array:
        """How far off each row's farthest value is, in units of its last digit."""
        with np.errstate(all="ignore"):
            apart = np.abs(theta - self.values)
            return np.asarray(np.where(apart == 0, 0, apart / (self.units + self.noise + slack)).max(axis=-1))

    def distance_to(self, theta: Array) -> float:
        return float(self.distances(theta).max())

    def head(self, rows: int) -> "History":
        if rows >= len(self):
            return self
        counts = None if self.counts is None else self.counts[:rows]
        return History(self.values[:rows], self.units[:rows], self.named, counts)

    def intercept_last(self) -> "History":
        """Supposing that the first column is the intercept."""
        return replace(self, values=np.roll(self.values, -1, axis=1), units=np.roll(self.units, -1, axis=1))

    def taken_as_exact(self) -> "History":
        return replace(self, units=np.zeros_like(self.units))


class HistoryGap(InputError):
    """A number is missing, and no overflow is to blame, since the rows go on after it."""

    def __init__(self, row: int) -> None:
        super().__init__(_("Row {row:,} of the history lacks a number.").format(row=row + 1))
        self.row = row


def history_of(values: Array, named: bool = False, counts: Array | None = None) -> History:
    """The rows up to the first that overflowed. How they were rounded is told from the numbers themselves."""
    if len(values) > limits.STEPS + 1:
        raise too_long()
    is_usable = np.abs(values) <= limits.MAGNITUDE
    rows = len(values) if is_usable.all() else int(is_usable.all(axis=1).argmin())
    if is_usable[rows:].all(axis=1).any() and not (np.abs(values[rows]) > limits.MAGNITUDE).any():
        raise HistoryGap(rows)
    if not rows:
        raise overflowed()
    kept = values[:rows]
    units = np.column_stack([_units_of(column) for column in kept.T])
    steps = None if counts is None else _checked_counts(counts[:rows])
    return History(kept, units, named, steps, overflows=rows < len(values))


def too_long() -> InputError:
    return InputError(_("A history may have at most {limit:,} steps.").format(limit=limits.STEPS))


def overflowed() -> InputError:
    return InputError(_("Your run overflowed: its rate is too large, or a sign is wrong. Compare after one step."))


def _checked_counts(counts: Array) -> Steps:
    is_wrong = (counts != np.round(counts)) | (counts < 0)
    is_wrong[1:] |= np.diff(counts) <= 0
    if is_wrong.any():
        row = int(is_wrong.argmax())
        message = _("The steps must be whole numbers that rise, but row {row:,} has {step:g}. Give one run at a time.")
        raise InputError(message.format(row=row + 1, step=counts[row]))
    if counts[-1] > limits.STEPS:
        raise too_long()
    return counts.astype(int)


def _units_of(column: Array) -> Array:
    """Each number's last digit. Zeros at its end may have been dropped, so its neighbours in size have a say."""
    head = column[:_SAMPLED]
    if (column == np.round(column)).all() and np.abs(head).max() < 1e4:
        return np.zeros(len(column))
    spread = column[_SAMPLED :: len(column) // _SAMPLED + 1]
    written = [Decimal(repr(value)).normalize() for value in [*head.tolist(), *spread.tolist()]]
    most_digits = max(len(each.as_tuple().digits) for each in written)
    if most_digits >= _ALL_DIGITS:
        return np.zeros(len(column))
    lasts = np.array([min(int(each.as_tuple().exponent), 300) for each in written], float)
    firsts = np.array([each.adjusted() if each else -np.inf for each in written])
    finest = lasts[np.isfinite(firsts)].min(initial=0)
    for first in np.unique(firsts):
        alike = firsts == first
        lasts[alike] = np.minimum(lasts[alike], lasts[alike].min() + 2) if np.isfinite(first) else finest
    # The far rows get the most that either so many decimals or so many digits would leave.
    far = np.maximum(np.abs(column[_SAMPLED:]) * 10.0 ** (2 - most_digits), 10.0**finest)
    return np.append(10.0 ** lasts[: len(head)], far)
