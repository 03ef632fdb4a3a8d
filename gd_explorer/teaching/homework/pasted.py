"""Parameters as people type them or paste them from their own program, with the precision that their digits claim."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.scene.notation import Symbols

LONGEST = 5000  # characters

_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII)
_LABEL = re.compile(r"([^\W\d]\w{0,20})(?:\[(\d{1,2})\])?\s*[=:≈]")
_WRAPPING = re.compile(r"dtype=[\w.]+|grad_fn=<\w*>|device='[\w:]*'|requires_grad=\w+|shape=\([\d, ]*\)")
_INTERCEPT = re.compile(r"b|c|bias|intercept|(w|theta|θ|beta)0|截距|偏置")
_WEIGHT = re.compile(r"(w|theta|θ|beta)\d+|w|m|k|a|weights?|slope|coef|斜率|权重")


@dataclass(frozen=True)
class Pasted:
    values: Array  # weights, then intercept, if the text names them; else in the order given
    units: Array  # of each value's last digit
    named: bool

    @property
    def _noise(self) -> float:
        """What the arithmetic of a right program may be off by."""
        return 1e-9 * float(np.abs(self.values).max())

    @property
    def is_sharp(self) -> bool:
        """Whether there are three digits or more."""
        return bool((np.abs(self.values) >= 100 * self.units).any())

    def fits(self, theta: Array) -> NDArray[np.bool_]:
        """Whether each of (..., parameters) could have been rounded, or cut off, to these values."""
        with np.errstate(all="ignore"):
            beyond = (theta - self.values) * np.copysign(1, self.values)
            is_close = (beyond >= -self.units / 2 - self._noise) & (beyond <= self.units + self._noise)
        return np.asarray(is_close.all(axis=-1))

    def fits_in_some_order(self, theta: Array) -> bool:
        """A list without names may have the intercept first."""
        return bool(self.fits(theta) or (not self.named and self.intercept_last().fits(theta)))

    def is_exactly(self, theta: Array) -> bool:
        return bool(np.abs(theta - self.values).max() <= self._noise)

    def distance_to(self, theta: Array) -> float:
        """How far off the farthest value is, in units of its last digit."""
        with np.errstate(all="ignore"):
            return float((np.abs(theta - self.values) / (self.units + self._noise)).max())

    def intercept_last(self) -> "Pasted":
        """Supposing that the first value is the intercept."""
        return replace(self, values=np.roll(self.values, -1), units=np.roll(self.units, -1))

    def taken_as_exact(self) -> "Pasted":
        return replace(self, units=np.zeros(len(self.units)))


def example_of(objective: Objective, theta: Array, symbols: Symbols) -> str:
    """These parameters as a program might print them."""
    texts = [f"{value:#.8g}" for value in theta]
    if objective.weights == 1 and objective.has_intercept:
        return f"{symbols.slope}={texts[0]}, {symbols.intercept}={texts[1]}"
    return f"[{' '.join(texts)}]"


def read_pasted(text: str, objective: Objective, notation: str = "w") -> Pasted:
    if len(text) > LONGEST:
        raise InputError(_("This is too long. Paste only the final values."))
    text = _WRAPPING.sub("", unicodedata.normalize("NFKC", text.replace("×10", "e")).lower().replace("−", "-"))
    if re.search(r"\b(nan|inf)\b", text):
        raise InputError(_("Your run overflowed: its rate is too large, or a sign is wrong. Compare after one step."))
    readings = [text]
    if "." not in text:  # a comma between digits may then be a decimal mark
        readings.append(re.sub(r"(?<=\d),(?=\d)", ".", text))
    for reading in readings:
        for numbers, named in ((_by_name(reading, objective), True), (_NUMBER.findall(reading), False)):
            if len(numbers) == objective.parameters:
                return _measured(numbers, named)
    message = _("Give one number for each of {symbols}. Numbers found: {count}.")
    symbols = ", ".join(objective.symbols(notation))
    raise InputError(message.format(symbols=symbols, count=len(_NUMBER.findall(text))))


def _by_name(text: str, objective: Objective) -> list[str]:
    """The numbers after the labels of weights, then the one after the intercept's. Others, such as a loss, are left."""
    labelled = {}
    parts = _LABEL.split(text)
    for name, index, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        labelled[re.sub(r"final|_", "", name) + (index or "")] = _NUMBER.findall(rest)
    weights = sorted(name for name in labelled if _WEIGHT.fullmatch(name) and not _INTERCEPT.fullmatch(name))
    numbers = [number for name in sorted(weights, key=len) for number in labelled[name]]
    if len(numbers) != objective.weights:
        return []
    intercepts = [labelled[name][0] for name in labelled if _INTERCEPT.fullmatch(name) and labelled[name]]
    return numbers + intercepts[:1] if objective.has_intercept else numbers


def _measured(numbers: list[str], named: bool) -> Pasted:
    if any(re.search(r"e[-+]?0*[1-9]\d{3}", text) or abs(float(text)) > 1e300 for text in numbers):
        raise InputError(_("A number here is too large or too small to compare. Compare after one step."))
    units = [float(f"1e{Decimal(text).as_tuple().exponent}") for text in numbers]
    return Pasted(np.array(numbers, float), np.array(units), named)
