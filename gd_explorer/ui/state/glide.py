"""Playing from one step to a distant one, in about the same time however far it is."""

import math

from PySide6.QtCore import QObject, QVariantAnimation

from gd_explorer.ui.state.player import Player

_PER_STEP = 200  # milliseconds
_LONGEST = 2500
_PER_EVEN_STEP = 50


class Glide(QObject):
    """A smooth move of the player to a step. It gives way as soon as anything else moves the player."""

    def __init__(self, player: Player, parent: QObject) -> None:
        super().__init__(parent)
        self._player = player
        self._start = self._reached = self._target = 0
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._animation.valueChanged.connect(self._advance)

    @property
    def running(self) -> bool:
        return self._animation.state() == QVariantAnimation.State.Running

    def to(self, step: int) -> None:
        self.stop()
        self._player.pause()
        self._start = self._reached = self._player.step
        self._target = step
        if step - self._start <= 1:
            self._player.go_to(step)
        else:
            steps = step - self._start
            duration = _PER_EVEN_STEP * steps if self._player.is_even else min(_PER_STEP * steps, _LONGEST)
            self._animation.setDuration(round(duration / self._player.speed))
            self._animation.start()

    def finish(self) -> None:
        self.stop()
        self._player.go_to(self._target)

    def stop(self) -> None:
        self._animation.stop()

    def _advance(self, share: float) -> None:
        if not self.running:
            return
        if self._player.playing or self._player.step != self._reached:
            self.stop()
            return
        self._player.go_to(round(self._step_at(share)))
        self._reached = self._player.step

    def _step_at(self, share: float) -> float:
        if self._player.is_even:
            return self._start + share * (self._target - self._start)
        # Evenly on a logarithmic scale, because the early steps are the long ones.
        low = math.log(self._start + 3)
        high = math.log(self._target + 3)
        return math.exp(low + share * (high - low)) - 3
