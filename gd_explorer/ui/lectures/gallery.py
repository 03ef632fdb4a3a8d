"""The lessons, each with a picture that the app draws from the lesson itself."""

from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _, language
from gd_explorer.base.progress import Progress, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study, results_of, studies_needed_by
from gd_explorer.files import lectures, sources
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import TITLE, Theme, font
from gd_explorer.teaching.lectures.lecture import Lecture, in_language
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.fields import BareScrollArea, describe, row_of
from gd_explorer.ui.widgets.style import accent, plain_label

_WIDTH = 272  # of a card, in logical pixels
_HEIGHT = 232
_PICTURE = 132  # its height
_GAP = 12
_PADDING = 10
_SCALE = 0.45
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}

Prepared = tuple[Solution, dict[Study, Any]]

_thumbnails: dict[tuple[str, Theme, str, str], QImage] = {}


def read_lessons(notation: str, progress: Progress) -> None:
    """Read them all, on any thread, so that a gallery opens at once."""
    for name in watched(list(lectures.lesson_paths()), progress):
        lectures.lesson(name, notation)


def _prepared(lesson: Lecture, progress: Progress) -> Prepared:
    """All the arithmetic of a thumbnail, which may be done on any thread."""
    solution = sources.solve(lesson.page().still, None, progress)
    figures = dict(list(figures_of(solution).items())[:2])
    studies = results_of(studies_needed_by(figures.values()), progress)
    return solution.with_view(panels=tuple(figures)), studies


def _thumbnail(solution: Solution, studies: dict[Study, Any], theme: Theme) -> QImage:
    image = QImage(2 * (_WIDTH - 8), 2 * _PICTURE, QImage.Format.Format_RGB32)  # sharp on a dense screen too
    image.fill(QColor(theme.paper))
    with QPainter(image) as painter:
        board = Board(solution, image.rect(), theme, 2 * _SCALE, studies=studies.get)
        board.follow(solution.saved_step)
        board.paint(painter, solution.saved_step)
    return image


class GalleryCard(QAbstractButton):
    steered = Signal(int, int)  # by an arrow key: across and down

    def __init__(self, number: int, name: str, theme: Theme, notation: str) -> None:
        super().__init__()
        self.lesson = lectures.lesson(name, notation)
        self.key = name, theme, language(), notation
        self._theme = theme
        self._title = f"{number}. {in_language(self.lesson.title)}"
        self.setObjectName(f"lesson-{name}")
        describe(self, self._title, in_language(self.lesson.summary))
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def thumbnail(self) -> QImage | None:
        return _thumbnails.get(self.key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() in _ARROWS:
            self.steered.emit(*_ARROWS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(self._edge())
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
            if self.thumbnail:
                painter.drawImage(QRect(4, 4, _WIDTH - 8, _PICTURE), self.thumbnail)
            painter.setPen(theme.ink)
            y = _write(painter, self._title, _PICTURE + 8, TITLE - 1, most_rows=2, bold=True) + 3
            painter.setPen(theme.muted)
            _write(painter, in_language(self.lesson.summary), y, 12, most_rows=(_HEIGHT - 6 - y) // LINE, bold=False)

    def _edge(self) -> QPen:
        theme = self._theme
        if self.hasFocus():
            return QPen(QColor(accent(theme)), 2)
        return QPen(QColor(theme.muted if self.underMouse() else theme.faint(theme.rule, 0.7)), 1)


def _write(painter: QPainter, text: str, y: int, size: int, most_rows: int, bold: bool) -> int:
    """Write rows of text below `y`, and return the baseline of the last."""
    room = _WIDTH - 2 * _PADDING
    rows = list(wrapped(text, room, size, bold))
    if len(rows) > most_rows:
        rows[most_rows - 1 :] = [" ".join(rows[most_rows - 1 :])]
    painter.setFont(font(size, bold))
    for row in rows:
        y += LINE
        painter.drawText(_PADDING, y, elided(row, room, size, bold))
    return y


class Gallery(QDialog):
    chosen = Signal(str)  # a lesson's name

    def __init__(self, parent: QWidget, theme: Theme, notation: str) -> None:
        super().__init__(parent)
        self._theme = theme
        self._worker = Worker(self)
        self._across = 0
        self.setWindowTitle(_("Lessons"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = lectures.lesson_paths()
        self.cards = [GalleryCard(number, name, theme, notation) for number, name in enumerate(names, 1)]
        content = QWidget()
        column = QVBoxLayout(content)
        self._grids: list[tuple[QGridLayout, list[GalleryCard]]] = []
        for part, cards in groupby(self.cards, lambda card: in_language(card.lesson.part)):
            column.addWidget(row_of(plain_label(part, "heading"), None))
            grid = QGridLayout()
            column.addLayout(grid)
            grid.setSpacing(_GAP)
            grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
            self._grids.append((grid, list(cards)))
            column.addSpacing(_GAP)
        column.addStretch()
        self._scroll = BareScrollArea()
        self._scroll.setWidget(content)
        QVBoxLayout(self).addWidget(self._scroll)
        for card, name in zip(self.cards, names, strict=True):
            card.clicked.connect(partial(self._choose, name))
            card.steered.connect(partial(self._steer, card))
        across = min(max((parent.width() - 70) // (_WIDTH + _GAP), 2), 5)
        self.resize(across * (_WIDTH + _GAP) + 50, parent.height() - 40)
        self._undrawn = [card for card in self.cards if not card.thumbnail]
        self._turn = QTimer(self, singleShot=True, interval=0)  # one picture at a time, with events between them
        self._turn.timeout.connect(self._draw_next)
        self._turn.start()

    def _draw_next(self) -> None:
        if self._undrawn:
            card = self._undrawn.pop(0)
            job = partial(_prepared, card.lesson)
            self._worker.submit(job, partial(self._draw, card), lambda error: self._turn.start(), patience=0)

    def _draw(self, card: GalleryCard, prepared: Prepared) -> None:
        self._turn.start()
        _thumbnails[card.key] = _thumbnail(*prepared, self._theme)
        card.update()

    def _steer(self, card: GalleryCard, across: int, down: int) -> None:
        """Left and right go in reading order. Up and down go to the nearest card of the next row."""
        if down:
            beyond = [other for other in self.cards if down * (other.y() - card.y()) > 0]
            target = min(beyond, key=lambda other: (abs(other.y() - card.y()), abs(other.x() - card.x())), default=card)
        else:
            target = self.cards[min(max(self.cards.index(card) + across, 0), len(self.cards) - 1)]
        target.setFocus(Qt.FocusReason.TabFocusReason)
        self._scroll.ensureWidgetVisible(target)

    def _choose(self, name: str, _checked: bool = False) -> None:
        self.accept()
        self.chosen.emit(name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        across = max((self.width() - 46) // (_WIDTH + _GAP), 1)
        if across != self._across:
            self._across = across
            for grid, cards in self._grids:
                for place, card in enumerate(cards):
                    grid.removeWidget(card)
                    grid.addWidget(card, *divmod(place, across))

    def done(self, result: int) -> None:
        self._turn.stop()
        self._worker.stop()
        super().done(result)
