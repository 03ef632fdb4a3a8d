"""ARFF, which Weka and OpenML write: a line for each attribute, and then the rows, whole or sparse."""

import re
from dataclasses import dataclass

from gd_explorer.base.i18n import _
from gd_explorer.files.tables.layout.typed_columns import NamedValues, spread
from gd_explorer.files.tables.sizes import check_size

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"""((?:{_QUOTED}|[^,])*+),""")

Cell = float | str | None


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    unwritten: str  # the cell that a sparse row leaves out

    def value(self, cell: str) -> Cell:
        if cell in ("?", ""):
            return None
        return float(_unquoted(cell)) if self.is_numeric else _unquoted(cell)


def arff_values(text: str, name: str) -> NamedValues:
    """Raises ValueError for a line that is not ARFF. Dates stay text, which the cells' own reader knows."""
    attributes: list[_Attribute] = []
    rows: list[list[Cell]] = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if declared := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(*declared.groups()))
        elif line and not line.lower().startswith(("%", "@relation", "@data")):
            if len(rows) % 1000 == 0:
                check_size(name, len(rows), len(attributes))
            try:
                rows.append(_row(line, attributes))
            except (ValueError, IndexError):
                raise ValueError(_("line {line} does not suit the attributes.").format(line=number)) from None
    return spread(zip([each.name for each in attributes], zip(*rows, strict=True), strict=False))


def _attribute(name: str, kind: str) -> _Attribute:
    first_class = _cells(kind.strip("{}"))[0] if kind.startswith("{") else "0"
    return _Attribute(_unquoted(name), kind.lower().startswith(("numeric", "real", "integer")), first_class)


def _row(line: str, attributes: list[_Attribute]) -> list[Cell]:
    if line.startswith("{"):
        cells = [each.unwritten for each in attributes]
        for entry in filter(None, _cells(line[1:].removesuffix("}"))):
            index, cell = entry.split(maxsplit=1)
            cells[int(index)] = cell
    else:
        cells = _cells(line)
    return [attribute.value(cell) for attribute, cell in zip(attributes, cells, strict=True)]


def _cells(text: str) -> list[str]:
    return [cell.strip() for cell in _CELL.findall(text + ",")]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if is_quoted else cell
