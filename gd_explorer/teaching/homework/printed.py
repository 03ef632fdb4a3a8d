"""Parameters as people type them, or as their programs print them: one point, a log, a list or a table."""

import io
import re
import unicodedata
from decimal import Decimal

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.scene.notation import Symbols
from gd_explorer.teaching.homework.columns import STEP, STEP_WORDS, history_in, parameter_names, plain_name
from gd_explorer.teaching.homework.history import History, history_of, overflowed

_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)", re.ASCII)
_LABEL = re.compile(r"(?<!\w)([^\W\d]\w{0,20})(?:\[(\d{1,2})\])?['\"]?[ \t]*[=:≈]")
_WRAPPING = re.compile(
    r"dtype=[\w.]+|grad_fn=<\w*>|device='[\w:]*'|requires_grad=\w+|shape=\([\d, ]*\)|numpy=|parameter containing:\s*"
    r"|<?tf\.(?:tensor:?|variable '[^']*')|\d\d:\d\d:\d\d[.,\d]*|\d{4}-\d\d-\d\d"
)
_COUNTED = re.compile(rf"(?:(?<!\w)(?:{STEP_WORDS})|第)[ \t#:=\[]*(\d+)(?![\d.]\d)(?:/\d+)?\]?[次步轮]?")
_LEADING_COUNT = re.compile(r"^[ \t\[]*(\d+)(?:/\d+)?[\]:,| \t]+(?=[^\W\d])", re.MULTILINE)
_BARE_LABEL = re.compile(r"(?<!\w)([^\W\d]\w{0,20})(?: is)?[ \t]+(?=[-+]?\.?\d|\[|tensor|array|nan\b|inf\b)")
_NEXT_ITEM = re.compile(r"(?<=[\])]),\s*(?=[\[(]|array|tensor)")
_VECTOR = re.compile(r"theta|θ|w|weights|params?|parameters|beta|x")
_SEPARATORS = "\x1f\t;,|"
_JUDGED = 20_000  # characters, by which the kind of text is told

Record = dict[str, list[str]]  # the numbers after each label


def example_of(objective: Objective, theta: Array, symbols: Symbols) -> str:
    """These parameters as a program might print them."""
    texts = [f"{value:#.8g}" for value in theta]
    if objective.weights == 1 and objective.has_intercept:
        return f"{symbols.slope}={texts[0]}, {symbols.intercept}={texts[1]}"
    return f"[{' '.join(texts)}]"


def read_printed(text: str, objective: Objective, notation: str = "w") -> History:
    """Raises InputError."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("×10", "e")).replace("−", "-")
    text = "\n".join(text.lower().splitlines()) if "\r" in text else text.lower()
    if re.search(r"(?m)^\s*\.\.\.,?\s*$|, \.\.\.,", text[:_JUDGED]):
        raise InputError(_("Rows were left out where it says “...”. Print one row at a time, or save the array."))
    is_short = len(text) < _JUDGED
    found = None
    if _LABEL.search(text[:_JUDGED]) or _COUNTED.search(text[:_JUDGED]) or is_short:
        found = _log(_WRAPPING.sub("", text), objective)
    if not found and is_short:
        found = _point(_WRAPPING.sub("", text), objective)
    if not found and re.search(r"[\[(][-+.\d \[\n]", text[:_JUDGED]):
        found = _list(_WRAPPING.sub("", text), objective)
    found = found or _table(text, objective)
    if not found:
        message = _("Give one number for each of {symbols}. Numbers found: {count}.")
        symbols = ", ".join(objective.symbols(notation))
        raise InputError(message.format(symbols=symbols, count=len(_NUMBER.findall(text))))
    return found


def is_log(text: str) -> bool:
    """Whether it begins as a program's printout does, and no table."""
    lines = [line for line in text[:_JUDGED].lower().splitlines() if _NUMBER.search(line)]
    printed = [line for line in lines if _LABEL.search(line) or _COUNTED.search(line) or re.search(r"\[\W*\d", line)]
    return 2 * len(printed) > len(lines) and "{" not in text[:_JUDGED]


def _point(text: str, objective: Objective) -> History | None:
    readings = [text]
    if "." not in text:  # a comma between digits may then be a decimal mark
        readings.append(re.sub(r"(?<=\d),(?=\d)", ".", text))
    for reading in readings:
        numbers = _NUMBER.findall(reading)
        if len(numbers) == objective.parameters:
            return _measured(numbers, named=False)
    return None


def _measured(numbers: list[str], named: bool) -> History:
    """One point, whose digits count as they are written."""
    if any(text.endswith(("nan", "inf")) for text in numbers):
        raise overflowed()
    if any(re.search(r"e[-+]?0*[1-9]\d{3}", text) or abs(float(text)) > 1e300 for text in numbers):
        raise InputError(_("A number here is too large or too small to compare. Compare after one step."))
    units = [max(float(f"1e{Decimal(text).as_tuple().exponent}"), 1e-300) for text in numbers]
    return History(np.array([numbers], float), np.array([units]), named)


# A log, in which numbers follow their names


