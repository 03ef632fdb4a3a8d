"""Numbers that stand for a missing value, such as −999."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from gd_explorer.base.arrays import Array

_NINES = re.compile(
    r"-9|-?9[9.]*[789]|-?(?:77|88)[78.]*|-([1-6])\1{4,}|-?3276[78]|65535|-?(?:1|9\.9\d*|3\.40\d*)e\+[23]\d"
)
_ROUND = re.compile(r"-[1-9]00+|-1")


def split_codes(codes: Sequence[float | str]) -> tuple[list[float], list[str]]:
    """The codes that are numbers, which match however a cell spells them, and those that are words or dates."""
    numbers = []
    words = []
    for code in codes:
        try:
            numbers.append(float(str(code).replace("−", "-").replace(",", ".")))
        except ValueError:
            if code != "none":  # which says that there is no code
                words.append(str(code).strip())
    return numbers, words


def spelled(code: float | str) -> str:
    return code if isinstance(code, str) else repr(float(code)).removesuffix(".0")


def suspected_codes(values: Array) -> list[float]:
    """The values that look like codes and lie where no measurement would. A zero or a cap lies beside the others."""
    top = values.max()
    may_be_high = _looks_like_code(top) and len(set(values[values >= top / 3][:100])) <= 3
    if not (may_be_high or _looks_like_code(values.min())):  # which spares most columns a sort
        return []
    distinct, counts = np.unique(values, return_counts=True)
    low = len(list(takewhile(_looks_like_code, distinct[:3])))
    high = len(list(takewhile(_looks_like_code, distinct[::-1][:3])))
    rest = distinct[low : len(distinct) - high]
    if len(rest) < 2:
        return []
    ends = (slice(low), slice(len(distinct) - high, None))
    return [float(code) for end in ends for code in distinct[end] if _stands_apart(code, counts[end].sum(), rest)]


def _looks_like_code(value: float) -> bool:
    return bool(_NINES.fullmatch(spelled(value)) or _ROUND.fullmatch(spelled(value)))


def _stands_apart(code: float, count: int, rest: Array) -> bool:
    """`count` is of all codes on that side. `rest` holds the other distinct values, in order."""
    spread = rest[-1] - rest[0]
    gap = max(rest[0] - code, code - rest[-1])
    digits = len(re.findall("[1-9]", spelled(code)))
    is_alone = count < 2
    if code > 0:
        are_prices = np.mean((rest % 10 >= 9) | (rest % 1 > 0.94)) > 0.5  # 49, 199 or 4.99
        if is_alone and digits < 4:
            return bool(code in (99, 999) and code > 5 * np.abs(rest).max() and len(rest) > 3 and not are_prices)
        return bool(code > 3 * np.abs(rest).max() and not are_prices)
    is_usual = code == -99 or digits > 2
    if is_usual and rest[0] >= 0 and gap > spread / 2:
        return True
    if not is_usual and (is_alone or len(rest) < 5):
        return bool(len(rest) > 4 and gap > 2 * spread)
    widest_step = np.diff(rest[: len(rest) // 2 + 1]).max()
    return bool(gap > spread or (rest[0] >= 0 and gap > 5 * widest_step))
