"""One slide of a deck, laid out in points: the title, a column of words, and the figure beside it."""

from dataclasses import replace

from PySide6.QtCore import QRectF

from gd_explorer.exporting.decks.storyboard import Card
from gd_explorer.exporting.fonts import require_characters
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.plotting.prose_column import BODY, Column
from gd_explorer.plotting.text import wrapped

HEIGHT, MARGIN, FOOTER_SIZE = 540, 24, 11
_WORDS_SHARE = 0.32  # of the width


class Sheet:
    """`slack` is the share of each line that is left free, for a viewer whose font is wider."""

    def __init__(self, card: Card, look: Look, slack: float = 0.0) -> None:
        require_characters("".join((card.title, card.footer, *(block.text for block in (*card.blocks, *card.notes)))))
        self.card, self.look, self.pixels = card, look, look.height / HEIGHT  # for each point
        self.width = look.width / self.pixels
        side = 3 * MARGIN if card.opening else MARGIN
        title_top, title_height = (150, 130) if card.opening else (10, 50)
        self.title_box = QRectF(side, title_top, self.width - 2 * side, title_height)
        self.title_size, self.title_lines = self._fitted_title()
        top = self.title_box.bottom() + 6 if card.title else MARGIN / 2
        self.footer_box = QRectF(side, HEIGHT - 26, self.width - 2 * side, 18)
        self.words_box = QRectF(side, top + 6, self.width - 2 * side, self.footer_box.top() - top - 12)
        left = MARGIN / 2
        if card.picture and card.blocks:
            self.words_box.setRight(_WORDS_SHARE * self.width)
            left = self.words_box.right() + 10
        self.picture_box = QRectF(left, top, self.width - left - 6, self.footer_box.top() - top)
        self.zoom, self.column = self._fitted_words(1 - slack)

    def _fitted_title(self) -> tuple[int, tuple[str, ...]]:
        title, box = " ".join(self.card.title.split()), self.title_box
        for size in range(40 if self.card.opening else 28, 7, -2):
            if 1.2 * size * len(lines := wrapped(title, box.width(), size, True)) <= box.height():
                break
        return size, lines

    def _fitted_words(self, share: float) -> tuple[float, Column]:
        """As large as fits. Nothing is ever cut off."""
        zoom, box = self.card.largest / BODY, self.words_box
        for blocks in (self.card.fullest, self.card.blocks):
            while (column := Column(blocks, share * box.width() / zoom)).height * zoom > box.height():
                zoom *= 0.95
        return zoom, column

    def figure(self) -> Slide:
        assert self.card.picture
        width, height = (round(side * self.pixels) for side in (self.picture_box.width(), self.picture_box.height()))
        return Slide(self.card.picture, replace(self.look, width=width, height=height, fixed_zoom=self.pixels / 2))
