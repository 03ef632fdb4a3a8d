"""All that the stage shows of a lecture, made when the first one opens."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.lectures.hall.presenter import Presenter
from gd_explorer.ui.lectures.hall.slide_view import SlideView
from gd_explorer.ui.lectures.hall.speaker_view import SpeakerView
from gd_explorer.ui.lectures.hall.task_strip import TaskStrip
from gd_explorer.ui.lectures.lesson_pane import LessonPane
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import hide_in_place


class LectureParts(QObject):
    answered = Signal(int)  # a page's question

    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        presenter: Presenter,
        board: BoardView,
        theme: Theme,
        stage: QWidget,
    ) -> None:
        super().__init__(stage)
        self._workspace = workspace
        self._commands = commands
        self._presenter = presenter
        self._theme = theme
        self._stage = stage
        self._words = LiveWords(workspace, self)
        self.pane = LessonPane(workspace, self._words, commands, theme)
        self.slide = SlideView(workspace, self._words, board, theme)
        self.task = TaskStrip(self._words, theme)
        self.pane.answered.connect(self.answered)
        self.slide.answered.connect(self.answered)
        presenter.speaker_moved.connect(self._place_speaker)

    def dispose(self) -> None:
        self._words.worker.stop()
        self.slide.set_use(in_use=False, in_hall=False)
        self._close_speaker()

    def show_page(self, as_slide: bool) -> None:
        lecture = self._workspace.lecture
        hall = self._presenter.active
        # These two hold parts of the page before, which must not be given the new one's words.
        self.slide.set_use(in_use=False, in_hall=hall)
        self.pane.retire(keeps_editor=self._workspace.editing and not hall)
        self._words.refresh()
        has_pane = lecture is not None and not hall
        if has_pane:
            self.pane.show_page()
        self.pane.setVisible(has_pane)
        self.slide.setVisible(as_slide)
        self.slide.set_use(as_slide, hall)
        has_task = hall and lecture is not None and lecture.page.task is not None
        hide_in_place(self.task, belongs=has_task, hidden=self._workspace.asking)
        self.task.show_page()
        if self._wants_speaker != (self._presenter.speaker is not None):
            self._place_speaker()

    @property
    def _wants_speaker(self) -> bool:
        return self._presenter.wants_speaker and self._workspace.lecture is not None

    def _place_speaker(self) -> None:
        presenter = self._presenter
        self._close_speaker()
        if not self._wants_speaker:
            return
        view = SpeakerView(self._workspace, self._words, presenter.tour, self._commands, self._theme, self._stage)
        view.closed.connect(self._forget_speaker)
        presenter.speaker = view
        if desk := presenter.desk:
            view.setScreen(desk)
            view.setGeometry(desk.availableGeometry().adjusted(20, 40, -20, -20))
        view.show()
        self._commands.refresh()

    def _close_speaker(self) -> None:
        if speaker := self._presenter.speaker:
            self._presenter.speaker = None
            speaker.close()

    def _forget_speaker(self) -> None:
        if self._presenter.speaker:  # the user closed it
            self._presenter.speaker = None
            self._presenter.wants_speaker = False
