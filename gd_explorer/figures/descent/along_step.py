"""The valley that one step crosses, cut along that step: the hop lands lower, level or higher."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.newton_model import newton_model
from gd_explorer.analysis.step_section import Landing, Reach, StepSection, section_of
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.main.maps.traced_contours import QUICK_WORK
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.plotting.theme import DASHED, PATH_WIDTH, text_width
from gd_explorer.plotting.undefined import fill_beneath

_MOST_RUNS = 4
_MOST_WORK = 8 * QUICK_WORK  # per point; a section takes an eighth as many points as a contour map
_GAP = 14  # pixels between two runs' plots
_BEST_SHAPE = 1.5  # of a plot, as its width over its height
_WORDS: dict[tuple[Reach, Landing], str] = {
    ("short", "lower"): N_("Stops short, and lands lower"),
    ("bottom", "lower"): N_("Lands at the bottom"),
    ("beyond", "lower"): N_("Overshoots, but lands lower"),
    ("beyond", "level"): N_("Overshoots, and lands level"),
    ("beyond", "higher"): N_("Overshoots, and lands higher"),
    ("uphill", "higher"): N_("Goes uphill, and lands higher"),
    ("uphill", "lower"): N_("Clears a hill, and lands lower"),
}
_FAR_BOTTOM = 25  # steps; in a wider valley, both ends of one step look like one spot


class AlongStep(Figure):
    panel = "along-step"
    zoomable = False

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        surface = solution.run.surface
        return surface.bowl is not None or surface.work_per_point <= _MOST_WORK

    @property
    def _indices(self) -> list[int]:
        """The runs that get a plot: all that are shown, unless they are too many."""
        shown = sorted(self.solution.shown)
        return shown if 0 < len(shown) <= _MOST_RUNS else [self.chosen]

    def subtitle(self, step: int) -> str:
        first = max(min(step, self.solution.last_step - 1), 0)
        text = _("step {first:,} → {second:,}").format(first=first, second=first + 1)
        if any(self.solution.runs[index].has_batches for index in self._indices):
            text += " · " + _("the loss over all rows")
        return text

    def backdrop_key(self) -> object:
        return None

    def draw_step(self, canvas: Canvas, step: int) -> None:
        step = max(min(step, self.solution.last_step - 1), 0)  # at the end, the step that led there
        indices = self._indices
        for index, cell in zip(indices, _cells(canvas.rect, len(indices)), strict=True):
            if len(self.solution.runs) > 1:
                name = elided(self.solution.names[index], cell.width())
                canvas.text(name, (cell.left(), cell.top()), canvas.theme.run(index), (0, 0))
                cell.setTop(cell.top() + LINE)
            self._draw_run(canvas, cell, index, self.solution.step_of(index, step))

    def _draw_run(self, canvas: Canvas, cell: QRectF, index: int, own: int) -> None:
        theme = canvas.theme
        run = self.solution.runs[index]
        section = section_of(run, own) if own < run.steps and run.next_step(own) == own + 1 else None
        if section is None:
            for row, line in enumerate(wrapped(self._why_none(index, own), cell.width())):
                canvas.text(line, (cell.left(), cell.top() + row * LINE), theme.muted, (0, 0))
            return
        before, after = (number(loss, 4, zeros=True) for loss in run.loss[own : own + 2])
        lines = wrapped(_words_for(section, before == after), cell.width(), bold=True)[:2]
        ink = theme.alarm if section.landing == "higher" else theme.ink
        for row, line in enumerate(lines):
            canvas.text(line, (cell.left(), cell.top() + row * LINE), ink, (0, 0), bold=True)
        losses = elided(self._losses(before, after, section), cell.width())
        canvas.text(losses, (cell.left(), cell.bottom()), theme.ink, (0, 1))
        # Room for the longest words, so that the plot keeps its size from step to step.
        widest = max(text_width(_(each), bold=True) for each in _WORDS.values())
        rows = 2 if widest > cell.width() else len(lines)
        plot = cell.adjusted(0, rows * LINE + 3, 0, -LINE - 3)
        if plot.height() > LINE:
            leftwards = self.objective.parameters == 1 and run.z[own + 1, 0] < run.z[own, 0]  # as on its own curve
            inset = canvas.inset(plot, _axes_round(section, leftwards))
            with inset.clipped(plot):
                _draw_section(inset, section, index)
                _draw_fitted_parabola(inset, section, run, own)

    def _why_none(self, index: int, own: int) -> str:
        run = self.solution.runs[index]
        if own >= run.steps and run.is_growing:
            return _("Working…")
        if own >= run.steps and run.verdict == "diverged":
            return _("It has blown up.")
        if own >= run.steps:
            return _("It has reached the minimum.") if run.has_converged else _("It has stopped.")
        if run.next_step(own) > own + 1:
            return _("Its next point is not known until step {step:,}.").format(step=run.next_step(own))
        if run.excess[own + 1] > 1e200:
            return _("This step is too large to draw.")
        return _("This step is too small to see.")

    def _losses(self, before: str, after: str, section: StepSection) -> str:
        """The loss before and after, or else the change, where that would not show in so few digits."""
        symbol = self.view.symbols.loss
        if before != after or section.landing == "level":
            return f"{symbol}: {before} → {after}"
        text = _("{symbol} rises by {change}") if section.rise > 0 else _("{symbol} falls by {change}")
        return text.format(symbol=symbol, change=number(abs(section.rise), 2))


def _words_for(section: StepSection, losses_read_alike: bool) -> str:
    if section.bottom > _FAR_BOTTOM:
        steps = float(f"{section.bottom:.2g}")
        return _("Barely moves: 1/{steps} of the way down").format(steps=number(steps))
    if section.landing == "level" and not losses_read_alike:
        return _("Lands almost level")
    return _(_WORDS.get((section.reach, section.landing), N_("Lands higher")))


def _cells(rect: QRectF, count: int) -> list[QRectF]:
    """Equal cells in the grid that gives the largest plots."""

    def size(columns: int) -> tuple[float, float]:
        rows = math.ceil(count / columns)
        return (rect.width() + _GAP) / columns - _GAP, (rect.height() + _GAP) / rows - _GAP

    def plot_width(columns: int) -> float:
        width, height = size(columns)
        return min(width, _BEST_SHAPE * (height - 3 * LINE))

    columns = max(range(1, count + 1), key=plot_width)
    width, height = size(columns)
    first = QRectF(rect.left(), rect.top(), width, height)
    places = (divmod(order, columns) for order in range(count))
    return [first.translated(column * (width + _GAP), row * (height + _GAP)) for row, column in places]


def _axes_round(section: StepSection, leftwards: bool) -> Axes:
    """The valley's floor and both ends of the hop, with some wall above them."""
    low = float(np.nanmin(section.rises))
    high = max(section.rise, 0.0)
    span = high - low
    first, last = section.places[[0, -1]]
    along = Axis(last, first) if leftwards else Axis(first, last)
    return Axes(along, Axis(0, 1).spanning(low - 0.12 * span, high + 0.3 * span))


