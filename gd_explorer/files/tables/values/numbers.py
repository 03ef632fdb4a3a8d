"""The ways to write a number. Cells of one shape are respelled alike, and a library then parses them together."""

import re
import struct
from collections.abc import Callable

import msgspec
import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.files.tables.values.cells import WIDEST, Cells

# From cells of one shape to their values under each decimal mark or date order that fits, or under "" if that makes
# no difference. NaN where a cell makes no sense.
Reader = Callable[[Cells], dict[str, Array]]

TYPED = "\x1e"  # ends a number that a workbook held as a number, to which no decimal mark applies
FLAG = re.compile(r" [bcdefinprsuvz]{1,3}")  # Eurostat's: b is a break in the series, e estimated, p provisional

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|CAD|AUD|(?:Rs|kr|Fr|руб)\.?|zł|元)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY}|%)? ?(?P<inner>[-+(])? ?"
    r"(?P<body>[.,]?9(?:[9.,' _]*9)?(?:\.|,(?=-))?)(?:(?<=[.,])--?)?"  # 12,- has no cents
    r"(?:[eEdD](?P<exponent>[-+]?9{1,4}))?(?P<close>\))?(?P<minus>-)?"
    rf"(?: ?(?P<after>{_CURRENCY})|(?P<unit> ?(?:%|‰|°?[^\W\d_]{{1,8}}[23]?(?:/[^\W\d_]{{1,4}}[23]?)?|°)))?"
    r"(?P<end>\))?(?: ?(?:[*†‡]{1,3}|\[(?:[a-z]|99?)\]|\([bepEPrR]\)))?"  # a footnote's mark
    r"(?:(?<=^9) [-=] \D+)?"  # the label of a point on a scale
)
_BODIES = {
    mark: re.compile(rf"(?P<whole>9*|9{{1,3}}(?P<group>[{other}' _])(?:9{{2,3}}\2)*999)(?:[{mark}](?P<fraction>9*))?")
    for mark, other in (".,", ",.")
}
_JSON = msgspec.json.Decoder(tuple[float, ...])


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def number_reader(shape: str, places: list[int]) -> tuple[Reader, str] | None:
    """A reader and the unit or currency, if the shape is a number's. `places` are the bytes that hold digits."""
    match = _NUMBER.fullmatch(re.sub(r"^([^(]+) 9\)$", r"\1[9]", shape.removesuffix(TYPED)))  # 2) is a footnote
    if not match:
        return None
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close", "minus", "end"))
    bodies = {mark: pattern.fullmatch(match["body"]) for mark, pattern in _BODIES.items()}
    fitting = {mark: body for mark, body in bodies.items() if body and not (body["group"] and match["exponent"])}
    if signs not in ("", "+", "-", "()") or not fitting:
        return None
    if "." in fitting and (shape.endswith(TYPED) or not re.search("[.,]", match["body"])):
        fitting = {"": fitting["."]}
    mark, *other_marks = sorted(fitting, key=lambda mark: bool(fitting[mark]["group"]))
    body = fitting[mark]
    places = places[: shape.count("9", 0, max(match.end("body"), match.end("exponent")))]  # not a footnote's
    digits = np.zeros(WIDEST, np.uint8)
    digits[places] = 255
    marks = ~digits & ord(" ")  # what makes the digits an item of a list
    marks[places[-1] + 1] = ord(",")
    if body["fraction"]:
        marks[places[body["whole"].count("9")] - 1] = ord(".")
    if match["exponent"]:
        exponent = match["body"].count("9")
        marks[places[exponent] - 1] = ord(match["exponent"][0])
        marks[places[exponent - 1] + 1] = ord("e")
    is_spaced = ord(" ") in marks[places[0] : places[-1]]

    def read(cells: Cells) -> dict[str, Array]:
        values = _floats(cells, digits.view(np.uint64), marks.view(np.uint64), is_spaced)
        if signs in ("-", "()"):
            values = -values
        readings = {mark: values} | {other: np.rint(1000 * values) for other in other_marks}  # 1.234 may be 1234
        for each, read_so in readings.items():
            if fitting[each]["group"]:
                read_so[cells[:, places[0]] == ord("0")] = np.nan  # 0,123 has no thousands
        return readings

    unit = match["before"] or match["after"] or match["unit"] or ""
    return read, unit if FLAG.fullmatch(unit) else unit.strip()


def _floats(cells: Cells, digits: NDArray[np.uint64], marks: NDArray[np.uint64], is_spaced: bool) -> Array:
    """The cells' floats, with `digits` as a mask and `marks` in the other bytes. The cells are overwritten."""
    for index, word in enumerate(cells.view(np.uint64).T):  # eight bytes at a time
        word &= digits[index]
        word |= marks[index]
    listed = cells.tobytes().replace(b" ", b"") if is_spaced else cells.tobytes()
    try:
        # Together, msgspec and struct are several times as fast as numpy at this.
        packed = struct.Struct(f"{len(cells) + 1}d").pack(*_JSON.decode(b"[%b0]" % listed))
        values = np.frombuffer(bytearray(packed))
    except msgspec.DecodeError:  # JSON has no .5, 007 or 1e999
        values = np.fromstring(listed + b"0", sep=",")
        values[np.isinf(values)] = np.nan
    return values[:-1]  # without the 0 that follows the last comma
