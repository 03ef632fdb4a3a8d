"""The choices for the export of one scene."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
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
)
from gd_explorer.figures.catalog import figure_for, figures_of
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.dialogs.exports.export_choices import (
    THEME_TITLES,
    ChoiceForm,
    ExportChoice,
    choice_row,
    seconds_row,
    template_row,
    text_row,
    tick_row,
)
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
_PAGES = {"one": N_("This step"), "steps": N_("Chosen steps"), "layers": N_("Layers in turn")}
_PACES = {"": N_("As the loss is plotted"), "even": N_("Even"), "log": N_("Logarithmic")}


class ExportForm(ChoiceForm):
    def __init__(self, solution: Solution, theme: str) -> None:
        """`theme` is used until the user has chosen one."""
        self._on_screen = list(figures_of(solution))
        early_steps = [str(step) for step in (0, 1, 2, 10) if step < solution.last_step]
        self._usual_steps = ", ".join([*early_steps, "last"])
        self._has_ahead = "ahead" in solution.scene.view.layers
        self._panel_items: dict[str, QListWidgetItem] = {}
        rows = {
            "format": choice_row(_("Format"), FORMATS),
            "panels": self._panel_list(solution),
            "template": template_row(),
            "size": choice_row(_("Size"), _SIZES),
            "pixels": text_row(_("Pixels"), QLineEdit("1600x900")),
            "theme": choice_row(_("Colors"), THEME_TITLES, theme),
            "title": text_row(_("Title"), QLineEdit(maxLength=200, placeholderText=_("None"))),
            "caption": tick_row(_("Caption with the settings")),
            "vary": text_row(_("Slider over"), QLineEdit(placeholderText="run.learning_rate=0.01,0.1,0.4")),
            "pages": choice_row(_("Pages"), _PAGES),
            "steps": text_row(_("Steps"), QLineEdit(self._usual_steps)),
            "beamer": tick_row(_("Also write a Beamer frame")),
            "movie": tick_row(_("End with the movie")),
            "ahead": tick_row(_("Keep the faint path ahead")),
            "seconds": seconds_row(_("Length"), USUAL_SECONDS, least=0.5, most=MOST_SECONDS),
            "pace": choice_row(_("Pace"), _PACES),
            "hold": seconds_row(_("Hold the end"), ExportOptions().hold, least=0, most=60),
        }
        super().__init__("export", rows, forgotten=["vary"])
        self._follow()

    def _used(self) -> dict[str, object]:
        used = super()._used()
        if "panels" in used and not 1 <= len(self._ticked_panels()) <= limits.PANELS:
            raise InputError(_("Choose from 1 to {limit} panels.").format(limit=limits.PANELS), key="panels")
        if "pixels" in used:
            used["size"] = str(used.pop("pixels")).strip()
        for key in used.keys() & {"pace", "vary"}:
            used[key] = str(used[key]).strip() or None
        used["reveal"] = used.pop("pages", "") == "layers"
        return used

    def remember(self) -> None:
        super().remember()
        stored = settings()
        stored.setValue("export/panels-on-screen", self._on_screen)
        if self._value("steps") == self._usual_steps:  # these suit this run, and may not suit the next
            stored.remove("export/steps")

    def _panel_list(self, solution: Solution) -> ExportChoice:
        panels = QListWidget()
        for name in dict.fromkeys((*self._on_screen, *PANELS)):
            if figure_for(name, solution):
                self._panel_items[name] = QListWidgetItem(_(PANELS[name].title), panels)
        self._tick_panels(self._on_screen)
        rows_in_view = min(panels.count(), 6.5)  # half a row shows that there are more
        panels.setFixedHeight(round(rows_in_view * panels.sizeHintForRow(0)) + 2 * panels.frameWidth() + 2)
        panels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return ExportChoice(_("Panels"), panels, panels.itemChanged, self._ticked_panels, self._restore_panels)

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

    def _relevant(self) -> dict[str, bool]:
        kind = self.kind
        drawn = kind not in NUMBERS
        is_sized = drawn and kind != "html" and not (kind == "pptx" and self._value("template"))
        paged = kind in ONLY_FOR["reveal"]
        has_movie = kind in MOVIES or (kind in ONLY_FOR["movie"] and bool(self._value("movie")))
        builds_up = paged and self._value("pages") != "one"
        return {
            "format": True,
            **dict.fromkeys(("panels", "theme", "title", "caption"), drawn),
            "size": is_sized,
            "pixels": is_sized and self._value("size") == "custom",
            "pages": paged,
            "steps": paged and self._value("pages") == "steps",
            **{key: kind in ONLY_FOR[key] for key in ("movie", "template", "vary")},
            "beamer": kind in ONLY_FOR["beamer"] and kind != "tex",
            "ahead": self._has_ahead and (has_movie or builds_up),
            **dict.fromkeys(("seconds", "pace", "hold"), has_movie),
        }
