"""macOS hands a program a file with an event, as when one is dropped on its icon in the Dock."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_LAUNCHING = 1000  # milliseconds


class SystemOpen(QObject):
    """Opens such files. It sees every event of the application, so no other system should pay for one."""

    def __init__(self, app: QApplication, open_file: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file = open_file
        # While a program launches, Cocoa also announces its arguments, which the command line has dealt with.
        self._arguments = {Path(argument).absolute() for argument in sys.orig_argv}
        QTimer.singleShot(_LAUNCHING, self, self._arguments.clear)
        app.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        path = Path(event.file()).absolute()
        if path not in self._arguments:
            self._open_file(path)
        return True
