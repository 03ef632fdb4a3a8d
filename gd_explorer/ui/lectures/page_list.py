"""A lecture's pages by name, for lists and menus."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget

from gd_explorer.base.i18n import _
from gd_explorer.base.inline_maths import math_pieces
from gd_explorer.exporting.formats.latex import NeedsDrawing
from gd_explorer.exporting.formats.maths_runs import runs_of
from gd_explorer.teaching.lectures.lecture import Lecture, in_language
from gd_explorer.teaching.lectures.letters import words_with_letters
from gd_explorer.ui.state.lecture_document import LectureDocument

_LONGEST = 70  # letters


def page_names(lecture: Lecture) -> list[str]:
    """Each page's number and title. One with no title goes by its first words."""
    names = []
    for number, page in enumerate(lecture.pages, 1):
        words = in_language(page.title) or in_language(page.line) or in_language(page.text) or _("Untitled")
        words = " ".join(_plain(words_with_letters(words, page.scene.view.symbols)).split())
        names.append(f"{number}. {words if len(words) <= _LONGEST else words[:_LONGEST] + '…'}")
    return names


def _plain(words: str) -> str:
    """The words with their maths as letters, where it stands on one level."""
    pieces = list(math_pieces(words))
    for index in range(1, len(pieces), 2):
        with suppress(NeedsDrawing):
            runs = runs_of(pieces[index])
            if not any(run.level for run in runs):
                pieces[index] = "".join(run.text for run in runs)
    return "".join(pieces)


def show_pages(view: QListWidget, lecture: LectureDocument) -> None:
    """Bring a list up to date without a signal. Its items stay, as one may be under the pointer."""
    names = page_names(lecture.content)
    with QSignalBlocker(view):
        while view.count() > len(names):
            view.takeItem(view.count() - 1)
        view.addItems(names[view.count() :])
        for index, name in enumerate(names):
            view.item(index).setText(name)
        view.setCurrentRow(lecture.index)
