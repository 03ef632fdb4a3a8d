"""What a cell holds, judged by its shape: its text with every digit turned into 9.

A column of a million cells has a handful of shapes. Each is matched once, and its cells are then read together.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gd_explorer.files.tables.values.cells import WIDEST
from gd_explorer.files.tables.values.dates import date_reader
from gd_explorer.files.tables.values.numbers import Reader, is_currency, number_reader

EMPTY, MISSING, TEXT, SUMMARY, NUMBER, DATE = range(6)
NINES = bytes.maketrans(b"012345678", b"999999999")

_PLAIN = str.maketrans("−–—‐‒’‘", "-----''")
_MISSING = re.compile(
    r"[-.*?_/:…]+|: ?[a-z]{1,3}|\W ?-|[-+]?(?:nan|inf|infinity|∞)|#.*[!?]|#+|<na>|\\n|#?n[./]?[adv]\.?|k\.? ?a\.?|"
    r"nat|null|none|nil|missing|unknown|undefined|no data|not available|无|缺失|暂无|未知|\(9+ rows?\)"
)
# The labels of rows that sum up other rows, by the statistic that they stand for.
_STATISTICS = {
    "sum": r"(?:.+\W)?(?:sub-?)?tota(?:l|ls|le|les|al|ux)(?:\W.*)?|sum(?: of .+)?|\w*summe|(?:ins)?gesamt\w*|zusammen|"
    r"somme|ensemble|suma|razem|итого|всего|all(?: .+)?|overall|.*[合总總小共][计計]|总和|全国",
    "mean": r"mean|average|avg\.?|mittelwert|durchschnitt|moyenne|promedio|平均值?|均值",
    "median": r"median|中位数",
    "min": r"min\.?|minimum|最小值",
    "max": r"max\.?|maximum|最大值",
    "std": r"sd|std\.?|st(?:andar)?d?\.? ?dev\w*\.?|标准差",
    "count": r"count|n",
}


@dataclass(frozen=True)
class CellForm:
    kind: int
    read: Reader | None = None  # for a number or a date
    note: str = ""  # a number's unit, how a date is written, or a summary's statistic


def form_of(cell: str) -> CellForm:
    return form_of_shape(cell.encode()[:WIDEST].translate(NINES))


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    return form_of(cell).read is not None


def label_of(cell: str) -> str:
    """The words of a cell, without the dots, dashes or stars that indent or stress them."""
    return re.sub(r"^[\W_]+|[\W_]+$", "", cell.lower())


@lru_cache(4096)
def form_of_shape(raw: bytes) -> CellForm:
    if len(raw) >= WIDEST:
        return CellForm(TEXT)
    shape = raw.decode(errors="replace").strip(" \t")
    shape = re.sub(r"(?<=999)[¹²³⁴-⁹]+⁾?$", "*", shape)  # a footnote, not a power
    shape = unicodedata.normalize("NFKC", shape).translate(_PLAIN).strip(" \t\n")
    shape = re.sub(r"""^=?"(.*)"$|^'(.*?)'?$""", r"\1\2", shape)  # how spreadsheets keep a number as text
    if not shape:
        return CellForm(EMPTY)
    if "-" in shape and is_currency(shape.strip("- ")):  # how a spreadsheet's accounting format shows zero
        return CellForm(NUMBER, lambda cells: {"": np.zeros(len(cells))}, shape.strip("- "))
    if _MISSING.fullmatch(shape.lower()):
        return CellForm(MISSING)
    places = [at for at, byte in enumerate(raw) if byte == ord("9")]
    if places and shape.count("9") == len(places):
        if date := date_reader(shape, places):
            return CellForm(DATE, *date)
        if number := number_reader(shape, places):
            return CellForm(NUMBER, *number)
    label = label_of(shape)
    statistic = next((name for name, labels in _STATISTICS.items() if re.fullmatch(labels, label)), "")
    return CellForm(SUMMARY if statistic else TEXT, note=statistic)
