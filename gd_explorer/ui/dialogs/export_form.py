"""The choices of the export dialog. Only those that the format can use are shown, and all are remembered."""

from typing import Any

from PySide6.QtCore import Qt, Signal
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
    Options,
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


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, solution: Solution, theme: str) -> None:
        """`theme` is used until the user has chosen one."""
        super().__init__()
        self._on_screen, usual = list(figures_of(solution)), Options()
        self._usual_steps = "".join(f"{step}, " for step in (0, 1, 2, 10) if step < solution.last_step) + "last"
        self._has_ahead = "ahead" in solution.scene.view.layers
        self.panels = self._panel_list(solution)
        rows: dict[str, tuple[str, Any]] = {
            "format": (_("Format"), _choice(FORMATS)),
            "panels": (_("Panels"), self.panels),
            "size": (_("Size"), _choice(_SIZES)),
            "pixels": (_("Pixels"), QLineEdit("1600x900")),
            "theme": (_("Colors"), _choice(_THEMES, theme)),
            "title": (_("Title"), QLineEdit(maxLength=200, placeholderText=_("None"))),
            "caption": ("", QCheckBox(_("Caption with the settings"))),
            "pages": (_("Pages"), _choice(_PAGES)),
            "steps": (_("Steps"), QLineEdit(self._usual_steps)),
            "beamer": ("", QCheckBox(_("Also write a Beamer frame"))),
            "movie": ("", QCheckBox(_("End with the movie"))),
            "ahead": ("", QCheckBox(_("Keep the faint path ahead"))),
            "seconds": (_("Length"), _seconds(USUAL_SECONDS, 0.5, MOST_SECONDS)),
            "pace": (_("Pace"), _choice(_PACES)),
            "hold": (_("Hold the end"), _seconds(usual.hold, 0, 60)),
        }
        self.fields = {key: field for key, (_label, field) in rows.items()}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        for key, (label, field) in rows.items():
            self._rows.addRow(label, field)
            field.setAccessibleName(label or field.text())
            field.setObjectName(f"export.{key}")
        self._recall()
        for field in self.fields.values():
            signals = ("currentIndexChanged", "itemChanged", "toggled", "valueChanged", "textChanged")
            next(getattr(field, name) for name in signals if hasattr(field, name)).connect(self._follow)
        self._follow()

    @property
    def kind(self) -> str:
        return str(self._value("format"))

    def options(self) -> Options:
        """Raises InputError."""
        used = {key: self._value(key) for key, shown in self._relevant().items() if shown and key != "format"}
        if not 1 <= len(used.get("panels", "-")) <= limits.PANELS:
            raise InputError(_("Choose from 1 to {limit} panels.").format(limit=limits.PANELS))
        if "pixels" in used:
            used["size"] = used.pop("pixels").strip()
        if "pace" in used:
            used["pace"] = used["pace"] or None
        used["reveal"] = used.pop("pages", "") == "layers"
        return options_from(used)

    def remember(self) -> None:
        stored = settings()
        for key in self.fields:
            stored.setValue(f"export/{key}", self._value(key))
        stored.setValue("export/panels-on-screen", self._on_screen)
        if self._value("steps") == self._usual_steps:  # these suit this run, and may not suit the next
            stored.remove("export/steps")

    def _recall(self) -> None:
        stored = settings()
        for key, field in self.fields.items():
            if not stored.contains(name := f"export/{key}"):
                continue
            if isinstance(field, QComboBox):
                field.setCurrentIndex(max(field.findData(stored.value(name)), 0))
            elif isinstance(field, QCheckBox):
                field.setChecked(bool(stored.value(name, type=bool)))
            elif isinstance(field, QDoubleSpinBox):
                field.setProperty("value", stored.value(name))
            elif isinstance(field, QLineEdit):
                field.setText(str(stored.value(name)))
        # A choice of panels holds for as long as the window shows the same ones.
        same = remembered_list("export/panels-on-screen") == self._on_screen
        chosen = set(remembered_list("export/panels")) & set(self._items) if same else set()
        for name, item in self._items.items():
            item.setCheckState(
                Qt.CheckState.Checked if name in (chosen or self._on_screen) else Qt.CheckState.Unchecked
            )

    def _panel_list(self, solution: Solution) -> QListWidget:
        panels, self._items = QListWidget(), dict[str, QListWidgetItem]()
        for name in dict.fromkeys((*self._on_screen, *PANELS)):
            if figure := figure_for(name, solution):
                self._items[name] = QListWidgetItem(_(figure.title), panels)
                self._items[name].setCheckState(Qt.CheckState.Unchecked)
        panels.setFixedHeight(round(min(panels.count(), 6.5) * panels.sizeHintForRow(0)) + 2 * panels.frameWidth() + 2)
        panels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return panels

    def _value(self, key: str) -> Any:
        match field := self.fields[key]:
            case QComboBox():
                return field.currentData()
            case QCheckBox():
                return field.isChecked()
            case QDoubleSpinBox():
                return field.value()
            case QLineEdit():
                return field.text()
        return [name for name, item in self._items.items() if item.checkState() == Qt.CheckState.Checked]

    def _relevant(self) -> dict[str, bool]:
        kind = self.kind
        drawn, paged = kind not in NUMBERS, kind in ONLY_FOR["reveal"]
        filmed = kind in MOVIES or (kind in ONLY_FOR["movie"] and self._value("movie"))
        return {
            "format": True,
            **dict.fromkeys(("panels", "size", "theme", "title", "caption"), drawn),
            "pixels": drawn and self._value("size") == "custom",
            "pages": paged,
            "steps": paged and self._value("pages") == "steps",
            **{key: kind in ONLY_FOR[key] for key in ("beamer", "movie")},
            "ahead": self._has_ahead and (filmed or (paged and self._value("pages") != "one")),
            **dict.fromkeys(("seconds", "pace", "hold"), filmed),
        }

    def _follow(self) -> None:
        for key, shown in self._relevant().items():
            self._rows.setRowVisible(self.fields[key], shown)
        self.changed.emit()


def _choice(titles: dict[str, str], first: str = "") -> QComboBox:
    box = QComboBox()
    for key, title in titles.items():
        box.addItem(_(title), key)
    box.setCurrentIndex(max(box.findData(first), 0))
    return box


def _seconds(value: float, least: float, most: float) -> QDoubleSpinBox:
    return QDoubleSpinBox(suffix=" " + _("s"), decimals=1, minimum=least, maximum=most, singleStep=0.5, value=value)
