"""The middle of the window: which parts stand round the board, and how large, for working, a lesson or a hall."""

from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import arrange, largest_scale
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.theme import TEXT, Theme
from gd_explorer.teaching.lectures.lecture import Part
from gd_explorer.ui.board.step_line import StepLine
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.controls import sidebar
from gd_explorer.ui.controls.descent_bar import DescentBar
from gd_explorer.ui.controls.readouts import BriefReadouts
from gd_explorer.ui.controls.status import StatusLine
from gd_explorer.ui.controls.transport import Transport
from gd_explorer.ui.lectures.fault_view import FaultView
from gd_explorer.ui.lectures.hall.console import Console
from gd_explorer.ui.lectures.hall.presenter import Presenter
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Button, hide_in_place, row_of
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.lectures.lecture_parts import LectureParts

# In logical pixels:
_SLIDE_HEIGHT = 568
_LEAST_PANEL = 270, 200
_CONSOLE_BUTTONS = 570  # what stands beside the timeline in a hall
_LEAST_BOARD = 420, 300
_WORDY = 720  # in which a verdict fits on two lines
_PANE = 344
_LEAST_PANE = 300


class _Timeline(Enum):
    """What the player plays."""

    NOTHING = auto()  # views of exact fits are the same at every step
    STEPS = auto()
    SCALING = auto()


def _timeline_of(solution: Solution) -> _Timeline:
    if solution.morphs:
        return _Timeline.SCALING
    kinds = [kind for panel in solution.scene.view.panels if (kind := figure_for(panel, solution))]
    return _Timeline.STEPS if not kinds or any(kind.moves for kind in kinds) else _Timeline.NOTHING


