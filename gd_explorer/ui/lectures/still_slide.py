"""A slide that is only looked at: the next stop for a speaker, or a lesson's page before it is taken."""

from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.painting import slide_image
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.picture import Look
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Study, results_of, studies_needed_by
from gd_explorer.plotting.theme import Theme
from gd_explorer.ui.state.worker import Job, Worker

_PIXELS = QSize(960, 540)


class StillSlide(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.slide: Slide | None = None
        self._theme = theme
        self._image: QImage | None = None
        self._remark = ""
        self._worker = Worker(self)
        self.setMinimumSize(256, 144)

    def work_out(self, job: Job[Slide]) -> None:
        """Show the slide that a job makes. All that is slow about it is done off the window's thread."""
        look = Look(_PIXELS.width(), _PIXELS.height(), self._theme)

        def studied(progress: Progress) -> tuple[Slide, dict[Study, object]]:
            slide = job(progress)
            figures = figures_of(slide.frame.solution).values() if slide.frame else []
            return slide, results_of(studies_needed_by(figures), progress)

        def draw(made: tuple[Slide, dict[Study, object]]) -> None:
            slide, studies = made
            try:
                self._show(slide, slide_image(slide, replace(look, studies=studies.get)))
            except InputError as error:
                self.say(str(error))

        self.say("…")
        self._worker.submit(studied, draw, lambda error: self.say(str(error)), patience=0)

    def say(self, remark: str) -> None:
        """Show words in place of a slide."""
        self._worker.cancel()
        self._remark = remark
        self._show(None, None)

    def stop(self) -> None:
        self._worker.stop()

    def _show(self, slide: Slide | None, image: QImage | None) -> None:
        self.slide = slide
        self._image = image
        self.setAccessibleName(slide.title if slide else self._remark)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        place = QRect(self.rect().topLeft(), _PIXELS.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(place, self._theme.paper)
            if self._image:
                painter.drawImage(place, self._image)
            else:
                painter.setPen(self._theme.muted)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._remark)
            painter.setPen(self._theme.rule)
            painter.drawRect(place.adjusted(0, 0, -1, -1))
