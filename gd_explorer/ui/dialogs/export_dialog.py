"""The export dialog, and copying the picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.exporting.options import FORMATS, IMAGES, MOVIES, NUMBERS, Options, arguments_of, format_of
from gd_explorer.exporting.pages import Page, pages_of
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.exporting.timing import timing_of
from gd_explorer.exporting.writing import export, targets_of
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study, results_of
from gd_explorer.plotting.theme import DARK
from gd_explorer.ui.dialogs.export_form import ExportForm
from gd_explorer.ui.dialogs.export_job import export_in_background, exported
from gd_explorer.ui.dialogs.export_preview import Preview
from gd_explorer.ui.state.document import file_name
from gd_explorer.ui.state.worker import Then, Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


_QUICK_PIXELS = 3840 * 2160  # one page up to this size is written on the spot


def show_export_dialog(window: "MainWindow") -> "ExportDialog":
    window.player.pause()
    dialog = ExportDialog(window)
    dialog.open()
    return dialog


def copy_picture(window: "MainWindow") -> None:
    """The panels on screen, laid out for a 1080p slide."""
    page, studies = Page(window.still(), window.player.step), _Studies(window, window)

    def copy() -> None:
        studies.deleteLater()
        try:
            _copy(window, Slide(page, studies.look(Options(theme=_theme_of(window)))))
        except InputError as error:
            prompts.complain(window, str(error))

    def refuse(message: str) -> None:
        studies.deleteLater()
        prompts.complain(window, message)

    studies.prepare(page, copy, refuse)


def _copy(window: "MainWindow", slide: Slide) -> None:
    QGuiApplication.clipboard().setImage(slide.image())
    window.notify(_("Copied the picture, {width} × {height}").format(width=slide.look.width, height=slide.look.height))


def _theme_of(window: "MainWindow") -> Any:
    return "dark" if window.theme == DARK else "light"


class _Studies(QObject):
    """The slow work behind some panels: taken from the screen if it is there, and else done in the background."""

    def __init__(self, window: "MainWindow", parent: QObject) -> None:
        super().__init__(parent)
        shown = (place.panel.figure for place in window.board_view.board.places.values() if place.panel)
        self._results: dict[Study, Any] = {study: figure.result for figure in shown if (study := figure.study())}
        self.worker = Worker(self)

    def look(self, options: Options) -> Look:
        return replace(Look.of(options), studies=self._results.__getitem__)

    def prepare(self, page: Page, ready: Then, failed: Callable[[str], object]) -> None:
        needed = (figure.study() for figure in figures_of(page.solution).values())
        missing = list(dict.fromkeys(study for study in needed if study and study not in self._results))

        def learn(results: dict[Study, Any]) -> None:
            self._results.update(results)
            ready()

        if missing:
            self.worker.submit(partial(results_of, missing), learn, failed)
        else:
            ready()


class ExportDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._solution, self._studies = window, window.still(), _Studies(window, self)
        self._options, self._pages = Options(), list[Page]()
        self.form, self.preview = ExportForm(self._solution, _theme_of(window)), Preview()
        self.objective, buttons = plain_label(role="alarm", wrap=True), QDialogButtonBox()
        self.copy_button = buttons.addButton(_("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button = buttons.addButton(_("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(_("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.export_button.setProperty("primary", True)
        self.export_button.setDefault(True)
        row, column = QHBoxLayout(self), QVBoxLayout()
        row.setSpacing(16)
        row.addWidget(self.preview, 1)
        row.addLayout(column)
        column.addWidget(self.form)
        column.addStretch(1)
        column.addWidget(self.objective)
        column.addWidget(buttons)
        self.form.setFixedWidth(max(self.form.minimumSizeHint().width(), 310))
        self.setWindowTitle(_("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(window.width() - 60, 1400), min(window.height() - 140, 680))
        self.form.changed.connect(self._refresh)
        self._studies.worker.progressed.connect(self._show_progress)
        self.copy_button.clicked.connect(self._copy)
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        window.closed.connect(self.reject)
        self._refresh()

    def done(self, result: int) -> None:
        self._studies.worker.stop()
        self.form.remember()
        super().done(result)

    def _refresh(self) -> None:
        self._studies.worker.cancel()
        kind = self.form.kind
        try:
            self._options = self.form.options()
            format_of(Path(f"preview.{kind}"), self._options)
            if kind in NUMBERS:
                self._pages = []
                self.preview.show_numbers(kind, self._solution)
                self._set_ready(True)
                return
            self._pages = pages = pages_of(self._solution, self._options, kind in MOVIES)
            if kind in MOVIES:
                pages = [replace(pages[0], step=step) for step in timing_of(pages[0].solution, self._options).steps]
        except InputError as error:
            self._refuse(str(error))
            return
        self._studies.prepare(pages[0], partial(self._show_pages, pages), self._refuse)

    def _show_pages(self, pages: list[Page]) -> None:
        if self.form.kind == "pptx":  # every slide has a title
            pages = [replace(page, title=page.slide_title) for page in pages]
        elif self._options.beamer:  # the frame has it
            pages = [replace(page, title="") for page in pages]
        try:
            self.preview.show_pages(pages, self._studies.look(self._options))
            self._set_ready(True)
        except InputError as error:
            self._refuse(str(error))

    def _show_progress(self, fraction: float) -> None:
        self._set_ready(False)
        self.preview.place.setText(_("Working… {share:.0%}").format(share=fraction))

    def _refuse(self, message: str) -> None:
        self._set_ready(False)
        self.objective.setText(message)

    def _set_ready(self, ready: bool) -> None:
        self.objective.clear()
        self.preview.setEnabled(ready)
        self.export_button.setEnabled(ready)
        self.copy_button.setEnabled(ready and bool(self._pages))

    def _copy(self) -> None:
        if slide := self.preview.picture.slide:
            _copy(self._window, slide)
            self.accept()

    def _choose_file(self) -> None:
        kind, name = self.form.kind, self._window.document.name
        filters = [f"{_(FORMATS[kind])} (*.{kind})"]
        prompts.choose_file(self, _("Export"), filters, self._confirm, save_as=file_name(name, f".{kind}"))

    def _confirm(self, path: Path) -> None:
        """The file chooser has asked about the name that was typed, but not about numbered files or a Beamer frame."""
        try:
            targets = targets_of(self._solution, path, self._options, len(self._pages))
        except InputError as error:
            prompts.complain(self, str(error))
            return
        if taken := [target for target in targets if target != path and target.exists()]:
            others = len(taken) - 1
            several = ngettext(
                "{name} and {count} more file already exist. Replace them?",
                "{name} and {count} more files already exist. Replace them?",
                others,
            )
            question = several if others else _("{name} already exists. Replace it?")
            answers = {_("Replace"): partial(self._write, path)}
            prompts.ask(self, question.format(name=taken[0].name, count=others), answers)
        else:
            self._write(path)

    def _write(self, path: Path) -> None:
        options, (width, height) = self._options, self._options.pixels
        still = len(self._pages) == 1 and format_of(path, options) in (*IMAGES, "pdf")
        if still and width * height <= _QUICK_PIXELS:
            try:
                written = export(self._solution, path, options, look=self._studies.look(options))
                self._window.notify(exported(path, written))
            except InputError as error:
                prompts.complain(self, str(error))
                return
        else:
            export_in_background(self._window, ["export", *arguments_of(options)], path, self._solution)
        self.accept()
