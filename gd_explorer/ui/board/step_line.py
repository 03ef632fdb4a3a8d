"""The worked step as one line under the plots. A click opens it out into its panel."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gd_explorer.base import limits
from gd_explorer.base.i18n import _
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import Theme, text_width
from gd_explorer.scene.view import View
from gd_explorer.teaching.worked_step.one_line import Move, OneLine
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.fields import claims

_PANEL = "step"
# In logical pixels:
_SIZE = 13
_HEIGHT = 28
_BASELINE = 19
_MARGIN = 12
_ARROW = 30
_MOVE = 300  # the least room for one parameter
_TIGHT_MOVE = 250  # the same for w and b alone, which belong together
_LOSSES = 180
_SPACE = 4


class StepLine(QAbstractButton):
    """Painted rather than made of labels, so that a frame costs no layout."""

    def __init__(self, store: ShownStore, player: Player, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._theme = theme
        self._known_line: OneLine | None = None
        self._widths: dict[tuple[str, int], float] = {}  # during play they only grow, so that no number jumps about
        self.setObjectName("step-line")
        self.setAccessibleName(_("Worked step"))
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        store.solved.connect(self._follow_scene)
        store.grew.connect(self._follow_step)
        player.moved.connect(self._follow_step)
        player.playing_changed.connect(self._follow_step)
        self._follow_scene()

    def sizeHint(self) -> QSize:
        return QSize(2 * _MOVE, _HEIGHT)

    @property
    def _line(self) -> OneLine:
        if self._known_line is None or self._known_line.solution is not self._store.solution:
            self._known_line = OneLine(self._store.solution)
        return self._known_line

    @property
    def _hint(self) -> str:
        return _("Click to close the worked step") if self.isChecked() else _("Click to see the whole step")

    def _follow_scene(self) -> None:
        self._widths.clear()
        self.setChecked(_PANEL in self._store.scene.view.panels)
        if self.toolTip() != self._hint:
            self.setToolTip(self._hint)
        self._follow_step()

    def _follow_step(self) -> None:
        if not self._player.playing:
            self._widths.clear()
        if not self.isChecked():
            self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:  # written only now, as the rule takes as long as a frame's numbers
            self.setToolTip(f"{self._line.rule()}\n{self._hint}".strip())
        return claims(event, Qt.Key.Key_Space) or super().event(event)

    def nextCheckState(self) -> None:
        """The scene decides whether it is open. On a full board, the panel takes the last one's place."""
        panels = [name for name in self._store.scene.view.panels if name != _PANEL]
        shown = [name for name in panels if figure_for(name, self._store.solution)]
        if not self.isChecked():
            kept = panels if len(panels) < limits.PANELS else shown[: limits.PANELS - 1]
            panels = [*kept, _PANEL]
        elif not shown:
            panels = [name for name in View().panels if name != _PANEL]
        self._store.edit({"view.panels": tuple(panels)})

    def moves(self) -> list[Move]:
        """Those on show. There are none while the panel has them."""
        if self.isChecked():
            return []
        return self._line.moves(self._player.step, self._columns)

    @property
    def _left(self) -> float:
        return _MARGIN + max(text_width(_("Next step"), _SIZE), text_width(_("Last step"), _SIZE)) + 2 * _MARGIN

    @property
    def _room(self) -> float:
        """The width that the moves share."""
        count = self._store.solution.objective.parameters
        room = self.width() - self._left - _ARROW
        if room >= min(count, 2) * _MOVE + _LOSSES:
            room -= _LOSSES
        if room < count * _MOVE:
            room -= text_width(_others(count), _SIZE) + _MARGIN
        return room

    @property
    def _columns(self) -> int:
        count = self._store.solution.objective.parameters
        if count == 2 and self.width() - self._left - _ARROW >= 2 * _TIGHT_MOVE:
            return 2
        return min(max(int(self._room // _MOVE), 1), count)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        with QPainter(self) as painter:
            device = Device(painter)
            device.rule(QRectF(self.rect()), theme.paper)
            device.rule(QRectF(0, 0, self.width(), 1), theme.grid)
            is_bare = self.isChecked() or self._store.growing  # its numbers would be of the scene before
            caption = _("Worked step") if is_bare else self._line.caption(self._player.step)
            device.text(caption, _MARGIN, _BASELINE, theme.muted, _SIZE, bold=False)
            if not is_bare:
                self._paint_moves(device)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            middle = self.width() - _ARROW / 2, _HEIGHT / 2
            device.markers([middle], 4.5, "down" if self.isChecked() else "triangle", theme.muted)
            if self.hasFocus():
                device.rectangle(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), None, theme.ink, radius=3)

    def _paint_moves(self, device: Device) -> None:
        moves = self.moves()
        pitch = min(self._room / len(moves), 1.1 * _MOVE)
        right = 0.0
        painted = 0
        for move in moves:
            left = max(self._left + painted * pitch, right + _MARGIN)
            if painted and left + text_width(str(move), _SIZE) > self.width() - _ARROW - _MARGIN:
                break  # a number that is cut off would be a wrong one
            right = self._paint_move(device, move, left)
            painted += 1
        notes = [self._line.losses(self._player.step)]
        if more := self._store.solution.objective.parameters - painted:
            notes.insert(0, _others(more))
        left = max(self._left + painted * pitch, right + _MARGIN)
        for note in notes:
            width = text_width(note, _SIZE)
            if left + width <= self.width() - _ARROW:
                device.text(note, left, _BASELINE, self._theme.muted, _SIZE, bold=False)
            left += width + _MARGIN

    def _paint_move(self, device: Device, move: Move, left: float) -> float:
        """Returns where it ends."""
        working = (move.before, f"− {move.product}", "=") if move.product else ()
        for place, text in enumerate((f"{move.name} ←", *working)):
            device.text(text, left, _BASELINE, self._theme.ink, _SIZE, bold=False)
            left += self._held((move.name, place), text_width(text, _SIZE)) + _SPACE
        colour = self._theme.run(self._store.solution.scene.view.run)
        device.text(move.after, left, _BASELINE, colour, _SIZE, bold=True)
        return left + self._held((move.name, -1), text_width(move.after, _SIZE, bold=True))

    def _held(self, part: tuple[str, int], width: float) -> float:
        """The widest that a part of a parameter's move has been since play began."""
        self._widths[part] = max(width, self._widths.get(part, 0.0))
        return self._widths[part]


def _others(count: int) -> str:
    return _("and {count} more").format(count=count)
