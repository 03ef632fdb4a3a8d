"""The ways to write a number. A shape is a cell with every digit turned into 9."""

import re

import numpy as np

from gd_explorer.files.tables.digits import Reader, real

TYPED = "\x1e"  # ends a number that a workbook held as a number, to which no decimal mark applies

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|CAD|AUD|Rs\.?|kr\.?|zł|元)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(])? ?"
    r"(?P<body>[.,]?9(?:[9.,' _]*9)?\.?)(?:[eEdD](?P<exponent>[-+]?9{1,4}))?(?P<close>\))?(?P<minus>-)? ?"
    rf"(?:(?P<after>{_CURRENCY})|(?P<unit>%|‰|°?[^\W\d_]{{1,8}}[23]?(?:/[^\W\d_]{{1,4}}[23]?)?|°))?(?P<end>\))?"
)
_BODIES = {
    mark: re.compile(rf"(9*|9{{1,3}}([{other}' _])(?:9{{2,3}}\2)*999)(?:[{mark}](9*))?") for mark, other in (".,", ",.")
}


def number_readers(shape: str) -> tuple[dict[str, Reader], str]:
    """A reader for each decimal mark that fits ("" if the mark makes no difference), and the unit or currency."""
    match = _NUMBER.fullmatch(shape.removesuffix(TYPED))
    if not match:
        return {}, ""
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close", "minus", "end"))
    if signs not in ("", "+", "-", "()"):
        return {}, ""
    sign, exponent_sign = -1 if signs in ("-", "()") else 1, -1 if "-" in (match["exponent"] or "") else 1
    readers = {
        mark: _reader(parts, sign, exponent_sign)
        for mark, body in _BODIES.items()
        if (parts := body.fullmatch(match["body"])) and not (parts[2] and match["exponent"])
    }
    if "." in readers and (shape.endswith(TYPED) or not re.search("[.,]", match["body"])):
        readers = {"": readers["."]}
    return readers, match["before"] or match["after"] or match["unit"] or ""


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def _reader(parts: re.Match[str], sign: int, exponent_sign: int) -> Reader:
    def read(digits: np.ndarray) -> np.ndarray:
        values = sign * real(digits, parts[1].count("9"), len(parts[3] or ""), exponent_sign)
        return np.where(digits[:, 0] == 0, np.nan, values) if parts[2] else values  # 0,123 has no thousands

    return read
