"""The speaker's own screen: the notes, the next stop, a clock, and every page to jump to."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTime, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QListWidget, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.page_words import page_slide
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.frames import Frame
from gd_explorer.files import sources
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.following import following
from gd_explorer.teaching.lectures.lecture import Lecture, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import blocks_of, line
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.lectures.page_list import show_pages
from gd_explorer.ui.lectures.still_slide import StillSlide
from gd_explorer.ui.state.tour import Stop, Tour
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import BareScrollArea, Button, describe, row_of
from gd_explorer.ui.widgets.prose_view import ProseView
from gd_explorer.ui.widgets.style import plain_label

_REST = 150  # milliseconds without a change before the next stop is drawn, so that the hall's screen comes first
_NOTES_ZOOM = 1.5


class SpeakerView(QWidget):
    closed = Signal()

    def __init__(
        self, workspace: Workspace, words: LiveWords, tour: Tour, commands: Commands, theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setObjectName("speaker")
        self.setWindowTitle(_("Speaker's view"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.resize(1000, 600)
        self._workspace = workspace
        self._words = words
        self._tour = tour
        self._commands = commands
        self._numbers = LectureNumbers(Lecture(), sources.solve)  # its own, as the next stop has its own thread
        self._drawn: Stop | None = None
        self._place = _large_label("speaker-place")
        self._clock = _large_label("clock")
        self._notes = ProseView("speaker-notes", [], theme, framed=True)
        self._notes.set_zoom(_NOTES_ZOOM)
        self._coming = plain_label(role="section")
        self._coming.setObjectName("coming")
        self._next = StillSlide(theme)
        self._next.setObjectName("next-stop")
        self._pages = QListWidget()
        self._pages.setObjectName("speaker-pages")
        self._pages.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        describe(self._pages, _("Pages"), _("Go to any page"))
        workspace.turned.connect(self._show_place)
        self._pages.clicked.connect(lambda index: tour.jump(index.row()))
        self._lay_out()
        self.setFocus()

        self._second = QTimer(self, interval=500)
        self._second.timeout.connect(self._show_clock)
        self._second.start()
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._rest.timeout.connect(self._show_next)
        for signal in (words.changed, workspace.turned, workspace.player.moved, workspace.store.solved):
            signal.connect(self._refresh)
        self._refresh()
        self._show_place()
        self._show_clock()

    def _lay_out(self) -> None:
        button = partial(self._commands.button, hides=False)
        restart = Button(_("Restart"), _("Count the time from now"), self._restart_clock)
        restart.setObjectName("restart-clock")
        notes = BareScrollArea()
        notes.setWidget(self._notes)
        onward = button("next", _("Next"))
        onward.setProperty("primary", True)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(24)
        grid.addWidget(row_of(self._place, None, self._clock, restart), 0, 0, 1, 2)
        grid.addWidget(notes, 1, 0, 3, 1)
        grid.addWidget(self._coming, 1, 1)
        grid.addWidget(self._next, 2, 1)
        grid.addWidget(self._pages, 3, 1)
        tools = button("blank"), button("swap-screens"), button("leave-presenting", _("Leave"))
        grid.addWidget(row_of(*tools, None, button("previous", _("Back")), onward), 4, 0, 1, 2)
        grid.setColumnStretch(0, 6)
        grid.setColumnStretch(1, 5)
        grid.setRowStretch(2, 3)
        grid.setRowStretch(3, 2)

    def _refresh(self) -> None:
        lecture = self._workspace.lecture
        if not lecture:
            return
        page = self._words.reading.page
        asking = lecture.asking and page.prediction is not None
        slide = page_slide(page, lecture.content.layout, asking=asking, ended=self._words.has_ended, live=True)
        notes = [line(in_language(page.title), "title"), *slide.notes]
        if page.task and in_language(page.task.hint) and not asking:
            notes += [line(_("Hint"), "label"), *blocks_of(page.task.hint)]
        if notes != self._notes.blocks:
            self._notes.set_blocks(notes)
        self._rest.start()

    def _show_place(self) -> None:
        if lecture := self._workspace.lecture:
            place = _("Page {number} of {count}")
            self._place.setText(place.format(number=lecture.index + 1, count=len(lecture.content.pages)))
            show_pages(self._pages, lecture)

    def _show_next(self) -> None:
        stop = self._tour.next_stop()
        if stop == self._drawn and stop is not None:
            return
        self._drawn = stop
        if stop is None:
            self._coming.setText(_("Next"))
            self._next.say(_("This is the last page."))
            return
        self._coming.setText(_name_of(stop, self._workspace))
        self._next.work_out(partial(_slide_at, stop, self._numbers))

    def _restart_clock(self) -> None:
        self._tour.clock.restart()
        self._show_clock()

    def _show_clock(self) -> None:
        minutes, seconds = divmod(self._tour.clock.elapsed() // 1000, 60)
        clock = _("{minutes}:{seconds:02} so far · {time}")
        self._clock.setText(clock.format(minutes=minutes, seconds=seconds, time=QTime.currentTime().toString("HH:mm")))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A clicker works whichever of the two windows has the keyboard."""
        self._commands.run_for_key(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._rest.stop()
        self._next.stop()
        self.closed.emit()


def _large_label(name: str) -> QLabel:
    label = plain_label()
    label.setObjectName(name)
    label.setStyleSheet("font-size: 24px")
    return label


def _name_of(stop: Stop, workspace: Workspace) -> str:
    if workspace.asking:
        return _("Next: the answer")
    if stop.place:
        step = stop.lecture.pages[stop.index].stops(workspace.store.solution)[stop.place]
        return _("Next: step {step:,}").format(step=step)
    if workspace.lecture and stop.lecture is not workspace.lecture.content:
        return _("Next: {title}").format(title=in_language(stop.lecture.title))
    return _("Next: page {number}").format(number=stop.index + 1)


def _slide_at(stop: Stop, numbers: LectureNumbers, progress: Progress) -> Slide:
    numbers.lecture = stop.lecture
    page = stop.lecture.pages[stop.index]
    shown = numbers.solution(page.scene_while_asking if stop.asking else stop.figure, progress=progress)
    stops = page.stops(shown)
    step = stops[min(stop.place, len(stops) - 1)]
    filled = numbers.filled(page, progress) if stop.asking else following(page, shown, numbers, progress)
    slide = page_slide(filled, stop.lecture.layout, asking=stop.asking, ended=step >= stops[-1], live=True)
    return replace(slide, frame=Frame(shown, step)) if page.has_figure else slide
