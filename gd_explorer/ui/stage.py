"""The middle of the window: which parts stand round the board, and how large, for working, a lesson or a hall."""

from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRect, QSize
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.figures.board import arrange, largest_scale
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.theme import TEXT
from gd_explorer.teaching.lectures.lecture import Part
from gd_explorer.ui.controls import sidebar
from gd_explorer.ui.controls.console import Console, veil
from gd_explorer.ui.controls.form import row_of
from gd_explorer.ui.controls.status import readouts
from gd_explorer.ui.lectures.lesson_pane import LessonPane
from gd_explorer.ui.widgets.fields import Button
from gd_explorer.ui.widgets.style import plain_label

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_SLIDE_HEIGHT = 568  # logical pixels
_LEAST_PANEL = 270, 200
_ROOMY = 560  # pixels that the timeline needs for all its buttons
_WORDY = 720  # pixels in which a verdict fits on two lines
_PANE, _LEAST_PANE = 344, 300  # logical pixels


class Stage(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window, self._lectern, self._presenter = window, window.lectern, window.presenter
        self._numbers = plain_label()  # the readouts, for a hall or for a line that takes no step
        self._numbers.setObjectName("hall-numbers")
        self._numbers.setContentsMargins(12, 2, 0, 0)
        self._numbers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._status_height, self._text_size = window.status.maximumHeight(), 0
        self._numbers.installEventFilter(self)
        self._hint = self._welcome()
        self._beside, under = QHBoxLayout(self), QVBoxLayout()
        for layout in (self._beside, under):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        self._beside.addWidget(window.sidebar)
        self._beside.addLayout(under, 1)
        for widget in (self._hint, window.board_view, window.transport, window.readouts, self._numbers, window.status):
            under.addWidget(widget, widget is window.board_view)
        self._lectern.turned.connect(self.arrange)
        window.store.solved.connect(self._follow_scene)
        window.player.moved.connect(self._show_numbers)

    def dispose(self) -> None:
        self._lectern.turned.disconnect(self.arrange)
        self._window.store.solved.disconnect(self._follow_scene)

    def _welcome(self) -> QWidget:
        dismiss = Button("✕", _("Do not show this again"), self._window.dismiss_welcome)
        dismiss.setObjectName("dismiss-welcome")
        text = plain_label(_("New here? Short lessons go from fitting a line to Adam."))
        hint = row_of(text, self._window.commands.button("gallery", _("See the lessons")), None, dismiss)
        hint.setContentsMargins(12, 3, 8, 3)
        return hint

    @cached_property
    def pane(self) -> LessonPane:
        self._beside.insertWidget(0, pane := LessonPane(self._window))
        return pane

    @cached_property
    def console(self) -> Console:
        console = Console(self._window, self)
        console.installEventFilter(self)
        return console

    def arrange(self) -> None:
        window, lectern, hall = self._window, self._lectern, self._presenter.active
        reading = hall or (lectern.book is not None and not lectern.editing)
        self.setBackgroundRole(QPalette.ColorRole.Base if hall else QPalette.ColorRole.Window)
        window.menuBar().setVisible(not hall)
        window.sidebar.setVisible(not lectern.asking and (lectern.all_controls or not reading))
        self._hint.setVisible(window.welcoming and not (hall or lectern.book))
        window.status.set_voice(verdicts=self.shows("verdict"), cures=not (lectern.is_guided or lectern.editing))
        brief = hall or self._stands_still
        parts = {
            window.transport: self.shows("timeline") and not hall,
            window.readouts: self.shows("readouts") and not brief,
            self._numbers: self.shows("readouts") and brief,
            window.status: True,
        }
        for widget, belongs in parts.items():
            veil(widget, belongs, lectern.asking)
        if lectern.book or "pane" in vars(self):
            self.pane.show_page()
            self.pane.setVisible(self._has_pane)
        if hall:
            self.console.show_page(self.width(), self.shows("timeline"))
        elif "console" in vars(self):
            self.console.hide()
        window.commands.refresh()
        self._scale()

    def shows(self, part: Part) -> bool:
        return not self._lectern.is_guided or self._lectern.page.shows(part)

    @property
    def _stands_still(self) -> bool:
        return self._lectern.is_guided and not self._lectern.page.descends

    @property
    def _has_pane(self) -> bool:
        """In a hall, a page with nothing to read leaves the screen to the plots."""
        if not self._lectern.book:
            return False
        page = self._lectern.page
        return not self._presenter.active or any((page.title, page.text, page.formulas, page.prediction, page.task))

    def _follow_scene(self) -> None:
        if self._presenter.active:  # where the zoom depends on the number of panels
            self._scale()
        self._show_numbers()

    def _scale(self) -> None:
        window, hall = self._window, self._presenter.active
        zoom, width = max(self.height() / _SLIDE_HEIGHT, 1.0) if hall else 1.0, 0
        side = sidebar.WIDTH * window.sidebar.isVisibleTo(self)
        if self._has_pane:
            width = round(self.width() * 0.33) if hall else round(min(max(self.width() * 0.24, _PANE), 1.25 * _PANE))
            width = max(min(width, self.width() - side - window.board_view.minimumWidth()), _LEAST_PANE)
            self.pane.set_size(width, max(min(1.25 * zoom, width / 260) if hall else (width / _PANE) ** 0.7, 1.0))
        for name in ("views", "export"):  # the menus have them too
            for button in self.findChildren(Button, name):
                button.setVisible(self.width() - (_ROOMY if hall else width + side) >= _ROOMY)
        size = round((TEXT + 1) * min(zoom, self.width() / 900)) if hall else 0
        if size != self._text_size:
            self._text_size = size
            for widget in (window.status, self._numbers):
                widget.setStyleSheet(f"font-size: {size}px" if hall else "")
        across = self.width() - width - side
        foot = max(self.console.sizeHint().height(), round(3.1 * size)) if hall else 0
        if hall:  # the console's room is kept free, so that it covers no plot and moves none
            window.status.setFixedHeight(foot)
            self.console.setGeometry(0, self.height() - foot, self.width(), foot)
            self.console.raise_()
            zoom = max(min(zoom, self._room(QRect(0, 0, across, self.height() - foot - 2 * size))), 1.0)
        else:
            window.status.setFixedHeight(self._status_height * (2 if width and side and across < _WORDY else 1))
        window.sidebar.setContentsMargins(0, 0, 0, foot)
        if self._has_pane:
            self.pane.setContentsMargins(0, 0, 0, foot)
        self._show_numbers()
        if (window.board_view.theme, window.board_view.zoom) != (window.theme, zoom):
            window.board_view.set_look(window.theme, zoom)

    def _room(self, board: QRect) -> float:
        """The largest zoom that squeezes no panel."""
        solution = self._window.store.solution
        count = sum(figure_for(panel, solution) is not None for panel in solution.scene.view.panels)
        cells = arrange(max(count, 1), board)
        return largest_scale(cells, _LEAST_PANEL)

    def _show_numbers(self) -> None:
        if self._presenter.active or self._stands_still:
            found = readouts(self._window.store.solution, self._window.player.step)[:4][self._stands_still :]
            texts = accumulate((f"{name} {value}     " for name, value, widest in found if widest), initial="")
            room, metrics = self._numbers.contentsRect().width(), self._numbers.fontMetrics()
            self._numbers.setText([text for text in texts if metrics.horizontalAdvance(text) <= max(room, 0)][-1])

    def minimumSizeHint(self) -> QSize:
        """Better crowded on a small projector than partly off it."""
        return super().minimumSizeHint().boundedTo(self.screen().availableSize())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._numbers:
            if event.type() == QEvent.Type.Resize:
                self._show_numbers()
        elif event.type() == QEvent.Type.LayoutRequest:  # the console floats, outside any layout
            self._scale()
        return False
