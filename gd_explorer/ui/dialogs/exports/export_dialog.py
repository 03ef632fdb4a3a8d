"""The export dialog, and copying the picture."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.slides import scene_slides
from gd_explorer.exporting.delivery import ExportRequest, export
from gd_explorer.exporting.frames import Frame, frames_of
from gd_explorer.exporting.options import (
    IMAGES,
    MOVIES,
    NUMBERS,
    ExportOptions,
    files_of,
    format_of,
)
from gd_explorer.exporting.picture import Picture
from gd_explorer.exporting.subjects import HeldTables, OneScene, SolvedScene
from gd_explorer.exporting.timing import timing_of
from gd_explorer.figures.figure import Study
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.dialogs.exports.export_base import KnownStudies, PreviewDialog, studies_of
from gd_explorer.ui.dialogs.exports.export_choices import theme_name
from gd_explorer.ui.dialogs.exports.export_form import ExportForm
from gd_explorer.ui.dialogs.exports.export_job import ExportJob, Notify, confirm, summary
from gd_explorer.ui.dialogs.exports.export_preview import Drawable
from gd_explorer.ui.widgets import prompts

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
    results = KnownStudies(parent, studies)

    def refuse(error: InputError) -> None:
        results.deleteLater()
        prompts.complain(parent, str(error))

    def copy() -> None:
        try:
            _copy(Picture(frame, results.look(ExportOptions(theme=theme_name(theme)))), notify)
        except InputError as error:
            refuse(error)
        else:
            results.deleteLater()

    results.prepare(studies_of([frame]), copy, refuse)


def _copy(picture: Drawable, notify: Notify) -> None:
    QGuiApplication.clipboard().setImage(picture.image())
    notify(_("Copied the picture, {width} × {height}").format(width=picture.look.width, height=picture.look.height))


class ExportDialog(PreviewDialog):
    """For one scene."""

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
        super().__init__(parent, ExportForm(solution, theme_name(theme)), name, studies)
        self._solution = solution
        self._notify = notify
        self._frames: list[Frame] = []
        self.copy_button = self._buttons.addButton(_("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        self._refresh()

    def _begin_preview(self) -> None:
        kind = self.form.kind
        format_of(Path(f"preview.{kind}"), self._options)
        if kind in NUMBERS:
            self._frames = []
            self.preview.show_numbers(kind, self._solution)
            self._set_ready(True)
            return
        self._frames = frames_of(self._solution, self._options, for_movie=kind in MOVIES)
        if kind in ("pptx", "tex"):
            self._show_slides(list(scene_slides(self._frames)))
            return
        frames = self._previewed_frames()
        self._show_when_studied(frames, partial(self.preview.show_frames, frames, self._studies.look(self._options)))

    def _previewed_frames(self) -> list[Frame]:
        first = self._frames[0]
        if self.form.kind in MOVIES:
            return [replace(first, step=math.ceil(step)) for step in timing_of(first.solution, self._options).steps]
        if self._options.beamer:  # LaTeX sets the title
            return [replace(frame, title="") for frame in self._frames]
        return self._frames

    def _set_ready(self, ready: bool) -> None:
        super()._set_ready(ready)
        self.copy_button.setEnabled(ready and bool(self._frames))

    def _copy(self) -> None:
        picture = self.preview.view.picture
        if picture:
            _copy(picture, self._notify)
            self.accept()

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
