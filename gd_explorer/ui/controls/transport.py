"""The player's buttons, its scrubber and its speed."""

import math

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Choice, describe
from gd_explorer.ui.widgets.sliders import Slider
from gd_explorer.ui.widgets.style import glyph

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}
_NOTCHES = 2000


class Transport(QWidget):
    def __init__(self, store: ShownStore, player: Player, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._icons = {name: glyph(name, theme.paper) for name in ("play", "pause")}
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 10, 0)
        row.setSpacing(4)
        for name in ("reset", "first", "back", "play", "forward", "last"):
            button = commands.button(name, "", hides=False)
            button.setIcon(glyph(name, theme.ink))
            button.setIconSize(QSize(16, 18))
            row.addWidget(button)
            if name == "play":
                self._play = button
        self._play.setProperty("primary", True)
        self._play.setMinimumWidth(56)
        self.scrubber = Slider(0, _NOTCHES)
        self.scrubber.setObjectName("scrubber")
        describe(self.scrubber, _("Step"), _("Drag through the run"))
        self.scrubber.changed.connect(self._scrub)
        speed = Choice(lambda solution: _SPEEDS)
        describe(speed, _("Speed"), _("How fast to play"))
        speed.show_value(self._player.speed, self._store.solution)
        speed.changed.connect(lambda value: setattr(self._player, "speed", value))
        speed.setFixedWidth(58)
        speed.setSizePolicy(self._play.sizePolicy())
        row.addWidget(self.scrubber, 1)
        row.addWidget(speed)
        row.addSpacing(8)
        row.addWidget(commands.menu_button("views", _("Views"), _("Choose what the panels show")))
        row.addWidget(commands.button("export"))
        self._player.moved.connect(self._show_step)
        self._store.solved.connect(self._show_step)
        self._player.playing_changed.connect(self._show_playing)
        self._show_step()
        self._show_playing(self._player.playing)

    def _warp(self, step: float) -> float:
        """The scrubber is spaced as the loss's axis is."""
        return math.log1p(step) if self._store.solution.log_steps else step

    def _show_step(self) -> None:
        self.scrubber.setValue(round(_NOTCHES * self._warp(self._player.step) / (self._warp(self._player.last) or 1)))

    def _scrub(self, position: int) -> None:
        if self.scrubber.gesture is None:  # by key, where a notch could be less than a step
            self._player.move(position - self.scrubber.value())
            self._show_step()
            return
        warped = position / _NOTCHES * self._warp(self._player.last)
        self._player.go_to(round(math.expm1(warped) if self._store.solution.log_steps else warped))

    def _show_playing(self, playing: bool) -> None:
        self._play.setIcon(self._icons["pause" if playing else "play"])
