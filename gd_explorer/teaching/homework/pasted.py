"""Parameters as people type them or paste them from their own program, with the precision that their digits claim."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objective import Objective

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
    digits: int  # significant, in the longest value
    named: bool

    def fits(self, theta: Array) -> Array:
        """Whether each of (..., parameters) could have been rounded, or cut off, to these values."""
        with np.errstate(all="ignore"):
            noise = 1e-9 * np.abs(self.values).max()
            beyond = (theta - self.values) * np.copysign(1, self.values)
            return ((beyond >= -self.units / 2 - noise) & (beyond < self.units + noise)).all(axis=-1)


def read_pasted(text: str, objective: Objective) -> Pasted:
    if len(text) > LONGEST:
        raise InputError(_("This is too long. Paste only the final values."))
    text = _WRAPPING.sub("", unicodedata.normalize("NFKC", text.replace("×10", "e")).lower().replace("−", "-"))
    if re.search(r"\b(nan|inf)\b", text):
        raise InputError(_("Your run overflowed: its rate is too large, or a sign is wrong. Compare after one step."))
    found = _NUMBER.findall(text)
    with_decimal_commas = [] if "." in text else [re.sub(r"(?<=\d),(?=\d)", ".", text)]
    for reading in (text, *with_decimal_commas):
        for numbers, named in ((_by_name(reading, objective), True), (_NUMBER.findall(reading), False)):
            if len(numbers) == objective.parameters:
                return _measured(numbers, named)
    message = _("Give one number for each of {symbols}. Numbers found: {count}.")
    raise InputError(message.format(symbols=", ".join(objective.symbols()), count=len(found)))


def _by_name(text: str, objective: Objective) -> list[str]:
    """The numbers after the labels of weights, then the one after the intercept's. Others, such as a loss, are left."""
    labelled = {}
    parts = _LABEL.split(text)
    for name, index, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        labelled[re.sub(r"final|_", "", name) + (index or "")] = _NUMBER.findall(rest)
    weights = sorted(name for name in labelled if _WEIGHT.fullmatch(name) and not _INTERCEPT.fullmatch(name))
    numbers = [number for name in sorted(weights, key=len) for number in labelled[name]]
    intercepts = [number for name in labelled if _INTERCEPT.fullmatch(name) for number in labelled[name][:1]]
    return numbers + intercepts[: objective.has_intercept] if len(numbers) == objective.weights else []


def _measured(numbers: list[str], named: bool) -> Pasted:
    if any(re.search(r"e[-+]?0*[1-9]\d{3}", text) or abs(float(text)) > 1e300 for text in numbers):
        raise InputError(_("A number here is too large or too small to compare. Compare after one step."))
    written = [Decimal(text).as_tuple() for text in numbers]
    units = [float(f"1e{each.exponent}") for each in written]
    return Pasted(np.array(numbers, float), np.array(units), max(len(each.digits) for each in written), named)
