"""The places that all the slides of a deck share, in points on a slide 540 high: ours, or a template's."""

from dataclasses import dataclass
from math import inf

from PySide6.QtCore import QRectF

from gd_explorer.exporting.picture import Look

HEIGHT = 540
FOOTER_SIZE = 11

_MARGIN = 24
_NUMBER_WIDTH = 40
_STOP_WIDTH = 130


@dataclass(frozen=True)
class TextPlace:
    box: QRectF
    size: float  # of its type, unless the text would not fit


@dataclass(frozen=True)
class Master:
    width: float
    title: TextPlace
    body: TextPlace  # for the words and the figure together
    opening_title: TextPlace
    subtitle: TextPlace
    stop: QRectF  # for the name of the step, at its bottom right
    footer: QRectF
    number: QRectF
    stage: QRectF | None = None  # in place of the body's box, on a slide with a picture

    @classmethod
    def plain(cls, width: float) -> "Master":
        """The places of a deck that has no template."""
        margin = min(_MARGIN, width / 20)
        inner = width - 2 * margin
        stop_width = min(_STOP_WIDTH, inner / 5)
        return cls(
            width,
            title=TextPlace(QRectF(margin, 12, inner - stop_width, 46), 28),
            body=TextPlace(QRectF(margin, 60, inner, HEIGHT - 84), 24),
            opening_title=TextPlace(QRectF(3 * margin, 150, width - 6 * margin, 130), 40),
            subtitle=TextPlace(QRectF(3 * margin, 290, width - 6 * margin, 160), 22),
            stop=QRectF(margin + inner - stop_width, 12, stop_width, 41),
            footer=QRectF(margin, HEIGHT - 24, inner - _NUMBER_WIDTH, 18),
            number=QRectF(margin + inner - _NUMBER_WIDTH, HEIGHT - 24, _NUMBER_WIDTH, 18),
        )


@dataclass(frozen=True)
class Medium:
    """What a deck is laid out for."""

    look: Look
    editable: bool = False  # the viewer sets the text anew, and each slide needs a title of its own
    template: Master | None = None
    widest_scene: float = inf  # in points, for a size such as half a slide

    @property
    def pixels_per_point(self) -> float:
        return self.look.height / HEIGHT

    @property
    def master(self) -> Master:
        return self.template or Master.plain(self.look.width / self.pixels_per_point)
