"""The step: an index that a timer advances."""

import math

from PySide6.QtCore import QEasingCurve, QElapsedTimer, QObject, Qt, QTimer, QVariantAnimation, Signal

from gd_explorer.engine.solution import Solution
from gd_explorer.ui.state.shown_store import ShownStore

# Three steps a second at first, then ever faster, so that 100,000 steps take about fifteen seconds.
_SLOWEST = 3.0
_GROWTH = 0.75
_MORPH_PACE = 16.0  # stages a second
_EASING = 300  # milliseconds in which the view follows a jump
_LONGEST_EASED = 60  # steps; to follow a longer jump would only flicker


def position_after(position: float, seconds: float) -> float:
    return position + seconds * max(_SLOWEST, _GROWTH * position)


class Player(QObject):
    moved = Signal(int)
    reframed = Signal()  # `moment` has changed, and the view with it
    playing_changed = Signal(bool)

    def __init__(self, store: ShownStore, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._followed = store.solution
        self.step = 0
        self.moment = 0.0  # what the view frames: the step, but gliding from each to the next
        self.speed = 1.0
        # Where the user wants to be. It outlasts an edit that shortens the run, and infinity keeps to where it rests.
        self._position = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._easing = QVariantAnimation(self)
        self._easing.setDuration(_EASING)
        self._easing.setEasingCurve(QEasingCurve.Type.OutQuad)
        self._easing.valueChanged.connect(self._ease)
        store.solved.connect(self._follow_edit)
        store.step_wanted.connect(self.go_to)

    @property
    def last(self) -> int:
        return self._store.solution.last_step

    @property
    def _rest(self) -> int:
        return self._store.solution.resting_step

    @property
    def is_even(self) -> bool:
        """Whether all steps deserve the same time, as the stages of a morph do."""
        return self._store.solution.morphs

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def step_in(self, solution: Solution) -> int:
        """The step to draw of a solution, which may be behind the store's, or still be growing."""
        if solution.morphs or not any(run.is_growing for run in solution.runs):
            return min(self.step, solution.last_step)
        return int(min(self._position, max(solution.last_step - 1, 0)))

    def go_to(self, step: float) -> None:
        """Infinity is the resting step or, from there, the very last."""
        self.pause()
        if step == math.inf and self.step < self._rest:
            step = self._rest
        step = min(max(step, 0), self.last) if self.last else max(step, 0)
        self._position = math.inf if step == self._rest > 0 else step
        self._settle()

    def stay(self) -> None:
        """Pause, and keep to this step even if it is the last and an edit makes the run longer."""
        self.pause()
        self._position = self.step

    def move(self, steps: int) -> None:
        solution = self._store.solution
        recorded = solution.run.recorded
        if recorded is None or len(solution.shown) > 1 or solution.morphs:
            self.go_to(self.step + steps)
            return
        row = int(recorded.searchsorted(solution.own_step(self.step))) + steps  # between two, nothing would move
        self.go_to(int(recorded[min(max(row, 0), len(recorded) - 1)]))

    def play(self) -> None:
        """Play from here, or from the start if here is the end."""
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
        goal = self._rest if self.step < self._rest else self.last
        seconds *= self.speed
        if self.is_even:
            self._position = min(self._position + _MORPH_PACE * seconds, goal)
        else:
            self._position = min(position_after(self._position, seconds), goal)
        if self._position >= goal and not self._store.busy:
            self.go_to(goal)
        self._settle()

    def _follow_edit(self) -> None:
        """By epochs, the timeline counts the smallest batches. A branch that changes those must not move the dot."""
        solution = self._store.solution
        view = solution.scene.view
        own = self._followed.own_step(self.step)
        is_by_epochs = view.clock == self._followed.scene.view.clock == "epochs"
        if is_by_epochs and view.run == self._followed.scene.view.run and 0 < own == solution.run.stretch.first_step:
            self._position = solution.timeline_step(view.run, own)
        self._followed = solution
        self._settle(at_once=True)

    def _settle(self, at_once: bool = False) -> None:
        """Bring the step up to date. After an edit the view is there `at_once`, so that it keeps up with a drag."""
        position = self._rest if self._position == math.inf else min(self._position, self.last)
        step = int(position)
        has_moved = step != self.step
        self.step = step
        is_eased = self._store.solution.explodes and not self.playing and abs(step - self.moment) <= _LONGEST_EASED
        if at_once or not is_eased:
            self._easing.stop()
            self._frame(position)
        elif has_moved:
            self._easing.stop()
            self._easing.setStartValue(float(self.moment))
            self._easing.setEndValue(float(step))
            self._easing.start()
        if has_moved:
            self.moved.emit(step)

    def _ease(self, moment: float) -> None:
        if self._easing.state() == QVariantAnimation.State.Running:
            self._frame(moment)

    def _frame(self, moment: float) -> None:
        if moment != self.moment:
            self.moment = moment
            if self._store.solution.explodes:
                self.reframed.emit()
