"""The export dialog, and copying the picture."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.delivery import ExportRequest, export
from gd_explorer.exporting.frames import Frame, frames_of
from gd_explorer.exporting.options import (
    FORMATS,
    IMAGES,
    MOVIES,
    NUMBERS,
    ExportOptions,
    ThemeName,
    files_of,
    format_of,
)
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.subjects import HeldTables, OneScene, SolvedScene
from gd_explorer.exporting.timing import timing_of
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study, results_of
from gd_explorer.plotting.theme import DARK, Theme
from gd_explorer.ui.dialogs.export_form import ExportForm
from gd_explorer.ui.dialogs.export_job import ExportJob, Notify, confirm, summary
from gd_explorer.ui.dialogs.export_preview import ExportPreview
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.style import plain_label

_QUICK_PIXELS = 3840 * 2160  # one picture up to this size is written on the spot


def show_export_dialog(
    parent: QWidget, solution: Solution, name: str, theme: Theme, studies: Mapping[Study, object], notify: Notify
) -> "ExportDialog":
    """`name` is suggested for the file. `studies` are the results that are already on screen."""
    dialog = ExportDialog(parent, solution, name=name, theme=theme, studies=studies, notify=notify)
    dialog.open()
    return dialog


def copy_picture(
    parent: QWidget, solution: Solution, theme: Theme, studies: Mapping[Study, object], notify: Notify
) -> None:
    """Copy the panels on screen, laid out for a 1080p slide."""
    frame = Frame(solution, solution.saved_step)
    results = _StudyResults(parent, studies)

    def refuse(error: InputError) -> None:
        results.deleteLater()
        prompts.complain(parent, str(error))

    def copy() -> None:
        try:
            _copy(Picture(frame, results.look(ExportOptions(theme=_name_of(theme)))), notify)
        except InputError as error:
            refuse(error)
        else:
            results.deleteLater()

    results.prepare(frame, copy, refuse)


def _copy(picture: Picture, notify: Notify) -> None:
    QGuiApplication.clipboard().setImage(picture.image())
    notify(_("Copied the picture, {width} × {height}").format(width=picture.look.width, height=picture.look.height))


def _name_of(theme: Theme) -> ThemeName:
    return "dark" if theme == DARK else "light"


class _StudyResults(QObject):
    """The slow work behind some panels: taken from the screen if it is there, and else done in the background."""

    def __init__(self, parent: QObject, known: Mapping[Study, object]) -> None:
        super().__init__(parent)
        self._results = dict(known)
        self.worker = Worker(self)

    def look(self, options: ExportOptions) -> Look:
        return replace(Look.of(options), studies=self._results.__getitem__)

    def prepare(self, frame: Frame, ready: Callable[[], object], failed: Callable[[InputError], object]) -> None:
        """Call `ready` once every study of the frame's panels is done."""
        needed = (figure.study() for figure in figures_of(frame.solution).values())
        missing = list(dict.fromkeys(study for study in needed if study and study not in self._results))

        def learn(results: dict[Study, object]) -> None:
            self._results.update(results)
            ready()

        if missing:
            self.worker.submit(partial(results_of, missing), learn, failed)
        else:
            ready()


class ExportDialog(QDialog):
    """The choices of an export, beside a preview of what they give."""

    def __init__(
        self,
        parent: QWidget,
        solution: Solution,
        *,
        name: str,
        theme: Theme,
        studies: Mapping[Study, object],
        notify: Notify,
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._solution = solution
        self._name = name
        self._notify = notify
        self._studies = _StudyResults(self, studies)
        self._options = ExportOptions()
        self._frames: list[Frame] = []
        self.form = ExportForm(solution, _name_of(theme))
        self.preview = ExportPreview()
        self.problem = plain_label(role="alarm", wrap=True)
        self._lay_out()
        self.form.changed.connect(self._refresh)
        self._studies.worker.progressed.connect(self._show_progress)
        self._refresh()

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox()
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        self.copy_button = buttons.addButton(_("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        self.export_button = buttons.addButton(_("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(_("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.export_button.setProperty("primary", True)
        self.export_button.setDefault(True)

        column = QVBoxLayout()
        column.addWidget(self.form)
        column.addStretch(1)
        column.addWidget(self.problem)
        column.addWidget(buttons)
        row = QHBoxLayout(self)
        row.setSpacing(16)
        row.addWidget(self.preview, 1)
        row.addLayout(column)
        self.form.setFixedWidth(max(self.form.minimumSizeHint().width(), 310))
        self.setWindowTitle(_("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(self._parent.width() - 60, 1400), min(self._parent.height() - 140, 680))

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
                self._frames = []
                self.preview.show_numbers(kind, self._solution)
                self._set_ready(True)
                return
            self._frames = frames_of(self._solution, self._options, for_movie=kind in MOVIES)
            previewed = self._previewed_frames()
        except InputError as error:
            self._refuse(error)
            return
        self._studies.prepare(previewed[0], partial(self._show_frames, previewed), self._refuse)

    def _previewed_frames(self) -> list[Frame]:
        first = self._frames[0]
        if self.form.kind in MOVIES:
            return [replace(first, step=math.ceil(step)) for step in timing_of(first.solution, self._options).steps]
        if self.form.kind == "pptx":  # every slide has a title
            return [replace(frame, title=frame.headline) for frame in self._frames]
        if self._options.beamer:  # LaTeX sets the title
            return [replace(frame, title="") for frame in self._frames]
        return self._frames

    def _show_frames(self, frames: list[Frame]) -> None:
        try:
            self.preview.show_frames(frames, self._studies.look(self._options))
            self._set_ready(True)
        except InputError as error:
            self._refuse(error)

    def _show_progress(self, fraction: float) -> None:
        self._set_ready(False)
        self.preview.place.setText(_("Working… {share:.0%}").format(share=fraction))

    def _refuse(self, error: InputError) -> None:
        self._set_ready(False)
        self.problem.setText(str(error))

    def _set_ready(self, ready: bool) -> None:
        self.problem.clear()
        self.preview.setEnabled(ready)
        self.export_button.setEnabled(ready)
        self.copy_button.setEnabled(ready and bool(self._frames))

    def _copy(self) -> None:
        picture = self.preview.view.picture
        if picture:
            _copy(picture, self._notify)
            self.accept()

    def _choose_file(self) -> None:
        kind = self.form.kind
        filters = [f"{_(FORMATS[kind])} (*.{kind})"]
        suggested = prompts.file_name(self._name, f".{kind}")
        prompts.choose_file(self, _("Export"), filters, self._confirm, save_as=suggested)

    def _confirm(self, target: Path) -> None:
        options = self._options
        solution = self._solution
        try:
            kind = format_of(target, options)
        except InputError as error:
            prompts.complain(self, str(error))
            return
        files = files_of(target, options, len(self._frames))
        width, height = options.pixels
        if len(self._frames) == 1 and kind in (*IMAGES, "pdf") and width * height <= _QUICK_PIXELS:
            solved = SolvedScene(solution, self._studies.look(options))
            confirm(self, ExportRequest(solved, target, options), self._write_now, files)
        else:
            scene = OneScene(solution.scene, HeldTables.of([solution]))
            confirm(self, ExportRequest(scene, target, options), self._write_later, files)

    def _write_now(self, request: ExportRequest) -> None:
        try:
            self._notify(summary(request.target, export(request)))
        except InputError as error:
            prompts.complain(self, str(error))
        else:
            self.accept()

    def _write_later(self, request: ExportRequest) -> None:
        notify = self._notify
        ExportJob(self._parent, request, lambda report: notify(summary(request.target, report)))
        self.accept()
