"""Taking pages from any lesson, or from another lecture's file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.decks.storyboard import page_slides
from gd_explorer.files import lectures, sources
from gd_explorer.teaching.lectures.edits import standing_alone
from gd_explorer.teaching.lectures.lecture import Lecture, Page, SlideStyle, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.ui.lectures.page_list import page_names
from gd_explorer.ui.lectures.still_slide import StillSlide
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets import prompts
from gd_explorer.ui.widgets.fields import Button, make_default, row_of
from gd_explorer.ui.widgets.style import current_theme, plain_label

_Offer = tuple[LectureNumbers, int]  # a lecture, and the index of one of its pages


class PageLender(QDialog):
    def __init__(self, parent: QWidget, notation: str, style: SlideStyle, then: Callable[[list[Page]], object]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Take pages from a lesson"))
        self.resize(960, 480)
        self._style = style
        self._then = then
        self._offers: list[tuple[QTreeWidgetItem, _Offer]] = []
        self._worker = Worker(self)
        self._tree = QTreeWidget()
        self._tree.setObjectName("lent-pages")
        self._tree.setHeaderHidden(True)
        self._tree.setAccessibleName(_("Pages"))
        self._preview = StillSlide(current_theme())
        self._preview.say(_("Tick the pages that you want. They become your own copies."))
        self._take = Button(_("Add the pages"), _("Put the ticked pages after the current one"), self._lend)
        make_default(self._take)
        self._take.setEnabled(False)
        self._problem = plain_label(role="alarm", wrap=True)
        for number, name in enumerate(lectures.lesson_paths(), 1):
            lesson = lectures.lesson(name, notation)
            self._add(lesson, f"{number}. {in_language(lesson.title)}")
        self._tree.currentItemChanged.connect(self._show)
        self._tree.itemChanged.connect(lambda: self._take.setEnabled(bool(self._ticked())))

        beside = QHBoxLayout()
        beside.addWidget(self._tree, 2)
        beside.addWidget(self._preview, 3)
        other = Button(_("Another lecture…"), _("List the pages of a lecture's file too"), self._choose_file)
        column = QVBoxLayout(self)
        column.addLayout(beside, 1)
        column.addWidget(self._problem)
        column.addWidget(row_of(other, None, Button(_("Cancel"), _("Cancel"), self.reject), self._take))
        self.finished.connect(self._preview.stop)
        self.finished.connect(self._worker.stop)

    def _add(self, lecture: Lecture, title: str) -> QTreeWidgetItem:
        numbers = LectureNumbers(lecture, sources.solve)
        group = QTreeWidgetItem(self._tree, [title])
        group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        for index, name in enumerate(page_names(lecture)):
            item = QTreeWidgetItem(group, [name])
            item.setCheckState(0, Qt.CheckState.Unchecked)
            self._offers.append((item, (numbers, index)))
        return group

    def _choose_file(self) -> None:
        prompts.choose_file(self, _("Open"), [prompts.files_of_kind(_("Lectures"), ".toml")], self._add_file)

    def _add_file(self, path: Path) -> None:
        try:
            found, _version = sources.open_document(path)
        except InputError as error:
            self._problem.setText(str(error))
            return
        group = self._add(found if isinstance(found, Lecture) else Lecture(pages=(Page(scene=found),)), path.name)
        self._problem.clear()
        group.setExpanded(True)
        self._tree.setCurrentItem(group)

    def _ticked(self) -> list[_Offer]:
        return [offer for item, offer in self._offers if item.checkState(0) == Qt.CheckState.Checked]

    def _show(self, current: QTreeWidgetItem) -> None:
        numbers, index = next(offer for item, offer in self._offers if current in (item, item.parent()))

        def last_slide(progress: Progress) -> Slide:
            page = numbers.lecture.pages[index]
            numbers.filled(page, progress)  # the slow part, which can be cancelled only here
            return page_slides(page, index + 1, numbers, "", self._style)[-1]

        self._preview.work_out(last_slide)

    def _lend(self) -> None:
        ticked = self._ticked()
        self._preview.stop()  # it shares their numbers

        def pages(progress: Progress) -> list[Page]:
            return [standing_alone(numbers.lecture.pages[index], numbers, progress) for numbers, index in ticked]

        def hand_over(taken: list[Page]) -> None:
            self.accept()
            self._then(taken)

        self._worker.submit(pages, hand_over, lambda error: self._problem.setText(str(error)))
