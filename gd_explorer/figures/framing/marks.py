"""The user's annotations as they lie on a panel at one step: each kind's shape, its text, and how it moves."""

import math
from functools import cached_property
from typing import ClassVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.handles import REACH, PointHandle, Spot
from gd_explorer.figures.main.fits.prediction import lines_over, predicted_at
from gd_explorer.plotting import thinning
from gd_explorer.plotting.axes import Axes, Axis, nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.text_block import TextBlock
from gd_explorer.plotting.theme import DASHED, mix, translucent
from gd_explorer.scene.units import suits
from gd_explorer.scene.view import Annotation, AnnotationKind

_GAP = 7.0  # between a spot and its text
_FAR = 1e15  # pixels
_MOST_TO_AVOID = 500  # points
_CURVE_POINTS = 60
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_SHARES = Axes(Axis(0, 1), Axis(0, 1))


class Mark:
    """Text beside a spot, and what every other kind builds on. All positions are the canvas's pixels."""

    title: ClassVar[str] = N_("Text")
    free: ClassVar[tuple[int, int]] = (1, 1)  # whether it has a say in x, and in y

    def __init__(self, annotation: Annotation, panel: Panel, step: int) -> None:
        self.annotation = annotation
        self.canvas = canvas_for_marks(panel)
        self.figure = panel.figure
        self.colour = panel.theme.ink
        self.earlier: list[Mark] = []  # the marks that lie under it
        self.guides: list[Array] = []  # the strokes of all the marks on its panel

    def _pixel(self, spot: Spot) -> Array:
        return self.canvas.px(*spot).clip(-_FAR, _FAR)

    @cached_property
    def tip(self) -> Array:
        return self._pixel(self.annotation.at)

    @cached_property
    def ends(self) -> dict[str, Array]:
        """Those that can be moved alone, by their key."""
        other_end = self.annotation.other_end
        return {} if other_end is None else {"at": self.tip, "other_end": self._pixel(other_end)}

    @cached_property
    def strokes(self) -> Array:
        """Rows (x₀, y₀, x₁, y₁): the parts of its lines that are in view."""
        lines = np.array(self._lines(), dtype=float).reshape(-1, 4)
        canvas = self.canvas
        return thinning.clip(lines[:, :2], lines[:, 2:], (canvas.left, canvas.top, canvas.right, canvas.bottom))[:, :4]

    def _lines(self) -> list[tuple[float, ...]]:
        return []

    @property
    def area(self) -> QRectF:
        """What it fills of the plot."""
        return QRectF()

    @property
    def text(self) -> str:
        return self.annotation.text

    @property
    def text_spot(self) -> Array | None:
        """What the text stands beside. None while that is out of view, as text elsewhere would mislead."""
        return self.tip if self.canvas.holds(self.tip) else None

    @property
    def text_side(self) -> tuple[float, float]:
        """Where the text lies from its spot: −1, 0 or 1 to the right, and the same downward."""
        return 1, 0

    @cached_property
    def block(self) -> TextBlock | None:
        spot = self.text_spot
        if spot is None or not self.text.strip():
            return None
        return TextBlock.beside(self.text, spot, self.text_side, _GAP, self.canvas.rect)

    def draw(self, device: Device) -> None:
        self.canvas.device = device
        with self.canvas.clipped(self.canvas.rect):
            self._draw_shape()
            if self.block:
                self.block.draw(self.canvas, self.colour)

    def _draw_shape(self) -> None:
        pass

    def moved(self, shift: Array, end: str = "") -> Annotation:
        """The annotation with one of its `ends`, or else all of it, carried by so many pixels but not out of view."""
        ends = self.ends or {"at": self.tip}
        if end:
            ends = {end: ends[end]}
        canvas = self.canvas
        held = ends[end] if end else self.text_spot
        if held is not None:
            right = canvas.right
            if self.block and not self.ends and all(self.free):  # beyond this, lone text would jump to the other side
                right = max(right - self.block.rect.width() - _GAP - 2, held[0])
            shift = np.clip(held + shift, (canvas.left, canvas.top), (right, canvas.bottom)) - held
        spots = {}
        for key, pixel in ends.items():
            carried = np.multiply(shift, self.free) != 0
            x, y = np.where(carried, round_spot(canvas, pixel + shift), getattr(self.annotation, key)).tolist()
            spots[key] = (x, y)
        return replace(self.annotation, **spots)


