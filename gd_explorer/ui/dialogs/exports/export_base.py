"""What the export dialogs share: a form beside a preview, and the slow work that the preview waits for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.slides import Slide, drawable
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.options import FORMATS, ExportOptions
from gd_explorer.exporting.picture import Look
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study, results_of, studies_needed_by
from gd_explorer.ui.dialogs.exports.export_choices import ChoiceForm
from gd_explorer.ui.dialogs.exports.export_preview import ExportPreview
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.fields import make_default
from gd_explorer.ui.widgets.style import plain_label


def studies_of(frames: Iterable[Frame]) -> list[Study]:
    """Those that the frames' panels need."""
    solutions = {id(frame.solution): frame.solution for frame in frames}.values()
    return studies_needed_by(figure for solution in solutions for figure in figures_of(solution).values())


def _load_powerpoint(progress: Progress) -> object:
    """Importing python-pptx would hold the window for most of a tenth of a second."""
    return import_module("gd_explorer.exporting.decks.powerpoint")


class KnownStudies(QObject):
    """The slow work behind some panels: taken from the screen, or else done in the background."""

    def __init__(self, parent: QObject, known: Mapping[Study, object]) -> None:
        super().__init__(parent)
        self._results = dict(known)
        self.worker = Worker(self)

    def look(self, options: ExportOptions) -> Look:
        return replace(Look.of(options), studies=self._results.__getitem__)

    def prepare(
        self, needed: Iterable[Study], ready: Callable[[], object], failed: Callable[[InputError], object]
    ) -> None:
        """Call `ready` once these studies are done."""
        missing = list(dict.fromkeys(study for study in needed if study not in self._results))

        def learn(results: dict[Study, object]) -> None:
            self._results.update(results)
            ready()

        if missing:
            self.worker.submit(partial(results_of, missing), learn, failed)
        else:
            ready()


class PreviewDialog(QDialog):
    """The choices of an export, beside a preview of what they give."""

    def __init__(self, parent: QWidget, form: ChoiceForm, name: str, studies: Mapping[Study, object]) -> None:
        """`name` is suggested for the file. `studies` are the results that are already on screen."""
        super().__init__(parent)
        self._parent = parent
        self._name = name
        self._studies = KnownStudies(self, studies)
        self._options = ExportOptions()
        self.form = form
        self.preview = ExportPreview()
        self.remark = plain_label(role="muted", wrap=True)
        self.problem = plain_label(role="alarm", wrap=True)
        self._lay_out()
        form.changed.connect(self._refresh)
        self._studies.worker.progressed.connect(self._show_progress)

    def _lay_out(self) -> None:
        self._buttons = buttons = QDialogButtonBox()
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        self.export_button = buttons.addButton(_("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(_("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        make_default(self.export_button)

        self._column = column = QVBoxLayout()
        column.addWidget(self.form)
        column.addStretch(1)
        column.addWidget(self.remark)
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

    def offer_instead(self, text: str, other_export: Callable[[], object]) -> None:
        """Put a button above the choices, which leaves this dialog for another."""
        button = QPushButton(text, autoDefault=False)
        button.setObjectName("export-instead")
        button.clicked.connect(self.reject)
        button.clicked.connect(other_export)
        self._column.insertWidget(0, button)

    def done(self, result: int) -> None:
        self._studies.worker.stop()
        self.form.remember()
        super().done(result)

    def _refresh(self) -> None:
        self._studies.worker.cancel()
        self.remark.clear()
        try:
            self._options = self.form.options()
            self._begin_preview()
        except InputError as error:
            self._refuse(error)

    def _begin_preview(self) -> None:
        """Show what the options give, now or once the work is done. Raises InputError."""
        raise NotImplementedError

    def _confirm(self, target: Path) -> None:
        """Export to the file that was chosen."""
        raise NotImplementedError

    def _show_slides(self, slides: list[Slide]) -> None:
        def show() -> None:
            self.preview.show_slides(list(drawable(slides)), self._medium())

        self._show_when_studied([slide.frame for slide in slides if slide.frame], show)

    def _medium(self) -> Medium:
        look = self._studies.look(self._options)
        if self.form.kind != "pptx":
            return Medium(look, editable=self.form.kind == "tex")
        from gd_explorer.exporting.decks.powerpoint import Ground

        medium = Ground.of(look, self._options.template).medium
        if not self._options.template:
            return medium
        self.remark.setText(_("The preview has the template's places and colors, but not its fonts or artwork."))
        return replace(medium, look=replace(medium.look, theme=replace(medium.look.theme, transparent=False)))

    def _show_when_studied(self, frames: list[Frame], show: Callable[[], None]) -> None:
        def ready() -> None:
            try:
                show()
                self._set_ready(True)
            except InputError as error:
                self._refuse(error)

        loading = [Study(_load_powerpoint, ())] if self.form.kind == "pptx" else []
        self._studies.prepare([*loading, *studies_of(frames)], ready, self._refuse)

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

    def _choose_file(self) -> None:
        kind = self.form.kind
        filters = [prompts.files_of_kind(_(FORMATS[kind]), f".{kind}")]
        suggested = prompts.file_name(self._name, f".{kind}")
        prompts.choose_file(self, _("Export"), filters, self._confirm, save_as=suggested)
