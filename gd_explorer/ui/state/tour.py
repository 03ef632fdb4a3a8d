"""Going through a lecture as a clicker does: stop by stop, page by page, and on through the course."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QElapsedTimer, QObject

from gd_explorer.base.i18n import _
from gd_explorer.files import lectures
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.state.glide import Glide
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.workspace import Workspace


@dataclass(frozen=True)
class Stop:
    """A place that a clicker comes to."""

    lecture: Lecture
    index: int  # of the page
    figure: Scene
    place: int = 0  # among the page's stops. A page with fewer rests at its last.
    asking: bool = False

    @classmethod
    def entering(cls, lecture: Lecture, index: int, trial: Scene | None = None) -> "Stop":
        page = lecture.pages[index]
        return cls(lecture, index, trial or page.scene, asking=page.prediction is not None and trial is None)


class Tour(QObject):
    """A `way` is 1 for on, and -1 for back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._player = workspace.player
        self.glide = Glide(workspace.player, self)
        self.clock = QElapsedTimer()  # of the talk
        workspace.store.step_wanted.connect(self.glide.stop)
        workspace.store.solved.connect(self._stop_if_elsewhere)
        self._gliding_in: LectureDocument | None = None

    def _stop_if_elsewhere(self) -> None:
        if self._workspace.lecture is not self._gliding_in:
            self.glide.stop()

    def walk(self, way: int) -> None:
        lecture = self._workspace.lecture
        if not lecture:
            self._player.move(way)
        elif lecture.store.is_opening:  # its stops are not known yet
            self._workspace.store.when_solved(partial(self.walk, way))
        elif lecture.store.fault:
            self.turn(way)
        elif lecture.asking and way > 0:
            self.reveal()
        elif self.glide.running and way > 0:
            self.glide.finish()
        elif stops := self._stops_beyond(lecture, way):
            self._glide_to(stops[0] if way > 0 else stops[-1])
        else:
            self.turn(way)

    def next_stop(self) -> Stop | None:
        """Where `walk(1)` leads, if anywhere."""
        lecture = self._workspace.lecture
        if not lecture:
            return None
        here = partial(Stop, lecture.content, lecture.index, lecture.draft.figure)
        if lecture.asking:
            return here(place=1)
        if not (lecture.store.is_opening or lecture.store.fault) and (stops := self._stops_beyond(lecture, 1)):
            return here(place=lecture.page.stops(lecture.store.solution).index(stops[0]))
        onward = lecture.index + 1
        if onward < len(lecture.content.pages):
            return Stop.entering(lecture.content, onward, lecture.draft.trials.get(onward))
        name = _lesson_beside(lecture.lesson, 1)
        return Stop.entering(lectures.lesson(name, self._workspace.notation), 0) if name else None

    def jump(self, index: int) -> None:
        """Go to the beginning of any page."""
        if self._workspace.lecture:
            self.glide.stop()
            self._workspace.lecture.turn_to(index)

    def _stops_beyond(self, lecture: LectureDocument, way: int) -> list[int]:
        if lecture.asking or not lecture.page.has_figure:
            return []
        return [stop for stop in lecture.page.stops(lecture.store.solution) if way * (stop - self._player.step) > 0]

    def _glide_to(self, step: int) -> None:
        self._gliding_in = self._workspace.lecture
        self.glide.to(step)

    def turn(self, way: int) -> None:
        """Go to the next page or the one before, whatever stops are left on this one."""
        self._workspace.current.store.when_edited(partial(self._turn, way))

    def _turn(self, way: int) -> None:
        workspace = self._workspace
        lecture = workspace.lecture
        if not lecture:
            return
        self.glide.stop()
        leaves_work = lecture.index in lecture.unsaved_trials
        if 0 <= lecture.index + way < len(lecture.content.pages):
            lecture.turn_to(lecture.index + way, at_end=way < 0)
        elif name := _lesson_beside(lecture.lesson, way):
            workspace.pass_to_lesson(name, at_end=way < 0)
        else:
            workspace.notify(_("This is the last page.") if way > 0 else _("This is the first page."))
            return
        if leaves_work:
            news = _("Your changes stay on the page that you left, but are not saved.")
            workspace.store.when_solved(partial(workspace.notify, news))

    def reveal(self, answer: int | None = None) -> None:
        """Close the page's question, and play on to the next stop."""
        lecture = self._workspace.lecture
        if not lecture:
            return

        def play_on() -> None:
            if lecture is self._workspace.lecture:
                first, *later = lecture.page.stops(lecture.store.solution)
                self._player.go_to(first)
                self._glide_to(later[0] if later else first)

        lecture.store.when_edited(partial(lecture.reveal, answer, play_on))


def _lesson_beside(name: str, way: int) -> str | None:
    names = list(lectures.lesson_paths())
    if name not in names:
        return None
    place = names.index(name) + way
    return names[place] if 0 <= place < len(names) else None
