"""What a cell holds, judged by its shape: its text with every digit turned into 9.

A column of a million cells has a handful of shapes. Each is matched once, and its cells are then read together.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from gd_explorer.files.tables.cells import WIDEST, unquoted
from gd_explorer.files.tables.dates import date_readers
from gd_explorer.files.tables.digits import Reader
from gd_explorer.files.tables.numbers import number_readers

EMPTY, MISSING, TEXT, SUMMARY, NUMBER, DATE = range(6)
NINES = bytes.maketrans(b"012345678", b"999999999")

_PLAIN = str.maketrans("−–—‐‒’‘", "-----''")
_MISSING = re.compile(
    r"[-.*?_/:…]+|\W ?-|[-+]?(?:nan|inf|infinity|∞)|#.*[!?]|#+|<na>|\\n|#?n[./]?[adv]\.?|k\.? ?a\.?|"
    r"nat|null|none|nil|missing|unknown|undefined|no data|not available|无|缺失|暂无|未知"
)
# The labels of rows that sum up other rows, by the statistic that they stand for.
STATISTICS = {
    "sum": r"(?:\w+ )?(?:sub-?)?total(?:s|e|es)?(?: .+)?|sum|summe|(?:ins)?gesamt\w*|somme|suma|итого|всего|all|"
    r"[合总小共][计計]|总和|全国",
    "mean": r"mean|average|avg\.?|mittelwert|durchschnitt|moyenne|promedio|平均值?|均值",
    "median": r"median|中位数",
    "min": r"min\.?|minimum|最小值",
    "max": r"max\.?|maximum|最大值",
    "std": r"sd|std\.?|st(?:andar)?d?\.? ?dev\w*\.?|标准差",
    "count": r"count|n",
}


@dataclass(frozen=True)
class Form:
    kind: int
    readers: dict[str, Reader] = field(default_factory=dict)  # by decimal mark or date order
    note: str = ""  # a number's unit, a summary's statistic, or "." for a date written with points


def form_of(cell: str) -> Form:
    raw = cell.encode()
    return Form(TEXT) if len(raw) > WIDEST else form_of_shape(raw.translate(NINES))


@lru_cache(4096)
def form_of_shape(raw: bytes) -> Form:
    shape = unicodedata.normalize("NFKC", unquoted(raw.decode(errors="replace"))).translate(_PLAIN).strip(" \t\n")
    shape = re.sub(r"""^="(.*)"$|^'(.*?)'?$""", r"\1\2", shape)  # how spreadsheets keep a number as text
    if not shape:
        return Form(EMPTY)
    if _MISSING.fullmatch(shape.lower()):
        return Form(MISSING)
    if "9" in shape and shape.count("9") == raw.count(b"9"):
        if readers := date_readers(shape):
            return Form(DATE, readers, "." if re.match(r"9+\.", shape) else "")
        readers, unit = number_readers(shape)
        if readers:
            return Form(NUMBER, readers, unit)
    label = shape.lower().strip("*: ")
    statistic = next((name for name, labels in STATISTICS.items() if re.fullmatch(labels, label)), "")
    return Form(SUMMARY if statistic else TEXT, note=statistic)
