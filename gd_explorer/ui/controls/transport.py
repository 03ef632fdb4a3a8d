"""The player's buttons, its scrubber, its count and its speed."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.controls.readouts import StepCounter
from gd_explorer.ui.controls.scrubber import Scrubber
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Choice, describe, hide_in_place, row_of
from gd_explorer.ui.widgets.style import glyph

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}
# In logical pixels:
_LEAST_SCRUBBER = 88
_ROOM_FOR_PLAYING = 500  # the buttons, a short scrubber and the count
_ROOM_FOR_MENUS = 155
_ROOM_FOR_SPEED = 75
_ROOM_FOR_BRANCH = 70


class Transport(QWidget):
    def __init__(
        self, store: ShownStore, player: Player, commands: Commands, theme: Theme, in_hall: bool = False
    ) -> None:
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
        self.scrubber = Scrubber(store, player)
        self.scrubber.setMinimumWidth(_LEAST_SCRUBBER)
        speed = Choice(lambda solution: _SPEEDS)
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
        self._branch = row_of(commands.button("branch", _("Branch")))
        branch_room = row_of(self._branch)
        branch_room.setContentsMargins(4, 0, 0, 0)
        row.addWidget(branch_room)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(10, 6, 12, 0)
        whole.setSpacing(5)
        whole.addWidget(self.playing_parts, 1)
        whole.addStretch()
        views = commands.menu_button("views", _("Views"), _("Choose what the panels show"))
        menus = row_of(views, commands.button("export"))
        whole.addWidget(menus)
        # What is left out when room is short, the most wanted first.
        self._extras: list[tuple[QWidget, int]] = [(branch_room, _ROOM_FOR_BRANCH), (speed, _ROOM_FOR_SPEED)]
        self._extras.insert(len(self._extras) if in_hall else 0, (menus, _ROOM_FOR_MENUS))
        self._has_path: bool | None = None
        player.moved.connect(self._offer_branch)
        store.solved.connect(self._offer_branch)
        self._offer_branch()
        self._player.playing_changed.connect(self._show_playing)
        self._show_playing(self._player.playing)

    def minimumSizeHint(self) -> QSize:
        """Buttons that `fit_into` would leave out must not keep a table beside the board from its width."""
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), _ROOM_FOR_PLAYING + _ROOM_FOR_BRANCH), hint.height())

    def fit_into(self, width: int) -> None:
        """Leave out what there is no room for."""
        spare = width - _ROOM_FOR_PLAYING
        for extra, room in self._extras:
            extra.setVisible(room <= spare)
            if room <= spare:
                spare -= room

    def _offer_branch(self) -> None:
        """At step 0 there is no path to keep. The button's room stays, so that the scrubber holds still."""
        has_path = self._store.solution.own_step(self._player.step) > 0
        if has_path != self._has_path:
            self._has_path = has_path
            hide_in_place(self._branch, True, hidden=not has_path)

    def _show_playing(self, playing: bool) -> None:
        self._play.setIcon(self._icons["pause" if playing else "play"])
