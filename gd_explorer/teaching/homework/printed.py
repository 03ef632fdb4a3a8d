"""Parameters as people type them, or as their programs print them: one point, a log or a list."""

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
_COUNT_FIRST = re.compile(rf"(?<!\w)after (\d+) (?:{STEP_WORDS})(?!\w)[ \t:,]*")
_LEADING_COUNT = re.compile(r"^[ \t\[]*(\d+)(?:/\d+)?[\]:,| \t]+(?=[^\W\d])", re.MULTILINE)
_BARE_LABEL = re.compile(r"(?<!\w)([^\W\d]\w{0,20})(?: is)?[ \t]+(?=[-+]?\.?\d|\[|tensor|array|nan\b|inf\b)")
_NEXT_ITEM = re.compile(r"(?<=[\])]),\s*(?=[\[(]|array|tensor)")
_VECTOR = re.compile(r"theta|θ|w|weights|params?|parameters|beta|x")
_PUNCTUATION = bytes.maketrans(b"=:,;|/[](){}", b" " * 12)
_ALIKE = 20  # lines
_JUDGED = 20_000  # characters, by which the kind of text is told

Record = dict[str, list[str]]  # the numbers after each label


def example_of(objective: Objective, theta: Array, symbols: Symbols) -> str:
    """These parameters as a program might print them."""
    texts = [f"{value:#.8g}" for value in theta]
    if objective.weights == 1 and objective.has_intercept:
        return f"{symbols.slope}={texts[0]}, {symbols.intercept}={texts[1]}"
    return f"[{' '.join(texts)}]"


def printed_history(text: str, objective: Objective) -> History | None:
    """The history in a point, a log or a list. None for anything else, such as a table. Raises InputError."""
    head = _plain(text[:_JUDGED])
    if re.search(r"(?m)^\s*\.\.\.,?\s*$|, \.\.\.,", head):
        raise InputError(_("Rows were left out where it says “...”. Print one row at a time, or save the array."))
    if _is_table(head, objective):  # whatever its title says of w and b
        return None
    is_short = len(text) < _JUDGED
    found = None
    if not is_short:
        found = _long_log(text, objective)
    if not found and (is_short or _LABEL.search(head) or _COUNTED.search(head)):
        found = _log(_plain(text), objective)
    if not found and is_short:
        found = _point(head, objective)
    if not found and re.search(r"[\[(][-+.\d \[\n]", head):
        found = _list(_plain(text), objective)
    return found


def wrong_count(text: str, objective: Objective, notation: str) -> InputError:
    """The error for a text that holds neither a point nor rows."""
    message = _("Give one number for each of {symbols}. Numbers found: {count}.")
    symbols = ", ".join(objective.symbols(notation))
    return InputError(message.format(symbols=symbols, count=len(_NUMBER.findall(_plain(text)))))


def _plain(text: str) -> str:
    """In lower case and ordinary characters, and without what libraries print round a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("×10", "e")).replace("−", "-")
    if "\r" in text:
        text = "\n".join(text.splitlines())
    return _WRAPPING.sub("", text.lower())


def _is_table(head: str, objective: Objective) -> bool:
    """Whether most of its lines are numbers alone, and they are more than one point."""
    lines = [line for line in head.split("\n") if _NUMBER.search(line)]
    rows = [line for line in lines if not re.search(r"[\w\[\]()]", _NUMBER.sub("", line))]
    has_brackets = any(line.rstrip(", ").endswith("]") for line in lines[len(lines) // 2 :])
    return len(rows) > max(len(lines) / 2, objective.parameters) and not has_brackets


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
    text = _COUNT_FIRST.sub(r"step \1 ", text)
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


def _long_log(text: str, objective: Objective) -> History | None:
    """A log whose lines are all alike. Its first lines show where the numbers stand, and numpy then reads them all."""
    head = text[:_JUDGED].splitlines()[:-1]
    shapes = [_shape(line) for line in head]
    if len(head) < _ALIKE or len(set(shapes[-_ALIKE:])) > 1:
        return None
    first = shapes.index(shapes[-1])
    sample = _log(_plain("\n".join(head[first:])), objective)
    whole_head = _log(_plain("\n".join(head)), objective)
    if not (sample and whole_head) or not len(sample) == len(whole_head) == len(head) - first:
        return None
    lines = text.encode().translate(_PUNCTUATION).splitlines()[first:]
    ending = text[-_JUDGED:].splitlines()[-_ALIKE:]
    while ending and _shape(ending[-1]) != shapes[-1]:  # such as “Done”, or the result once more
        ending.pop()
        lines.pop()
    try:
        words = np.array([line.decode().split() for line in lines[: len(sample)]]).T
        columns = [list(map(_float_or_none, column)) for column in words]
        wanted = [*sample.values.T] if sample.counts is None else [*sample.values.T, sample.counts]
        places = [columns.index(column.tolist()) for column in wanted]
        if not ending or len(set(places)) < len(places):
            return None
        table = np.loadtxt(lines, usecols=places, comments=None, encoding="utf-8")
    except ValueError:  # some line is unlike the others after all
        return None
    counts = None if sample.counts is None else table[:, -1]
    return history_of(table[:, : objective.parameters], sample.named, counts)


def _shape(line: str) -> str:
    return _NUMBER.sub("0", line).replace(" ", "")


def _float_or_none(word: str) -> float | None:
    return float(word) if _NUMBER.fullmatch(word) else None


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
