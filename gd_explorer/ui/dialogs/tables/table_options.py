"""The fields that overrule how a table is read."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QSpinBox, QWidget

from gd_explorer.base.i18n import N_, _
from gd_explorer.files.tables import SuspectedCodes, spelled
from gd_explorer.scene.reading import Reading, key_of
from gd_explorer.ui.dialogs.tables.table_groups import GroupButton
from gd_explorer.ui.dialogs.tables.table_preview import TablePreview
from gd_explorer.ui.widgets.fields import describe
from gd_explorer.ui.widgets.style import plain_label, set_role

FIELD_WIDTH = 190
_ENCODINGS = ("UTF-8", "UTF-16", "GB18030", "Big5", "Shift_JIS", "cp1250", "cp1251", "cp1252")
_CHOICES: dict[
    str, tuple[str, Mapping[str, str] | Mapping[int, str]]
] = {  # by key of Reading: a title, and a text for each value
    "sheet": (N_("Sheet"), {}),
    "separator": (
        N_("Separator"),
        {",": N_("Comma"), ";": N_("Semicolon"), "\t": N_("Tab"), " ": N_("Spaces"), "|": "|"},
    ),
    "decimal": (N_("Decimal mark"), {".": N_("Point"), ",": N_("Comma")}),
    "date_order": (N_("Date order"), {"dmy": N_("Day, month"), "mdy": N_("Month, day"), "ymd": N_("Year first")}),
    "first_year": (N_("Two-digit years"), {year: f"{year}–{year + 99}" for year in range(1900, 2001)}),
    "encoding": (N_("Encoding"), {name.lower(): name for name in _ENCODINGS}),
}


def _automatic(found: object = None) -> str:
    return _("Automatic") if found is None else _("Automatic ({found})").format(found=found)


class ReadingFields:
    """Rows of a form, one for each key of Reading. `changed` is called when the user sets one."""

    def __init__(self, form: QFormLayout, reading: Reading, is_pasted: bool, changed: Callable[[], object]) -> None:
        self.reading = reading
        self._form = form
        self._is_pasted = is_pasted
        self._changed = changed
        self._has_shown = False
        self._offered_codes = ""
        self._fields: dict[str, tuple[QLabel, QWidget]] = {}
        self._groups = GroupButton(partial(self._set, "where"))
        self._add("where", _("Rows"), self._groups, _("Keep only the rows that have some values in a column"))
        self._boxes = {key: QComboBox() for key in _CHOICES}
        for key, box in self._boxes.items():
            box.activated.connect(partial(self._choose, key))
            self._add(key, _(_CHOICES[key][0]), box, _("Overrule what was worked out from the file"))
        self._header = QSpinBox(minimum=-1, maximum=10_000)
        self._header.setKeyboardTracking(False)
        self._header.setValue(-1 if reading.header_row is None else reading.header_row)
        self._header.valueChanged.connect(lambda row: self._set("header_row", None if row < 0 else row))
        self._add("header_row", _("Header row"), self._header, _("Counted from 1; 0 for none"))
        self._missing = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._missing.activated.connect(self._choose_codes)
        if editor := self._missing.lineEdit():
            editor.editingFinished.connect(self._choose_codes)
        tip = _("Values such as -999 that count as empty. Type several with spaces between them")
        self._add("missing", _("Missing code"), self._missing, tip)
        self.show_found(TablePreview())

    def show_found(self, preview: TablePreview) -> None:
        """Show what was worked out, and point at the field that settles the error."""
        table = preview.table
        error = preview.error
        used = table.reading if table else Reading()
        is_workbook = bool(table and table.sheets)
        has_layout = table is None or table.has_layout
        self._groups.show_groups(preview.groups, self.reading.where or ())
        self._form.setRowVisible(self._groups, bool(preview.groups or self.reading.where))
        self._form.setRowVisible(self._header, has_layout)
        for key, box in self._boxes.items():
            texts: dict[object, str] = {value: _(text) for value, text in _CHOICES[key][1].items()}
            if table and key == "sheet":
                texts = {sheet: sheet for sheet in table.sheets}
            chosen = getattr(self.reading, key)
            found = getattr(used, key) or None
            if chosen:
                texts.setdefault(chosen, str(chosen))
            box.clear()
            box.addItem(_automatic(None if chosen else texts.get(found, found)), None)
            for value, text in texts.items():
                box.addItem(text, value)
            box.setCurrentIndex(box.findData(chosen) if chosen else 0)
        self._form.setRowVisible(self._boxes["sheet"], is_workbook or bool(self.reading.sheet))
        has_dates = bool(table and table.has_dates)
        self._form.setRowVisible(self._boxes["date_order"], has_dates or bool(self.reading.date_order))
        self._form.setRowVisible(self._boxes["first_year"], bool(table and table.has_short_years))
        self._form.setRowVisible(self._boxes["separator"], has_layout and not is_workbook)
        self._form.setRowVisible(self._boxes["encoding"], has_layout and not is_workbook and not self._is_pasted)
        self._header.setSpecialValueText(_automatic(used.header_row if self.reading.header_row is None else None))
        self._show_codes(error.codes if isinstance(error, SuspectedCodes) else ())
        for key, (label, field) in self._fields.items():
            settles = error is not None and error.key == key_of(key)
            set_role(label, "alarm" if settles else "")
            if settles and not self._has_shown:  # later, it would take the arrow keys from whoever is using them
                field.setFocus()
        self._has_shown = table is not None or error is not None

    def _show_codes(self, suspected: tuple[float, ...]) -> None:
        self._offered_codes = " ".join(map(spelled, self.reading.missing or suspected)) or self._offered_codes
        self._missing.clear()
        self._missing.addItems([text for text in (_automatic(), _("No code"), self._offered_codes) if text])
        if self.reading.missing is not None:
            self._missing.setCurrentIndex(2 if self.reading.missing else 1)

    def _add(self, key: str, title: str, field: QWidget, tip: str) -> None:
        describe(field, title, tip)
        field.setObjectName(key)
        field.setFixedWidth(FIELD_WIDTH)
        label = plain_label(title)
        label.setBuddy(field)
        self._fields[key] = label, field
        self._form.addRow(label, field)

    def _choose(self, key: str, index: int) -> None:
        self._set(key, self._boxes[key].itemData(index))

    def _choose_codes(self) -> None:
        text = self._missing.currentText().strip()
        named = {"": None, _automatic(): None, _("No code"): ()}
        if text != " ".join(map(spelled, self.reading.missing or ())) or not text:
            self._set("missing", named.get(text, tuple(text.split())))

    def _set(self, key: str, value: object) -> None:
        if value != getattr(self.reading, key):
            self.reading = replace(self.reading, **{key: value})
            self._changed()
