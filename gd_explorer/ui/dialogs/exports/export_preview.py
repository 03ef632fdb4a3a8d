"""What an export will look like: any of its frames, or the beginning of its text."""

from collections.abc import Callable
from itertools import islice
from typing import Protocol

from PySide6.QtCore import QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QBrush, QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QSlider, QStackedWidget, QVBoxLayout, QWidget

from gd_explorer.base.formatting import in_columns, number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.layout import lay_out
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.painting import SlidePicture
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.steps_csv import step_rows
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.widgets.style import plain_label

_LINES = 60


class Drawable(Protocol):
    @property
    def look(self) -> Look: ...

    def image(self, shrink: float = 1.0) -> QImage: ...


Turn = Callable[[int], tuple[Drawable, str]]  # from an index to that picture, and what to say under it


class ExportPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._turn: Turn | None = None
        self._count = 0
        self.view = _PictureView()
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setAccessibleName(_("Preview"))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.view)
        self._stack.addWidget(self.text)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(_("Page"))
        self.slider.valueChanged.connect(self._turn_to)
        self.place = plain_label(role="muted")
        self.place.setMinimumWidth(280)

        row = QHBoxLayout()
        row.addWidget(self.place)
        row.addWidget(self.slider, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._stack, 1)
        column.addLayout(row)
        self.setMinimumSize(480, 320)

    def show_frames(self, frames: list[Frame], look: Look) -> None:
        """Show one of the frames, with a slider to the others. Raises InputError if they cannot be drawn."""

        def turn(index: int) -> tuple[Drawable, str]:
            step = _("step {step:,}").format(step=frames[index].step)
            return Picture(frames[index], look), f"{look.width} × {look.height} · {step}"

        self._show_pictures(turn, len(frames))

    def show_slides(self, slides: list[Slide], medium: Medium) -> None:
        """The same for slides."""

        def turn(index: int) -> tuple[Drawable, str]:
            slide = slides[index]
            plays = _("Plays on the next click") if slide.frame and slide.frame.movie else ""
            return SlidePicture(lay_out(slide, index + 1, medium), medium), plays

        self._show_pictures(turn, len(slides))

    def start_at(self, index: int) -> None:
        """Choose the picture that is shown first."""
        self.slider.setMaximum(index)
        self.slider.setValue(index)

    def _show_pictures(self, turn: Turn, count: int) -> None:
        self._turn = turn
        self._count = count
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(count - 1)
        self._turn_to(self.slider.value())
        self.slider.setVisible(count > 1)
        self._stack.setCurrentWidget(self.view)

    def show_numbers(self, kind: str, solution: Solution) -> None:
        if kind == "py":
            self.text.setPlainText(script_of(solution, _LINES))
            self.place.clear()
        else:
            self.text.setPlainText(_first_rows(solution))
            self.place.setText(_("The first rows, rounded. The file has every digit."))
        self.slider.hide()
        self._stack.setCurrentWidget(self.text)

    def _turn_to(self, index: int) -> None:
        if not self._turn:
            return
        picture, about = self._turn(index)
        self.view.show_picture(picture)
        place = _("{number:,} of {count:,}").format(number=index + 1, count=self._count) if self._count > 1 else ""
        self.place.setText(" · ".join(filter(None, (about, place))))


def _first_rows(solution: Solution) -> str:
    """The beginning of the table of steps, in aligned columns."""
    rows = [list(map(_cell, row)) for row in islice(step_rows(solution), _LINES)]
    return "\n".join(in_columns(rows))


def _cell(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)


class _PictureView(QWidget):
    """A picture, shrunk to fit."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: Drawable | None = None
        self._image = QImage()
        self._shrink = 0.0  # that the image was drawn with

    def show_picture(self, picture: Drawable) -> None:
        self.picture = picture
        self._shrink = 0.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.picture:
            return
        look = self.picture.look
        ratio = self.devicePixelRatioF()
        shrink = ratio * min((self.width() - 2) / look.width, (self.height() - 2) / look.height)
        if shrink != self._shrink:
            self._image = self.picture.image(shrink)
            self._shrink = shrink
        size = QSizeF(self._image.size()) / ratio
        left = (self.width() - size.width()) // 2
        top = (self.height() - size.height()) // 2
        box = QRectF(left, top, size.width(), size.height())
        with QPainter(self) as painter:
            painter.fillRect(box.adjusted(-1, -1, 1, 1), self.palette().mid())
            if look.theme.transparent:
                painter.fillRect(box, _checkers(look.theme))
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            painter.drawImage(box, self._image)


def _checkers(theme: Theme) -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(theme.paper)
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, theme.faint(theme.ink, 0.09))
    return QBrush(tile.scaled(20, 20))
