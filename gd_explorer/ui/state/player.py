"""The step: an index that a timer advances."""

import math

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from gd_explorer.ui.state.shown_store import ShownStore

# Three steps a second at first, then ever faster, so that 100,000 steps take about fifteen seconds.
_SLOWEST = 3.0
_GROWTH = 0.75


def position_after(position: float, seconds: float) -> float:
    return position + seconds * max(_SLOWEST, _GROWTH * position)


class Player(QObject):
    moved = Signal(int)
    playing_changed = Signal(bool)

    def __init__(self, store: ShownStore, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.step = 0
        self.speed = 1.0
        # Where the user wants to be. It outlasts an edit that shortens the run, and infinity keeps to the end.
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        store.solved.connect(self._settle)
        store.step_wanted.connect(self.go_to)

    @property
    def last(self) -> int:
        return self._store.solution.last_step

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def go_to(self, step: float) -> None:
        self.pause()
        self._position = math.inf if step >= self.last > 0 else max(step, 0)
        self._settle()

    def move(self, steps: int) -> None:
        self.go_to(self.step + steps)

    def play(self) -> None:
        """From here, or from the start if here is the end."""
        self._position = self.step if self.step < self.last else 0
        self._settle()
        self.resume()

    def resume(self) -> None:
        """Play on from this step, as soon as there is a later one."""
        self._position = self.step
        self._clock.start()
        self._timer.start()
        self.playing_changed.emit(True)

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.playing_changed.emit(False)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def _tick(self) -> None:
        seconds = min(self._clock.restart() / 1000, 0.1)  # a hitch must not swallow steps
        self._position = min(position_after(self._position, seconds * self.speed), self.last)
        if self._position >= self.last and not self._store.busy:
            self.go_to(self.last)
        self._settle()

    def _settle(self) -> None:
        step = int(min(self._position, self.last))
        if step != self.step:
            self.step = step
            self.moved.emit(step)
