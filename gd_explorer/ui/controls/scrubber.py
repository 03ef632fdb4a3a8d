"""The slider that drags through the steps, with a pin wherever a run's settings change."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gd_explorer.base.i18n import _
from gd_explorer.plotting.primitives import brush_of, draw_marker
from gd_explorer.plotting.theme import font, text_width
from gd_explorer.scene.change_words import change_label, changes_in_words
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import describe
from gd_explorer.ui.widgets.sliders import Slider

_NOTCHES = 2000
_TEXT = 11  # pixels
_WORDS_HEIGHT = 12


class Scrubber(Slider):
    def __init__(self, store: ShownStore, player: Player) -> None:
        super().__init__(0, _NOTCHES)
        self._store = store
        self._player = player
        self._plain_height = self.height()
        self.pins: list[tuple[int, int, str]] = []  # the run, the step of the timeline, and what changes there
        self.setObjectName("scrubber")
        describe(self, _("Step"), _("Drag through the run"))
        self._plain_tip = self.toolTip()
        self.changed.connect(self._scrub)
        player.moved.connect(self._show_step)
        store.solved.connect(self._show_solution)
        self._show_solution()

    def _warp(self, step: float) -> float:
        """It gives a long run's first steps more room."""
        return math.log1p(step) if self._store.solution.log_pace else step

    def _notch_of(self, step: int) -> int:
        return round(_NOTCHES * self._warp(step) / (self._warp(self._player.last) or 1))

    def _show_step(self) -> None:
        self.setValue(self._notch_of(self._player.step))

    def _show_solution(self) -> None:
        solution = self._store.solution
        pins = []
        tips = []
        for index in () if solution.morphs else solution.shown:
            run = solution.runs[index]
            for step, words in changes_in_words(run.plan, solution.scene.view.symbols)[: len(run.stretches) - 1]:
                pins.append((index, solution.timeline_step(index, step), words))
                tips.append(change_label(step, words))
        if pins or self.pins:
            self.pins = pins
            self.setFixedHeight(self._plain_height + _WORDS_HEIGHT if pins else self._plain_height)
            self.setToolTip("\n".join([self._plain_tip, *dict.fromkeys(tips)]))
            self.update()
        self._show_step()

    def _scrub(self, position: int) -> None:
        if self.gesture is None:  # by key, where a notch could be less than a step
            self._player.move(position - self.value())
            self._show_step()
            return
        warped = position / _NOTCHES * self._warp(self._player.last)
        self._player.go_to(round(math.expm1(warped) if self._store.solution.log_pace else warped))

    def paint_scale(self, painter: QPainter) -> None:
        """The chosen run's words come first, the latest first. Those with no room are left to the tip."""
        super().paint_scale(painter)
        middle = self._plain_height / 2
        for index, step, _words in self.pins:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(brush_of(self.theme.run(index)))
            draw_marker(painter, self.x_of(self._notch_of(step)), middle, 7, "diamond")
        taken: list[QRectF] = []
        for index, step, words in reversed(self.pins):
            width = text_width(words, _TEXT) + 6
            left = min(max(self.x_of(self._notch_of(step)) - width / 2, 0), self.width() - width)
            room = QRectF(left, self._plain_height, width, _WORDS_HEIGHT)
            if left >= 0 and not any(map(room.intersects, taken)):
                taken.append(room)
                painter.setFont(font(_TEXT))
                painter.setPen(self.theme.run(index))
                painter.drawText(QPointF(left + 3, room.bottom() - 3), words)
