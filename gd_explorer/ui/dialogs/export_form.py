"""The choices of the export dialog. Only those that the format can use are shown, and all are remembered."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import (
    FORMATS,
    MOST_SECONDS,
    MOVIES,
    NUMBERS,
    ONLY_FOR,
    USUAL_SECONDS,
    ExportOptions,
    options_from,
)
from gd_explorer.figures.catalog import figure_for, figures_of
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.state.preferences import remembered_list, settings

_SIZES = {
    "1080p": N_("16:9, 1080p"),
    "4k": N_("16:9, 4K"),
    "720p": N_("16:9, 720p"),
    "4:3": "4:3",
    "half": N_("Half a slide"),
    "beamer": "Beamer",
    "custom": N_("Custom"),
}
_THEMES = {
    "light": N_("Light"),
    "dark": N_("Dark"),
    "transparent": N_("Transparent"),
    "transparent-dark": N_("Transparent, for dark slides"),
    "greyscale": N_("Grayscale"),
}
_PAGES = {"one": N_("This step"), "steps": N_("Chosen steps"), "layers": N_("Layers in turn")}
_PACES = {"": N_("As the loss is plotted"), "even": N_("Even"), "log": N_("Logarithmic")}


@dataclass(frozen=True)
class _FormRow:
    """One choice: its widget, and how the value is read from it and put back from the settings."""

    label: str
    widget: QWidget
    changed: SignalInstance
    value: Callable[[], object]
    restore: Callable[[object], object]


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, solution: Solution, theme: str) -> None:
        """`theme` is used until the user has chosen one."""
        super().__init__()
        self._on_screen = list(figures_of(solution))
        early_steps = [str(step) for step in (0, 1, 2, 10) if step < solution.last_step]
        self._usual_steps = ", ".join([*early_steps, "last"])
        self._has_ahead = "ahead" in solution.scene.view.layers
        self._panel_items: dict[str, QListWidgetItem] = {}
        self._rows = {
            "format": _choice(_("Format"), FORMATS),
            "panels": self._panel_list(solution),
            "size": _choice(_("Size"), _SIZES),
            "pixels": _text(_("Pixels"), QLineEdit("1600x900")),
            "theme": _choice(_("Colors"), _THEMES, theme),
            "title": _text(_("Title"), QLineEdit(maxLength=200, placeholderText=_("None"))),
            "caption": _tick(_("Caption with the settings")),
            "pages": _choice(_("Pages"), _PAGES),
            "steps": _text(_("Steps"), QLineEdit(self._usual_steps)),
            "beamer": _tick(_("Also write a Beamer frame")),
            "movie": _tick(_("End with the movie")),
            "ahead": _tick(_("Keep the faint path ahead")),
            "seconds": _seconds(_("Length"), USUAL_SECONDS, least=0.5, most=MOST_SECONDS),
            "pace": _choice(_("Pace"), _PACES),
            "hold": _seconds(_("Hold the end"), ExportOptions().hold, least=0, most=60),
        }
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        stored = settings()
        for key, row in self._rows.items():
            self._layout.addRow(row.label, row.widget)
            row.widget.setObjectName(f"export.{key}")
            if row.label:
                row.widget.setAccessibleName(row.label)
            if stored.contains(f"export/{key}"):
                row.restore(stored.value(f"export/{key}"))
            row.changed.connect(self._follow)
        self._follow()

    @property
    def kind(self) -> str:
        """The chosen format, as its suffix."""
        return str(self._value("format"))

    def options(self) -> ExportOptions:
        """The choices that are shown, checked. Raises InputError."""
        used = {key: self._value(key) for key, shown in self._relevant().items() if shown and key != "format"}
        if "panels" in used and not 1 <= len(self._ticked_panels()) <= limits.PANELS:
            raise InputError(_("Choose from 1 to {limit} panels.").format(limit=limits.PANELS), key="panels")
        if "pixels" in used:
            used["size"] = str(used.pop("pixels")).strip()
        if "pace" in used:
            used["pace"] = used["pace"] or None
        used["reveal"] = used.pop("pages", "") == "layers"
        return options_from(used)

    def remember(self) -> None:
        stored = settings()
        for key in self._rows:
            stored.setValue(f"export/{key}", self._value(key))
        stored.setValue("export/panels-on-screen", self._on_screen)
        if self._value("steps") == self._usual_steps:  # these suit this run, and may not suit the next
            stored.remove("export/steps")

    def _panel_list(self, solution: Solution) -> _FormRow:
        panels = QListWidget()
        for name in dict.fromkeys((*self._on_screen, *PANELS)):
            if figure_for(name, solution):
                self._panel_items[name] = QListWidgetItem(_(PANELS[name].title), panels)
        self._tick_panels(self._on_screen)
        rows_in_view = min(panels.count(), 6.5)  # half a row shows that there are more
        panels.setFixedHeight(round(rows_in_view * panels.sizeHintForRow(0)) + 2 * panels.frameWidth() + 2)
        panels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return _FormRow(_("Panels"), panels, panels.itemChanged, self._ticked_panels, self._restore_panels)

    def _restore_panels(self, stored: object) -> None:
        """A choice of panels holds for as long as the window shows the same ones."""
        chosen = [name for name in remembered_list("export/panels") if name in self._panel_items]
        if chosen and remembered_list("export/panels-on-screen") == self._on_screen:
            self._tick_panels(chosen)

    def _tick_panels(self, chosen: list[str]) -> None:
        for name, item in self._panel_items.items():
            item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)

    def _ticked_panels(self) -> list[str]:
        return [name for name, item in self._panel_items.items() if item.checkState() == Qt.CheckState.Checked]

    def _value(self, key: str) -> object:
        return self._rows[key].value()

    def _relevant(self) -> dict[str, bool]:
        """Whether each row applies, given the others."""
        kind = self.kind
        drawn = kind not in NUMBERS
        paged = kind in ONLY_FOR["reveal"]
        has_movie = kind in MOVIES or (kind in ONLY_FOR["movie"] and bool(self._value("movie")))
        builds_up = paged and self._value("pages") != "one"
        return {
            "format": True,
            **dict.fromkeys(("panels", "size", "theme", "title", "caption"), drawn),
            "pixels": drawn and self._value("size") == "custom",
            "pages": paged,
            "steps": paged and self._value("pages") == "steps",
            **{key: kind in ONLY_FOR[key] for key in ("beamer", "movie")},
            "ahead": self._has_ahead and (has_movie or builds_up),
            **dict.fromkeys(("seconds", "pace", "hold"), has_movie),
        }

    def _follow(self) -> None:
        for key, shown in self._relevant().items():
            self._layout.setRowVisible(self._rows[key].widget, shown)
        self.changed.emit()


def _choice(label: str, titles: dict[str, str], first: str = "") -> _FormRow:
    box = QComboBox()
    for key, title in titles.items():
        box.addItem(_(title), key)

    def choose(key: object) -> None:
        box.setCurrentIndex(max(box.findData(key), 0))

    choose(first)
    return _FormRow(label, box, box.currentIndexChanged, box.currentData, choose)


def _text(label: str, field: QLineEdit) -> _FormRow:
    return _FormRow(label, field, field.textChanged, field.text, lambda stored: field.setText(str(stored)))


def _tick(text: str) -> _FormRow:
    box = QCheckBox(text)
    box.setAccessibleName(text)
    # The settings' file gives every value back as text.
    return _FormRow("", box, box.toggled, box.isChecked, lambda stored: box.setChecked(stored in (True, "true")))


def _seconds(label: str, value: float, least: float, most: float) -> _FormRow:
    box = QDoubleSpinBox(suffix=" " + _("s"), decimals=1, minimum=least, maximum=most, singleStep=0.5, value=value)
    return _FormRow(label, box, box.valueChanged, box.value, lambda stored: box.setProperty("value", stored))