class ArrowMark(Mark):
    title = N_("Arrow")

    def _lines(self) -> list[tuple[float, ...]]:
        return [(*self.ends["other_end"], *self.tip)]

    @property
    def text_spot(self) -> Array | None:
        return self.strokes[0, :2] if len(self.strokes) else super().text_spot

    @property
    def text_side(self) -> tuple[float, float]:
        across, down = self.ends["other_end"] - self.tip
        if abs(across) > 1.5 * abs(down):
            return math.copysign(1, across), 0
        return 0, math.copysign(1, down)

    def _draw_shape(self) -> None:
        tail = self.ends["other_end"]
        if self.canvas.holds(self.tip):
            self.canvas.arrow(tail, self.tip, self.colour, 2.0, 12.0)
        else:  # a head at the edge would point at whatever lies there
            self.canvas.line(tail, self.tip, self.colour, 2.0)


class HighlightMark(Mark):
    title = N_("Highlight")

    @property
    def _whole(self) -> QRectF:
        return QRectF(QPointF(*self.tip), QPointF(*self.ends["other_end"])).normalized()

    @property
    def area(self) -> QRectF:
        return self._whole.adjusted(-0.5, -0.5, 0.5, 0.5).intersected(self.canvas.rect)

    def _lines(self) -> list[tuple[float, ...]]:
        (x0, y0), (x1, y1) = self.ends.values()
        return [(x0, y0, x1, y0), (x1, y0, x1, y1), (x1, y1, x0, y1), (x0, y1, x0, y0)]

    @property
    def text_spot(self) -> Array | None:
        area = self.area
        return None if area.isEmpty() else np.array([area.center().x(), area.top()])

    @property
    def text_side(self) -> tuple[float, float]:
        return 0, -1

    def _draw_shape(self) -> None:
        colour = self.canvas.theme.test
        self.canvas.rectangle(self.tip, self.ends["other_end"], translucent(colour, 0.2))
        self.canvas.stroke(self.strokes, mix(colour, self.colour, 0.25), 2.0)  # which holds up in greyscale


class VerticalMark(Mark):
    title = N_("Vertical line")
    free = (1, 0)

    def _lines(self) -> list[tuple[float, ...]]:
        return [(self.tip[0], self.canvas.top, self.tip[0], self.canvas.bottom)]

    @property
    def text_spot(self) -> Array | None:
        return self.strokes[0, :2] if len(self.strokes) else None

    def _draw_shape(self) -> None:
        for x0, y0, x1, y1 in self.strokes:
            self.canvas.line((x0, y0), (x1, y1), self.colour, 1.4, DASHED)


class HorizontalMark(VerticalMark):
    title = N_("Horizontal line")
    free = (0, 1)

    def _lines(self) -> list[tuple[float, ...]]:
        return [(self.canvas.right, self.tip[1], self.canvas.left, self.tip[1])]

    @property
    def text_side(self) -> tuple[float, float]:
        return -1, -1


