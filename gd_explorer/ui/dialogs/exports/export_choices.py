"""What the export dialogs' forms are made of. Only the choices that a format can use are shown."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from gd_explorer.base.i18n import N_, _
from gd_explorer.exporting.options import ExportOptions, ThemeName, options_from
from gd_explorer.plotting.theme import DARK, Theme
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.fields import Button, row_of

THEME_TITLES = {
    "light": N_("Light"),
    "dark": N_("Dark"),
    "transparent": N_("Transparent"),
    "transparent-dark": N_("Transparent, for dark slides"),
    "greyscale": N_("Grayscale"),
}


@dataclass(frozen=True)
class ExportChoice:
    """One choice: its widget, and how the value is read from it and put back from the settings."""

    label: str
    widget: QWidget
    changed: SignalInstance
    value: Callable[[], object]
    restore: Callable[[object], object]


class ChoiceForm(QWidget):
    """Rows by the names of their options, one of them "format". They are remembered under `group`."""

    changed = Signal()

    def __init__(self, group: str, rows: dict[str, ExportChoice], forgotten: Collection[str] = ()) -> None:
        super().__init__()
        self._group = group
        self._rows = rows
        self._remembered = [key for key in rows if key not in forgotten]
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        stored = settings()
        for key, row in rows.items():
            self._layout.addRow(row.label, row.widget)
            row.widget.setObjectName(f"{group}.{key}")
            if row.label:
                row.widget.setAccessibleName(row.label)
            if key in self._remembered and stored.contains(f"{group}/{key}"):
                row.restore(stored.value(f"{group}/{key}"))
            row.changed.connect(self._follow)

    @property
    def kind(self) -> str:
        """The chosen format, as its suffix."""
        return str(self._value("format"))

    def options(self) -> ExportOptions:
        """The choices that are shown, checked. Raises InputError."""
        return options_from(self._used())

    def remember(self) -> None:
        for key in self._remembered:
            settings().setValue(f"{self._group}/{key}", self._value(key))

    def _value(self, key: str) -> object:
        return self._rows[key].value()

    def _used(self) -> dict[str, object]:
        """The values of the options that apply."""
        return {key: self._value(key) for key, shown in self._relevant().items() if shown and key != "format"}

    def _relevant(self) -> dict[str, bool]:
        """Whether each row applies, given the others."""
        raise NotImplementedError

    def _follow(self) -> None:
        for key, shown in self._relevant().items():
            self._layout.setRowVisible(self._rows[key].widget, shown)
        self.changed.emit()


def theme_name(theme: Theme) -> ThemeName:
    return "dark" if theme == DARK else "light"


def choice_row(label: str, titles: dict[str, str], first: str = "") -> ExportChoice:
    box = QComboBox()
    for key, title in titles.items():
        box.addItem(_(title), key)

    def choose(key: object) -> None:
        box.setCurrentIndex(max(box.findData(key), 0))

    choose(first)
    return ExportChoice(label, box, box.currentIndexChanged, box.currentData, choose)


def text_row(label: str, field: QLineEdit) -> ExportChoice:
    return ExportChoice(label, field, field.textChanged, field.text, lambda stored: field.setText(str(stored)))


def tick_row(text: str) -> ExportChoice:
    box = QCheckBox(text)
    box.setAccessibleName(text)
    # The settings' file gives every value back as text.
    return ExportChoice("", box, box.toggled, box.isChecked, lambda stored: box.setChecked(stored in (True, "true")))


def seconds_row(label: str, value: float, least: float, most: float) -> ExportChoice:
    box = QDoubleSpinBox(suffix=" " + _("s"), decimals=1, minimum=least, maximum=most, singleStep=0.5, value=value)
    return ExportChoice(label, box, box.valueChanged, box.value, lambda stored: box.setProperty("value", stored))


def template_row() -> ExportChoice:
    """A path that can be typed or chosen."""
    field = QLineEdit(placeholderText=_("None"), clearButtonEnabled=True)
    field.setObjectName("template-path")
    field.setAccessibleName(_("Template"))

    def choose() -> None:
        filters = [prompts.files_of_kind(_("PowerPoint templates"), ".potx", ".pptx")]
        prompts.choose_file(field.window(), _("Template"), filters, lambda path: field.setText(str(path)))

    button = Button(_("Choose…"), _("Build the slides on your own master"), choose)
    button.setObjectName("choose-template")
    return replace(text_row(_("Template"), field), widget=row_of(field, button))
