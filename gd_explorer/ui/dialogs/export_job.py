"""A long export, run as the command line in a process of its own.

The process writes only into a scratch folder, and its files are copied to their place once it has succeeded. So it
can be killed at any moment, and nothing half-made is ever beside the user's files.
"""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QProcess, QProcessEnvironment, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.writing import leftovers_note
from gd_explorer.files.disk import replacing
from gd_explorer.files.scene_saving import save_scene
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.prompts import complain
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_REFUSED = 2  # the command's exit status for bad input


def export_in_background(
    window: "MainWindow", arguments: Sequence[str], target: Path, solution: Solution | None = None
) -> "ExportJob":
    """Run `gd-explorer ARGUMENTS [SCENE] -o TARGET --progress`. Whoever calls has asked about overwriting."""
    job = ExportJob(window, target)
    job.start(arguments, solution)
    return job


def exported(target: Path, files: Sequence[Path]) -> str:
    several = ngettext("Exported {count} file to {folder}", "Exported {count} files to {folder}", len(files))
    message = _("Exported {path}") if len(files) == 1 else several
    done = message.format(path=files[0], count=len(files), folder=target.parent)
    return " ".join(filter(None, (leftovers_note(target, files), done)))  # first, as a long path may be cut short


class ExportJob(QDialog):
    """Shows the progress, without blocking the window. Closing it, or the window, cancels."""

    def __init__(self, window: "MainWindow", target: Path) -> None:
        super().__init__(window)
        self._window, self._target, self._said = window, target, b""
        self._scratch = TemporaryDirectory(prefix="gd-explorer-", ignore_cleanup_errors=True)
        self._output = Path(self._scratch.name, "output")
        self.process, self._worker, self.bar = QProcess(self), Worker(self), QProgressBar(maximum=0)
        self.setWindowTitle(_("Exporting"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)  # or Space, meant for the player, would cancel
        self.setMinimumWidth(360)
        buttons, column = QDialogButtonBox(), QVBoxLayout(self)
        self.cancel_button = buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.cancel_button.setAutoDefault(False)
        for widget in (plain_label(target.name, wrap=True), self.bar, buttons):
            column.addWidget(widget)
        buttons.rejected.connect(self.reject)
        window.closed.connect(self.reject)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.reject)
        self.process.readyReadStandardError.connect(self._listen)
        self.process.finished.connect(self._collect)
        self.process.errorOccurred.connect(self._notice)

    def start(self, arguments: Sequence[str], solution: Solution | None) -> None:
        self.show()
        command = [*arguments, f"--output={self._output / self._target.name}", "--progress"]
        try:
            if not self._target.parent.is_dir():  # better known now than after a long wait
                raise InputError(_("There is no folder {path}.").format(path=self._target.parent))
            if solution:
                save_scene(solution, scene := Path(self._scratch.name, "scene.toml"))
                command.append(str(scene))
        except InputError as error:
            self._fail(str(error))
            return
        self._output.mkdir()
        environment = QProcessEnvironment.systemEnvironment()
        package_home = str(Path(__file__).parents[3])  # a checkout need not be installed
        environment.insert("PYTHONPATH", os.pathsep.join(filter(None, (package_home, os.environ.get("PYTHONPATH")))))
        environment.insert("PYTHONIOENCODING", "utf-8")
        environment.insert("TMPDIR", self._scratch.name)
        self.process.setProcessEnvironment(environment)
        self.process.start(sys.executable, ["-P", "-m", "gd_explorer", *command, f"--language={i18n.language()}"])

    def done(self, result: int) -> None:
        """Every way out comes through here."""
        self.process.blockSignals(True)
        self.process.kill()
        self.process.waitForFinished()
        self._worker.stop()
        self._scratch.cleanup()
        super().done(result)

    def _listen(self) -> None:
        self._said = (self._said + self.process.readAllStandardError().data())[-20_000:]
        if percentages := re.findall(rb"(\d+)%", self._said):
            self.bar.setMaximum(100)
            self.bar.setValue(int(percentages[-1]))

    def _notice(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # after any other, `finished` follows
            self._fail(_("The export could not start: {cause}.").format(cause=self.process.errorString()))

    def _collect(self, status: int, ending: QProcess.ExitStatus) -> None:
        self._listen()
        said, orderly = self._said.decode(errors="replace"), ending == QProcess.ExitStatus.NormalExit
        if orderly and status == 0:
            self._worker.submit(self._deliver, self._succeed, self._fail)
        elif orderly and status == _REFUSED:
            self._fail(said.partition("gd-explorer: ")[2].strip())
        else:
            self._fail(_("The export stopped unexpectedly. No file was changed."), said.rpartition("\r")[2])

    def _deliver(self, progress: Progress) -> list[Path]:
        made = sorted(self._output.iterdir())
        targets = [self._target.with_name(file.name) for file in made]
        with replacing(*targets) as drafts:
            for file, draft in zip(made, drafts, strict=True):
                shutil.copyfile(file, draft)
                progress(1.0)
        return targets

    def _succeed(self, files: list[Path]) -> None:
        self._window.notify(exported(self._target, files))
        self.accept()

    def _fail(self, message: str, details: str = "") -> None:
        self.reject()
        complain(self._window, message, details)