class PredictionMark(VerticalMark):
    """A guide up to the fit and across to the y axis, with the value."""

    title = N_("Prediction")

    def __init__(self, annotation: Annotation, panel: Panel, step: int) -> None:
        super().__init__(annotation, panel, step)
        self._step = step
        self.predicted = predicted_at(self.figure, annotation.at[0], step, panel.theme)
        if self.predicted:
            self.colour = self.predicted.colour

    @cached_property
    def tip(self) -> Array:
        y = self.predicted.y if self.predicted else math.nan
        return np.asarray(np.nan_to_num(self._pixel((self.annotation.at[0], y)), nan=-_FAR))

    @property
    def text_spot(self) -> Array | None:
        x, y = self.tip
        if self.predicted is None or not self.canvas.left <= x <= self.canvas.right:
            return None
        return np.array([x, min(max(y, self.canvas.top), self.canvas.bottom)])

    def _lines(self) -> list[tuple[float, ...]]:
        if self.text_spot is None:
            return []
        x, y = self.tip
        return [(x, self.canvas.bottom, x, y), (x, y, self.canvas.left, y)]

    @property
    def text(self) -> str:
        if self.predicted is None:
            return ""
        y = number(self.predicted.y, 4, zeros=True)
        text = _("probability {y} at x = {x}") if self.figure.solution.classifier else _("ŷ = {y} at x = {x}")
        value = text.format(y=y, x=number(self.annotation.at[0], 12))
        return f"{value}\n{self.annotation.text}".strip()

    @cached_property
    def block(self) -> TextBlock | None:
        """The text at the guide's foot, where it stays put, unless another place is clearer."""
        spot = self.text_spot
        regression = self.figure.solution.regression
        if spot is None or regression is None:
            return None
        foot = np.array([spot[0], self.canvas.bottom])
        top = np.array([spot[0], self.canvas.top])
        places = [(foot, (1, -1)), (foot, (-1, -1)), *((spot, side) for side in _CORNERS)]
        for at, down in (((foot + spot) / 2, 0), (spot - (0, 2 * _GAP), -1), (spot - (0, 4 * _GAP), -1), (top, 1)):
            places += [(at, (1, down)), (at, (-1, down))]
        blocks = [TextBlock.beside(self.text, at, side, _GAP, self.canvas.rect) for at, side in places]
        dataset = regression.dataset
        stride = math.ceil(len(dataset.y) / _MOST_TO_AVOID)
        points = self.canvas.px(dataset.x[::stride, 0], dataset.y[::stride])
        handles = [each.at for each in self.figure.handles(self.canvas, 0, False) if isinstance(each, PointHandle)]
        halos = self.canvas.px(*np.reshape(handles, (-1, 2)).T)
        texts = [mark.block.rect for mark in self.earlier if mark.block]
        lines = [*self._fit_lines(), *self.guides]

        def clutter(block: TextBlock) -> tuple[int, ...]:
            return (
                block.count_under(halos, REACH),
                sum(map(block.rect.intersects, texts)),
                sum(map(block.is_crossed_by, lines)),
                block.count_under(points),
            )

        return min(blocks, key=clutter)

    def _fit_lines(self) -> list[Array]:
        """Rows (x₀, y₀, x₁, y₁) for each of the figure's lines."""
        x = np.linspace(self.canvas.x.low, self.canvas.x.high, _CURVE_POINTS)
        curves = [self.canvas.px(x, y).clip(-_FAR, _FAR) for y in lines_over(self.figure, x, self._step)]
        return [np.hstack([curve[:-1], curve[1:]]) for curve in curves if np.isfinite(curve).all()]

    def _draw_shape(self) -> None:
        super()._draw_shape()
        if self.text_spot is not None and self.canvas.holds(self.tip):
            self.canvas.marker(self.tip, self.colour, 5, edge=self.canvas.theme.paper)


MARKS: dict[AnnotationKind, type[Mark]] = {
    "text": Mark,
    "arrow": ArrowMark,
    "highlight": HighlightMark,
    "vertical": VerticalMark,
    "horizontal": HorizontalMark,
    "prediction": PredictionMark,
}


def canvas_for_marks(panel: Panel) -> Canvas:
    """The panel's own, or for one without axes a canvas that runs from 0 to 1."""
    if panel.axes:
        return panel.canvas
    return Canvas(panel.canvas.rect, _SHARES, panel.theme, panel.canvas.on_screen)


def marks_on(panel: Panel, step: int) -> list[Mark]:
    """Those that show at this step, the topmost last."""
    scene = panel.figure.scene
    marks = [
        MARKS[annotation.kind](annotation, panel, step)
        for annotation in scene.view.annotations
        if annotation.panel == panel.figure.panel and annotation.from_step <= step and suits(annotation, scene)
    ]
    guides = [mark.strokes for mark in marks]
    for order, mark in enumerate(marks):
        mark.earlier = marks[:order]
        mark.guides = guides
    return marks


def set_aside_on(panel: Panel) -> list[Annotation]:
    """Those that were made for other axes than the panel has now."""
    scene = panel.figure.scene
    return [each for each in scene.view.annotations if each.panel == panel.figure.panel and not suits(each, scene)]


def round_spot(canvas: Canvas, pixel: Array) -> Spot:
    """The values at a pixel, as the roundest numbers that lie within a pixel or two of it."""
    x, y = (_rounded(*values) for values in zip(canvas.value(pixel), canvas.value(pixel + 1), strict=True))
    return x, y


def _rounded(value: float, next_value: float) -> float:
    per_pixel = abs(float(next_value - value))
    if not 1e-300 < per_pixel < 1e300:
        return float(value)
    grain = nice_step(per_pixel)
    return round(round(value / grain) * grain, -math.floor(math.log10(grain))) + 0.0
