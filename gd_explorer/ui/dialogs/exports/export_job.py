"""An export from the window: the questions before it, the process that makes it, and what is said after it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QProcess, QProcessEnvironment, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.exporting import process
from gd_explorer.exporting.authorship import HandMadeFile
from gd_explorer.exporting.delivery import (
    ExportRequest,
    check_ahead,
    deliver,
    leftovers_note,
    scratch_folder,
    tables_note,
)
from gd_explorer.exporting.options import files_of
from gd_explorer.exporting.subjects import ExportReport
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.style import plain_label

Notify = Callable[[str], object]  # writes the window's status line
Start = Callable[[ExportRequest], object]


def export_deck(parent: QWidget, request: ExportRequest, notify: Notify) -> None:
    """Export a lecture in the background."""
    target = request.target

    def finished(report: ExportReport) -> None:
        notify(summary(target, report))
        if report.tables:  # of pages that may never have been viewed, so the status line would not do
            done = _("Exported {path}").format(path=target)
            lines = [done, "", _("The slides show data from these tables:"), *map(str, report.tables)]
            prompts.inform(parent, "\n".join(lines))

    files = files_of(target, request.options, frames=1)
    confirm(parent, request, lambda agreed: ExportJob(parent, agreed, finished), files)


def confirm(parent: QWidget, request: ExportRequest, start: Start, files: Sequence[Path] = ()) -> None:
    """Start, once the user has agreed to what would be replaced. The file chooser has asked only about the target.

    `files` are those that the export will write, if there are several.
    """
    try:
        check_ahead(request)
    except HandMadeFile as error:
        assert error.path
        agreed = replace(request, agreed=(*request.agreed, error.path))
        question = _("{path} may hold your own work: it is not recognized as an unedited export. Replace it?")
        answers = {_("Replace"): partial(confirm, parent, agreed, start, files)}
        prompts.ask(parent, question.format(path=error.path), answers, cautious=True)
        return
    except InputError as error:
        prompts.complain(parent, str(error))
        return
    taken = [file for file in files if file not in (request.target, *request.agreed) and os.path.exists(file)]
    if taken:
        prompts.ask(parent, _question_about(taken), {_("Replace"): partial(start, request)})
    else:
        start(request)


def _question_about(taken: Sequence[Path]) -> str:
    others = len(taken) - 1
    if not others:
        return _("{name} already exists. Replace it?").format(name=taken[0].name)
    question = ngettext(
        "{name} and {count} more file already exist. Replace them?",
        "{name} and {count} more files already exist. Replace them?",
        others,
    )
    return question.format(name=taken[0].name, count=others)


def summary(target: Path, report: ExportReport) -> str:
    """What the status line says of a finished export."""
    count = len(report.files)
    if count == 1:
        done = _("Exported {path}").format(path=report.files[0])
    else:
        several = ngettext("Exported {count} file to {folder}", "Exported {count} files to {folder}", count)
        done = several.format(count=count, folder=target.parent)
    # The warnings come first, as a long line is cut short.
    return " · ".join(filter(None, (leftovers_note(target, report), tables_note(report), done)))


class ExportJob(QDialog):
    """Starts an export and shows its progress, without blocking the window. Closing it, or the window, cancels."""

    def __init__(self, parent: QWidget, request: ExportRequest, succeeded: Callable[[ExportReport], object]) -> None:
        super().__init__(parent)
        self._parent = parent
        self._request = request
        self._succeeded = succeeded
        self._scratch = scratch_folder()
        self._folder = Path(self._scratch.name)
        self._worker = Worker(self)
        self.process = QProcess(self)
        self.process.readyReadStandardOutput.connect(self._show_progress)
        self.process.finished.connect(self._collect)
        self.process.errorOccurred.connect(self._notice)
        application = QCoreApplication.instance()
        if application:
            application.aboutToQuit.connect(self.reject)
        self._lay_out()
        self.show()
        self._worker.submit(lambda progress: process.prepare(request, self._folder), self._launch, self._fail)

    def _lay_out(self) -> None:
        self.setWindowTitle(_("Exporting"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)  # or Space, meant for the player, would cancel
        self.setMinimumWidth(360)
        self.bar = QProgressBar(maximum=0)
        buttons = QDialogButtonBox()
        buttons.rejected.connect(self.reject)
        self.cancel_button = buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.cancel_button.setAutoDefault(False)
        column = QVBoxLayout(self)
        for widget in (plain_label(self._request.target.name, wrap=True), self.bar, buttons):
            column.addWidget(widget)

    def done(self, result: int) -> None:
        """Every way out comes through here."""
        self.process.blockSignals(True)
        self.process.kill()
        self.process.waitForFinished()
        self._worker.stop()
        self._scratch.cleanup()
        super().done(result)

    def _launch(self, command: list[str]) -> None:
        environment = QProcessEnvironment()
        for name, value in process.environment().items():
            environment.insert(name, value)
        self.process.setProcessEnvironment(environment)
        self.process.start(command[0], command[1:])

    def _show_progress(self) -> None:
        while self.process.canReadLine():
            line = bytes(self.process.readLine().data()).strip()
            if line.isdigit():
                self.bar.setMaximum(100)
                self.bar.setValue(int(line))

    def _notice(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # after any other, `finished` follows
            self._fail(InputError(_("The export could not start: {cause}.").format(cause=self.process.errorString())))

    def _collect(self) -> None:
        try:
            made = process.outcome_in(self._folder)
        except process.ExportCrashed as error:
            self._fail(error, details=bytes(self.process.readAllStandardError().data()).decode(errors="replace"))
        except InputError as error:
            self._fail(error)
        else:
            self._worker.submit(partial(deliver, self._request, made), self._succeed, self._fail)

    def _succeed(self, report: ExportReport) -> None:
        self.accept()
        self._succeeded(report)

    def _fail(self, error: InputError, details: str = "") -> None:
        self.reject()
        prompts.complain(self._parent, str(error), details)
