"""A lecture as `gd.load_lecture` gives it: words in the current language, with their numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Lecture, Page, Prediction, Task, in_language, on_page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, Solve, formulas_of
from gd_explorer.teaching.lectures.tasks import outcome


class FilledPage:
    """One page. It is solved when its words are first asked for, so a page that fails spoils no other."""

    def __init__(self, number: int, numbers: LectureNumbers, check: Callable[[Scene], Scene]) -> None:
        self.number = number  # from 1
        self._page = numbers.lecture.page(number)
        self._numbers = numbers
        self._check = check

    def __repr__(self) -> str:
        return f"<page {self.number}>"

    @property
    def scene(self) -> Scene:
        """The scene at the page's last stop."""
        return self._page.still

    @property
    def title(self) -> str:
        return in_language(self._filled.title)

    @property
    def text(self) -> str:
        return in_language(self._filled.text)

    @property
    def ending(self) -> str:
        return in_language(self._filled.ending)

    @property
    def line(self) -> str:
        return in_language(self._filled.line)

    @property
    def ending_line(self) -> str:
        return in_language(self._filled.ending_line)

    @property
    def notes(self) -> str:
        return in_language(self._filled.notes)

    @property
    def formulas(self) -> tuple[str, ...]:
        return formulas_of(self._page)

    @property
    def prediction(self) -> Prediction | None:
        return self._filled.prediction

    @property
    def task(self) -> Task | None:
        return self._filled.task

    def is_done(self, scene: Scene) -> bool:
        """Whether a scene does the page's task, and changes nothing that the task does not allow."""
        with on_page(self.number):
            if self._page.task is None:
                raise InputError(_("This page has no task."), key="task")
            solution = self._numbers.solution(self._check(scene))
            return outcome(self._page, solution, self._numbers).done

    @cached_property
    def _filled(self) -> Page:
        with on_page(self.number):
            return self._numbers.filled(self._page)


@dataclass(frozen=True)
class FilledLecture:
    """A lesson or a lecture, as `load_lecture` gives it."""

    title: str
    summary: str
    pages: tuple[FilledPage, ...]


def filled_lecture(lecture: Lecture, solve: Solve, check: Callable[[Scene], Scene]) -> FilledLecture:
    """`check` is given each scene that a caller brings, before it is solved."""
    numbers = LectureNumbers(lecture, solve)
    pages = tuple(FilledPage(number, numbers, check) for number in range(1, len(lecture.pages) + 1))
    return FilledLecture(in_language(lecture.title), in_language(lecture.summary), pages)
