"""What an export will look like: any of its pages or frames, or the beginning of its text."""

from itertools import islice
from typing import Any

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QSlider, QStackedWidget, QVBoxLayout, QWidget

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.steps_csv import rows_of
from gd_explorer.exporting.options import Options
from gd_explorer.exporting.pages import Page
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.widgets.style import plain_label

_LINES = 60


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self.text, self._stack = _Picture(), QPlainTextEdit(readOnly=True), QStackedWidget()
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setAccessibleName(_("Preview"))
        self._stack.addWidget(self.picture)
        self._stack.addWidget(self.text)
        self.slider, self.place = QSlider(Qt.Orientation.Horizontal), plain_label(role="muted")
        self.slider.setAccessibleName(_("Page"))
        self.slider.valueChanged.connect(self._turn)
        self._pages: list[Page] = []
        self._look: Look | None = None
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._stack, 1)
        column.addLayout(row)
        row.addWidget(self.place)
        row.addWidget(self.slider, 1)
        self.place.setMinimumWidth(280)
        self.setMinimumSize(480, 320)

    def show_pages(self, pages: list[Page], look: Look) -> None:
        """Raises InputError if they cannot be drawn."""
        index = min(self.slider.value(), len(pages) - 1)
        self._show(Slide(pages[index], look), index, len(pages))
        self._pages, self._look = [], look
        self.slider.setMaximum(len(pages) - 1)
        self._pages = pages
        self.slider.setVisible(len(pages) > 1)
        self._stack.setCurrentWidget(self.picture)

    def show_numbers(self, kind: str, solution: Solution) -> None:
        if kind == "py":
            self.text.setPlainText(script_of(solution, _LINES))
        else:
            rows = [list(map(_cell, row)) for row in islice(rows_of(solution, Options()), _LINES)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            self.text.setPlainText("\n".join("  ".join(map(str.rjust, row, widths)) for row in rows))
        self.place.setText(_("The first rows, rounded. The file has every digit.") if kind == "csv" else "")
        self.slider.hide()
        self._stack.setCurrentWidget(self.text)

    def _turn(self, index: int) -> None:
        if self._pages and self._look:
            self._show(Slide(self._pages[index], self._look), index, len(self._pages))

    def _show(self, slide: Slide, index: int, count: int) -> None:
        self.picture.show_slide(slide)
        parts = [f"{slide.look.width} × {slide.look.height}", _("step {step:,}").format(step=slide.page.step)]
        parts += [_("{number:,} of {count:,}").format(number=index + 1, count=count)] * (count > 1)
        self.place.setText(" · ".join(parts))


def _cell(value: Any) -> str:
    return number(value) if isinstance(value, float) else str(value)


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.slide: Slide | None = None
        self._image, self._shrink = QImage(), 0.0

    def show_slide(self, slide: Slide) -> None:
        self.slide, self._shrink = slide, 0.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.slide:
            return
        look, ratio = self.slide.look, self.devicePixelRatioF()
        shrink = ratio * min((self.width() - 2) / look.width, (self.height() - 2) / look.height)
        if shrink != self._shrink:
            self._image, self._shrink = self.slide.image(shrink), shrink
        size = QSizeF(self._image.size()) / ratio
        frame = QRectF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, *size.toTuple())
        with QPainter(self) as painter:
            painter.fillRect(frame.adjusted(-1, -1, 1, 1), self.palette().mid())
            if look.theme.transparent:
                painter.fillRect(frame, _checkers(look.theme))
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            painter.drawImage(frame, self._image)


def _checkers(theme: Theme) -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(theme.paper)
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, theme.faint(theme.ink, 0.09))
    return QBrush(tile.scaled(20, 20))