def _log(text: str, objective: Objective) -> History | None:
    if "." not in text and not re.search(r"[\[(]", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = _LEADING_COUNT.sub(r"step=\1, ", _COUNTED.sub(r"step=\1, ", text))
    records = _records(_BARE_LABEL.sub(r"\1=", text))
    if len(records) == 1 and (columns := _as_columns(records[0], objective)):
        return columns
    found = [(record, *parameters) for record in records if (parameters := _parameters(record, objective))]
    counted = [each for each in found if each[0].get("step")]
    if len(counted) > 1:  # the others are the start or the end, said once more
        found = counted
    if not found:
        return None
    _record, numbers, named = found[0]
    if len(found) == 1:
        return _measured(numbers, named)
    values = np.array([numbers for _record, numbers, _named in found], float)
    counts = np.array([each[0]["step"][0] for each in found], float) if found is counted else None
    return history_of(values, named, counts)


def _records(text: str) -> list[Record]:
    """A new record begins where a name comes again, or a line begins with its step."""
    records: list[Record] = [{}]
    parts = _LABEL.split(text)
    for before, label, index, rest in zip(parts[:-1:3], parts[1::3], parts[2::3], parts[3::3], strict=True):
        name = plain_name(label) + (index or "")
        if STEP.fullmatch(name):
            name = "step"
        if name in records[-1] or (name == "step" and "\n" in before):
            records.append({})
        records[-1][name] = _NUMBER.findall(rest)
    return records


def _parameters(record: Record, objective: Objective) -> tuple[list[str], bool] | None:
    """A record's parameters, and whether their names tell their order. Others, such as a loss, are left."""
    weights, intercept = parameter_names(list(record), objective)
    numbers = [number for name in weights for number in record[name]]
    numbers_of_b = [number for name in intercept for number in record[name][:1]]
    if len(numbers) == objective.weights and len(numbers_of_b) == objective.has_intercept:
        return numbers + numbers_of_b, True
    vectors = [numbers for name, numbers in record.items() if _VECTOR.fullmatch(name)]
    for vector in [*vectors, record.get("step", [])[1:]]:
        if len(vector) == objective.parameters and not intercept:
            return vector, False
    return None


def _as_columns(record: Record, objective: Objective) -> History | None:
    """As in `w = [0, 0.1, …]` and `b = [0, 0.2, …]`."""
    weights, intercept = parameter_names(list(record), objective)
    columns = [record[name] for name in weights + intercept]
    if len(columns) == objective.parameters and len({len(each) for each in columns}) == 1 and len(columns[0]) > 1:
        return history_of(np.array(columns, float).T, named=True)
    return None


# Numbers alone


def _list(text: str, objective: Objective) -> History | None:
    """Rows in brackets: one to a line or an item, or else spread over several."""
    rows = [numbers for line in _NEXT_ITEM.sub("\n", text).split("\n") if (numbers := _NUMBER.findall(line))]
    if len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) >= objective.parameters:
        return history_in(np.array(rows, float), [], objective)
    numbers = [number for row in rows for number in row]
    lines = [numbers for line in text.split("\n") if (numbers := _NUMBER.findall(line))]
    if len(lines) > 1 and len({len(line) for line in lines}) == 1 and len(lines[0]) > objective.parameters:
        return history_in(np.array(lines, float), [], objective)
    if not numbers or len(numbers) % objective.parameters:
        return None
    return history_of(np.array(numbers, float).reshape(-1, objective.parameters))


def _table(text: str, objective: Objective) -> History | None:
    text = text.replace('"', "")
    head = text[:_JUDGED].split("\n")
    first = next((index for index, line in enumerate(head) if _is_row(line)), None)
    if first is None:
        return None
    sample = "\n".join(head[first:])
    separator = next((mark for mark in _SEPARATORS if mark in head[first]), None)
    if separator == "," and re.search(r"\d,\d+ +[-\d]", sample):  # decimal commas between blanks
        separator = None
    body = text[sum(len(line) + 1 for line in head[:first]) :]
    if separator != ",":
        body = body.replace(",", ".")
    try:
        table = np.loadtxt(io.StringIO(body), delimiter=separator, ndmin=2)
    except ValueError:
        table = _line_by_line(body, separator, first + 1)
    if len(table) == 1 and table.shape[1] != objective.parameters and not first:
        return None
    above = [line for line in head[:first] if re.search(r"[^\W\d]", line)]
    return history_in(table, _header(above, separator, table.shape[1]), objective)


def _is_row(line: str) -> bool:
    return bool(_NUMBER.search(line)) and not re.search(r"[\w#]", _NUMBER.sub("", line))


def _header(lines: list[str], separator: str | None, width: int) -> list[str]:
    """The last line above the rows that has a name for each column."""
    for line in reversed(lines):
        names = [name for name in line.lstrip("# ").split(separator) if name.strip()]
        if len(names) == width:
            return names
        if len(names) == width - 1 and width > 2:  # as pandas writes its index
            return ["", *names]
    return []


def _line_by_line(body: str, separator: str | None, first_line: int) -> Array:
    """Rows among empty cells, comments and a header that comes again. A line that is partly a row is refused."""
    rows: list[list[float]] = []
    for number, line in enumerate(body.split("\n"), first_line):
        cells = [cell.strip() for cell in line.partition("#")[0].split(separator) if cell.strip()]
        values = [float(cell) for cell in cells if _NUMBER.fullmatch(cell)]
        if not values:
            continue
        if len(values) < len(cells) or (rows and len(values) != len(rows[0])):
            message = _("Line {line} is not a row of numbers like the others: {text}")
            raise InputError(message.format(line=number, text=line[:60]), line=number)
        rows.append(values)
    if not rows:
        raise InputError(_("A path must be rows of numbers, all of the same length."))
    return np.array(rows)