def _draw_section(canvas: Canvas, section: StepSection, index: int) -> None:
    theme = canvas.theme
    colour = theme.run(index)
    curve = canvas.px(section.places, section.rises)
    here = canvas.px(0, 0)
    there = canvas.px(1, section.rise)
    fill_beneath(canvas, curve, theme.band(0.4))
    canvas.curve(curve, theme.data, 2.0)
    level = np.array([(canvas.left, here[1]), (canvas.right, here[1])])
    canvas.curve(level, theme.muted, 1.2, DASHED)
    canvas.marker(there, theme.paper, 5.5, theme.marker(index), colour)
    _draw_hop(canvas, here, there, colour)
    canvas.marker(here, colour, 5.5, theme.marker(index), theme.paper)
    if canvas.rect.height() > 6 * LINE:
        canvas.label_along(_("same loss"), level, theme.muted, 0.45)


def _draw_fitted_parabola(canvas: Canvas, section: StepSection, run: Trajectory, step: int) -> None:
    """Draw what Newton's method takes the loss on this line to be. In a bowl that is the loss itself."""
    model = None if run.objective.is_quadratic else newton_model(run, step)
    if model:
        places = np.linspace(section.places[0], section.places[-1], 81)
        points = model.here + places[:, None] * (run.z[step + 1] - model.here)
        curve = canvas.px(places, model.rise(points))
        canvas.curve(curve, canvas.theme.truth, 2.0, DASHED)
        canvas.label_along(_("fitted parabola"), curve, canvas.theme.truth, 0.7)


def _draw_hop(canvas: Canvas, here: Array, there: Array, colour: str) -> None:
    """Draw an arrow that stops short of the marker where it lands."""
    length = float(np.hypot(*(there - here)))
    if length > 16:
        canvas.arrow(here, there - (there - here) * 6 / length, colour, PATH_WIDTH, 13)
