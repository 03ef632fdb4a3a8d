"""The player's buttons, its scrubber, its count and its speed."""

import math

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.controls.readouts import StepCounter
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Choice, describe, row_of
from gd_explorer.ui.widgets.sliders import Slider
from gd_explorer.ui.widgets.style import glyph

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}
_NOTCHES = 2000
# In logical pixels:
_ROOM_FOR_MENUS = 800
_ROOM_FOR_SPEED = 600


class Transport(QWidget):
    def __init__(self, store: ShownStore, player: Player, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._icons = {name: glyph(name, theme.paper) for name in ("play", "pause")}
        self.playing_parts = QWidget()
        row = QHBoxLayout(self.playing_parts)
        row.setContentsMargins(0, 0, 8, 0)
        row.setSpacing(2)
        for name in ("first", "back", "play", "forward", "last"):
            button = commands.button(name, "", hides=False)
            button.setIcon(glyph(name, theme.ink))
            button.setIconSize(QSize(18, 20))
            button.setProperty("quiet", name != "play")
            row.addWidget(button)
            if name == "play":
                self._play = button
        self._play.setProperty("primary", True)
        self._play.setMinimumWidth(56)
        self.counter = StepCounter(store, player, theme)
        self.scrubber = Slider(0, _NOTCHES)
        self.scrubber.setObjectName("scrubber")
        describe(self.scrubber, _("Step"), _("Drag through the run"))
        self.scrubber.changed.connect(self._scrub)
        self._speed = speed = Choice(lambda solution: _SPEEDS)
        describe(speed, _("Speed"), _("How fast to play"))
        speed.show_value(self._player.speed, self._store.solution)
        speed.changed.connect(lambda value: setattr(self._player, "speed", value))
        speed.setFixedWidth(58)
        speed.setSizePolicy(self._play.sizePolicy())
        row.addSpacing(6)
        row.addWidget(self.scrubber, 1)
        row.addSpacing(8)
        row.addWidget(self.counter)
        row.addSpacing(12)
        row.addWidget(speed)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(10, 6, 12, 0)
        whole.setSpacing(5)
        whole.addWidget(self.playing_parts, 1)
        whole.addStretch()
        views = commands.menu_button("views", _("Views"), _("Choose what the panels show"))
        self._menus_too = row_of(views, commands.button("export"))
        whole.addWidget(self._menus_too)
        self._player.moved.connect(self._show_step)
        self._store.solved.connect(self._show_step)
        self._player.playing_changed.connect(self._show_playing)
        self._show_step()
        self._show_playing(self._player.playing)

    def fit_into(self, width: int) -> None:
        """Leave out what there is no room for."""
        self._menus_too.setVisible(width >= _ROOM_FOR_MENUS)
        self._speed.setVisible(width >= _ROOM_FOR_SPEED)

    def _warp(self, step: float) -> float:
        """The scrubber gives a long run's first steps more room."""
        return math.log1p(step) if self._store.solution.log_pace else step

    def _show_step(self) -> None:
        self.scrubber.setValue(round(_NOTCHES * self._warp(self._player.step) / (self._warp(self._player.last) or 1)))

    def _scrub(self, position: int) -> None:
        if self.scrubber.gesture is None:  # by key, where a notch could be less than a step
            self._player.move(position - self.scrubber.value())
            self._show_step()
            return
        warped = position / _NOTCHES * self._warp(self._player.last)
        self._player.go_to(round(math.expm1(warped) if self._store.solution.log_pace else warped))

    def _show_playing(self, playing: bool) -> None:
        self._play.setIcon(self._icons["pause" if playing else "play"])
