"""While a handle is carried, the picture follows every move, and the words only as often as they can be read."""

from PySide6.QtCore import QObject, QTimer, Signal

_GLANCE = 60  # milliseconds


class ReadingPace(QObject):
    due = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_slowed = False
        self._next = QTimer(self, singleShot=True, interval=_GLANCE)
        self._next.timeout.connect(self.due)

    def tell(self) -> None:
        """Say that there is news."""
        if not self._is_slowed:
            self.due.emit()
        elif not self._next.isActive():
            self._next.start()

    def slow_down(self) -> None:
        self._is_slowed = True

    def catch_up(self) -> None:
        """Pass on any news that waits, and later news at once."""
        self._is_slowed = False
        if self._next.isActive():
            self._next.stop()
            self.due.emit()
