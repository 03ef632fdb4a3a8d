"""The page as its slide, laid out and painted as a deck's is, with the live board in the figure's place."""

from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.layout import FIGURE_SCALE, SlideLayout, lay_out
from gd_explorer.exporting.decks.master import HEIGHT, Medium
from gd_explorer.exporting.decks.page_words import page_slide
from gd_explorer.exporting.decks.painting import paint_slide
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look
from gd_explorer.figures.board import arrange, largest_scale
from gd_explorer.figures.catalog import figures_of
from gd_explorer.plotting.image_file import read_image
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.lecture import in_language
from gd_explorer.teaching.lectures.prose import line
from gd_explorer.ui.board.view import BoardView
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.workspace import Workspace

_SHAPE = QSize(16, 9)
_MARGIN = 8  # pixels round a slide that does not fill the screen
_LEAST_PANEL = 230, 150  # logical pixels, as in a deck


class _ChoiceSpot(QAbstractButton):
    """Takes the clicks on a choice that the slide has painted."""

    def __init__(self, number: int, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self.setObjectName(f"choice-{number}")
        self.setToolTip(_("Choose this answer, and see what happens"))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.underMouse() or self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(self._theme.run(1))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)


class SlideView(QWidget):
    answered = Signal(int)  # with a choice, counted from 1

    def __init__(self, workspace: Workspace, words: LiveWords, board: BoardView, theme: Theme) -> None:
        super().__init__()
        self.slide: Slide | None = None
        self.placed = SlideLayout()
        self._workspace = workspace
        self._words = words
        self._board = board
        self._theme = theme
        self._in_use = False
        self._in_hall = False
        self._has_ended = False
        self._place = QRect()
        self._picture = QPixmap()
        self._spots: list[_ChoiceSpot] = []
        self.setObjectName("slide")
        self.setMinimumSize(420, 300)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        words.changed.connect(self.refresh)
        workspace.changed.connect(self._follow_lecture)
        workspace.player.moved.connect(self._follow_step)

    def set_use(self, in_use: bool, in_hall: bool) -> None:
        self._in_use = in_use
        self._in_hall = in_hall
        self.slide = None
        self.refresh()

    def _follow_step(self) -> None:
        if self._in_use and (self._words.has_ended != self._has_ended or not self._in_hall):
            self.refresh()

    def _follow_lecture(self) -> None:
        if self._workspace.editing and self._workspace.lecture:  # its title and its layout are no part of the page
            self.refresh()

    def refresh(self) -> None:
        lecture = self._workspace.lecture
        if not (self._in_use and lecture):
            return
        self._has_ended = self._words.has_ended
        slide = self._slide_of(lecture)
        if slide != self.slide:
            self.slide = slide
            self._draw()

    def _slide_of(self, lecture: LectureDocument) -> Slide:
        reading = self._words.reading
        page = reading.page
        previews_question = lecture.editing and self._words.preview == "question"
        slide = page_slide(
            page,
            lecture.content.layout,
            asking=page.prediction is not None and (lecture.asking or previews_question),
            ended=self._has_ended,
            chosen=lecture.answer,
            live=True,
        )
        slide = replace(slide, footer=in_language(lecture.content.title), page=lecture.index + 1)
        if slide.image:
            try:
                read_image(slide.image)
            except InputError as error:
                words = (*slide.words, (line(str(error), tone="wrong"),))
                return replace(slide, arrangement="words", words=words, image=None)
        if not page.has_figure:
            return slide
        solution = self._workspace.store.solution
        if len(page.steps) > 1 and not (solution.morphs or self._in_hall):  # a hall has the step among its readouts
            step = page.stops(solution)[0] if slide.asking else self._workspace.player.step
            slide = replace(slide, stop=_("step {step:,}").format(step=step))
        if reading.has_new_numbers and self._in_hall:
            slide = replace(slide, stop=_("figure changed"))
        if previews_question and reading.asked:  # the board holds the page's own figure, which is being edited
            return replace(slide, frame=Frame(reading.asked, page.stops(reading.asked)[0]))
        return replace(slide, panels=len(figures_of(solution)))

    def _medium(self) -> Medium:
        """In a hall, type is as large as on a slide that fills the screen, and the body ends above the foot."""
        ratio = self.devicePixelRatioF()
        height = self._place.height()
        if self._in_hall:
            height = max(self.window().height() - self.y(), height)
        medium = Medium(Look(round(self._place.width() * ratio), round(height * ratio), self._theme))
        if not self._in_hall:
            return medium
        master = medium.master
        body = QRectF(master.body.box)
        body.setBottom(HEIGHT * self._place.height() / height)
        if self.slide and not (self.slide.title or self.slide.stop):
            body.setTop(master.title.box.top())
        return replace(medium, template=replace(master, body=replace(master.body, box=body)))

    def _draw(self) -> None:
        if not (self._in_use and self.slide):
            return
        self._place = self.rect()
        if not self._in_hall:
            room = self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
            self._place.setSize(_SHAPE.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
            self._place.moveCenter(room.center())
        medium = self._medium()
        slide = replace(self.slide, footer="") if self._in_hall else self.slide
        self.placed = lay_out(slide, None if self._in_hall else slide.page, medium)
        self._picture = QPixmap(medium.look.width, medium.look.height)
        with QPainter(self._picture) as painter:
            paint_slide(painter, self.placed, medium)
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.setAccessibleName("\n".join([slide.title, *(block.text for group in slide.words for block in group)]))
        density = medium.pixels_per_point / self.devicePixelRatioF()
        self._place_board(density)
        self._place_choices(density)
        self.update()

    def _on_screen(self, box: QRectF, density: float) -> QRect:
        pixels = QRectF(box.topLeft() * density, box.size() * density).toRect()
        return pixels.translated(self._place.topLeft()).intersected(self._place)

    def _place_board(self, density: float) -> None:
        assert self.slide
        box = self.placed.figure_box
        is_live = box is not None and self.slide.panels > 0 and not self.slide.frame
        had_focus = self._board.hasFocus()
        self._board.setVisible(is_live)
        if not (box and is_live):
            if had_focus:
                self.setFocus()
            return
        place = self._on_screen(box, density)
        if not self._board.scene().dragButtons:  # a handle must not move from under the hand
            self._board.setGeometry(place)
        zoom = min(FIGURE_SCALE * density, largest_scale(arrange(self.slide.panels, place), _LEAST_PANEL))
        if (self._board.theme, self._board.zoom) != (self._theme, zoom):
            self._board.set_look(self._theme, zoom)

    def _place_choices(self, density: float) -> None:
        for spot in self._spots:
            spot.hide()
            spot.deleteLater()
        self._spots = []
        if not self._workspace.asking:
            return
        for number, box in enumerate(self.placed.choice_boxes, 1):
            spot = _ChoiceSpot(number, self._theme, self)
            spot.setGeometry(self._on_screen(box.adjusted(-5, -2, 5, 2), density))
            spot.clicked.connect(lambda _checked=False, number=number: self.answered.emit(number))
            spot.show()
            self._spots.append(spot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self._place.topLeft(), self._picture)
            if not self._in_hall:
                painter.setPen(self._theme.rule)
                painter.drawRect(self._place.adjusted(-1, -1, 0, 0))