class WindowStage(QWidget):
    answered = Signal(int)  # a page's question
    welcome_dismissed = Signal()

    def __init__(
        self, workspace: Workspace, commands: Commands, presenter: Presenter, board: BoardView, theme: Theme
    ) -> None:
        super().__init__(autoFillBackground=True)
        self._workspace = workspace
        self._commands = commands
        self._presenter = presenter
        self._board = board
        self._theme = theme
        self.welcoming = False
        store = workspace.store
        player = workspace.player
        self.sidebar = sidebar.Sidebar(store, commands, theme)
        self._hint = self._welcome()
        self._bar = DescentBar(store, commands)
        self.step_line = StepLine(store, player, theme)
        self._transport = Transport(store, player, commands, theme)
        self.status = StatusLine(store, player, commands)
        self._brief_readouts = BriefReadouts(store, player)
        self._timeline = _Timeline.STEPS
        self._fault = FaultView(commands)
        self._lecture: LectureParts | None = None  # these two are made when first needed
        self._console: Console | None = None
        self._status_height = self.status.maximumHeight()
        self._text_size = 0
        self._side = QFrame(frameShape=QFrame.Shape.StyledPanel)
        self._side.setObjectName("side")
        self._side.setFixedWidth(sidebar.WIDTH)
        self._beside = QHBoxLayout(self)
        side = QVBoxLayout(self._side)
        self._under = under = QVBoxLayout()
        for layout in (self._beside, side, under):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        side.addWidget(self.sidebar, 1)
        side.addWidget(self._hint)
        self._beside.addWidget(self._side)
        self._beside.addLayout(under, 1)
        under.addWidget(self._bar)
        under.addWidget(self._fault, 1)
        for widget in (self.step_line, self._transport, self._brief_readouts, self.status):
            under.addWidget(widget)
        self._take_board()
        store.solved.connect(self._follow_scene)

    def dispose(self) -> None:
        self._workspace.store.solved.disconnect(self._follow_scene)
        if self._lecture:
            self._lecture.dispose()

    def _take_board(self) -> None:
        self._board.setMinimumSize(*_LEAST_BOARD)
        self._under.insertWidget(1, self._board, 1)

    def _welcome(self) -> QWidget:
        dismiss = Button("✕", _("Do not show this again"), self.welcome_dismissed.emit)
        dismiss.setObjectName("dismiss-welcome")
        dismiss.setProperty("quiet", True)
        text = plain_label(_("New here? Short lessons go from fitting a line to Adam."), wrap=True)
        hint = QFrame()
        hint.setObjectName("welcome")
        column = QVBoxLayout(hint)
        column.addWidget(text)
        column.addWidget(row_of(self._commands.button("gallery", _("See the lessons")), None, dismiss))
        return hint

    def arrange(self) -> None:
        workspace = self._workspace
        hall = self._presenter.active
        has_figure = workspace.lecture is None or workspace.lecture.page.has_figure
        fault = workspace.store.fault if has_figure else None
        reading = hall or (workspace.lecture is not None and not workspace.editing)
        ground = QPalette.ColorRole.Base if hall else QPalette.ColorRole.Window
        if ground != self.backgroundRole():  # setting it repaints every control
            self.setBackgroundRole(ground)
        has_controls = has_figure and not (workspace.asking or fault) and (workspace.all_controls or not reading)
        self._side.setVisible(has_controls)
        self._bar.setVisible(has_controls)
        self._hint.setVisible(self.welcoming and not (hall or workspace.lecture))
        self._fault.setVisible(fault is not None)
        if fault:
            self._fault.show_fault(fault)
        self._arrange_foot(hall)
        as_slide = workspace.lecture is not None and not fault and (hall or workspace.editing or not has_figure)
        had_focus = self._board.hasFocus()
        self._arrange_lecture(as_slide)
        if not as_slide:
            self._board.setVisible(not fault)
        if had_focus or not workspace.editing:  # the control that had the keyboard may be about to go
            self._centre.setFocus()
        self._arrange_console(hall)
        self._commands.refresh()
        self._scale()

    def _arrange_foot(self, hall: bool) -> None:
        workspace = self._workspace
        guide = workspace.guide
        self._timeline = _timeline_of(workspace.store.solution)
        has_steps = self._timeline is _Timeline.STEPS
        moves = self._timeline is not _Timeline.NOTHING
        stands_still = guide is not None and not guide.page.descends
        brief = hall or stands_still
        verdicts = self._shows("verdict") and has_steps
        self.status.set_voice(verdicts=verdicts, cures=not (guide or workspace.editing))
        self._transport.playing_parts.setVisible(moves)
        self._brief_readouts.set_use(brief, with_step=not stands_still)
        parts = {
            self._transport: self._shows("timeline") and not hall,
            self.step_line: self._shows("readouts") and has_steps and not brief,
            self._brief_readouts: self._shows("readouts") and moves and brief,
            self.status: True,
        }
        for widget, belongs in parts.items():
            hide_in_place(widget, belongs, hidden=workspace.asking)

    def _arrange_lecture(self, as_slide: bool) -> None:
        """A slide takes the board, and puts it where its figure goes."""
        if self._workspace.lecture and not self._lecture:
            self._lecture = self._lecture_parts()
        if not self._lecture:
            return
        if as_slide and not self._is_on_slide:
            self._under.removeWidget(self._board)
            self._board.setMinimumSize(0, 0)
            self._board.setParent(self._lecture.slide)
        elif self._is_on_slide and not as_slide:
            self._take_board()
        self._lecture.show_page(as_slide)

    def _lecture_parts(self) -> "LectureParts":
        from gd_explorer.ui.lectures.lecture_parts import LectureParts  # the first screen needs no slides

        parts = LectureParts(self._workspace, self._commands, self._presenter, self._board, self._theme, self)
        parts.answered.connect(self.answered)
        self._beside.insertWidget(0, parts.pane)
        self._under.insertWidget(self._under.indexOf(self._fault), parts.slide, 1)
        self._under.insertWidget(self._under.indexOf(self.step_line), parts.task)
        return parts

    @property
    def _is_on_slide(self) -> bool:
        return self._lecture is not None and self._board.parent() is self._lecture.slide

    @property
    def _centre(self) -> QWidget:
        """What stands in the middle, and has the keyboard."""
        if not self._fault.isHidden():
            return self._fault
        return self._lecture.slide if self._lecture and self._board.isHidden() else self._board

    def _arrange_console(self, hall: bool) -> None:
        if hall and not self._console:
            self._console = self._presenter.console = Console(self._workspace, self._commands, self._theme, self)
            self._console.installEventFilter(self)
        if self._console and hall:
            self._console.show_page(self.width(), self._shows("timeline"))
        elif self._console:
            self._console.hide()

    def _shows(self, part: Part) -> bool:
        workspace = self._workspace
        if workspace.store.fault or (workspace.lecture and not workspace.lecture.page.has_figure):
            return False
        return workspace.guide is None or workspace.guide.page.shows(part)

    def _follow_scene(self) -> None:
        if _timeline_of(self._workspace.store.solution) is not self._timeline:
            self._arrange_foot(self._presenter.active)
        if self._presenter.active:  # where the zoom depends on the number of panels
            self._scale()

    def _scale(self) -> None:
        console = self._console if self._presenter.active else None
        zoom = max(self.height() / _SLIDE_HEIGHT, 1.0) if console else 1.0
        side = sidebar.WIDTH if self._side.isVisibleTo(self) else 0
        pane = self._size_pane(side)
        across = self.width() - pane - side
        timeline = self.width() - _CONSOLE_BUTTONS if console else across
        for transport in self.findChildren(Transport):
            transport.fit_into(timeline)
        if console:  # its room is kept free, so that it covers no plot and moves none
            size = round((TEXT + 1) * min(zoom, self.width() / 900))
            self._set_text_size(size)
            foot = max(console.sizeHint().height(), round(3.1 * size))
            self.status.setFixedHeight(foot)
            console.setGeometry(0, self.height() - foot, self.width(), foot)
            console.raise_()
            if self._lecture:
                self._lecture.task.set_type_size(size)
            head = self._bar.sizeHint().height() if side else 0
            zoom = max(min(zoom, self._room(QRect(0, 0, across, self.height() - head - foot - 2 * size))), 1.0)
        else:
            self._set_text_size(0)
            foot = 0
            is_narrow = pane and side and across < _WORDY
            self.status.setFixedHeight(2 * self._status_height if is_narrow else self._status_height)
        self.sidebar.setContentsMargins(0, 0, 0, foot)
        self._brief_readouts.refresh()
        if not self._is_on_slide and (self._board.theme, self._board.zoom) != (self._theme, zoom):
            self._board.set_look(self._theme, zoom)

    def _size_pane(self, side: int) -> int:
        """Give the pane its width and the size of its type, and return the width."""
        if not self._lecture or self._lecture.pane.isHidden():
            return 0
        wanted = min(max(self.width() * 0.24, _PANE), 1.25 * _PANE)
        width = max(min(round(wanted), self.width() - side - _LEAST_BOARD[0]), _LEAST_PANE)
        self._lecture.pane.set_size(width, max((width / _PANE) ** 0.7, 1.0))
        return width

    def _set_text_size(self, size: int) -> None:
        """The size in pixels of the type under the board, or 0 for the usual."""
        if size != self._text_size:
            self._text_size = size
            for widget in (self.status, self._brief_readouts, self._fault):
                widget.setStyleSheet(f"font-size: {size}px" if size else "")

    def _room(self, board: QRect) -> float:
        """The largest zoom that squeezes no panel."""
        solution = self._workspace.store.solution
        count = sum(figure_for(panel, solution) is not None for panel in solution.scene.view.panels)
        return largest_scale(arrange(max(count, 1), board), _LEAST_PANEL)

    def minimumSizeHint(self) -> QSize:
        """Better crowded on a small projector than partly off it."""
        return super().minimumSizeHint().boundedTo(self.screen().availableSize())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # the console floats, outside any layout
            self._scale()
        return False
