"""The loss over two parameters, with the paths on it."""

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from gd_explorer.analysis.basins import Basins
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.notes import what_was_found
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Path, Pointer, Study
from gd_explorer.figures.handles import Handle, PointHandle
from gd_explorer.figures.main.maps import overlays
from gd_explorer.figures.main.maps.bend import draw_bend
from gd_explorer.figures.main.maps.ground import MapFigure
from gd_explorer.figures.main.maps.hops import HOPS, draw_hops
from gd_explorer.figures.main.maps.penalty_shapes import draw_penalty, holding_diamond
from gd_explorer.figures.main.maps.primes import primes_of
from gd_explorer.figures.main.maps.step_pictures import draw_step_picture
from gd_explorer.figures.main.maps.traced_contours import TracedContours
from gd_explorer.figures.main.notices import CornerNotice, divergence_notice, has_clear_corner, has_risen
from gd_explorer.plotting import thinning
from gd_explorer.plotting.axes import Axes, nice_step
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import draw_height_key
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import text_width
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.schema import SCALINGS

_SHORT_STEP = 16  # pixels; a shorter one is drawn longer
_WAY_OUT = 34  # pixels: the length of the arrow that stands for a missing minimum
_HEAD = 4  # pixels from its middle
_STRAY = 0.35  # of its length: how far from a lengthened arrow's tip the run may be after as many steps
_ROUND_A_MARK = ((-1, 0), (1, 0), (0, 1), (0, -1), (-1, 1), (1, 1), (-1, -1), (1, -1))


class Contour(MapFigure):
    panel = "contour"
    result: Basins | TracedContours | None

    _slice: Array | None = None  # a point of the slice that was drawn last
    _paths_drawn: Sequence[Array] = ()  # as segments, which the label of a step keeps off
    _divergence: CornerNotice | None = None

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.objective.parameters >= 2

    @cached_property
    def surface(self) -> Surface:
        """The chosen run's surface; but beside the raw contours, a scaled run's, so that the two always differ."""
        scaled = [run.surface for run in (self.run, *self.solution.runs) if run.spec.scaling != "none"]
        return scaled[0] if scaled and "raw-contour" in self.view.panels else self.run.surface

    @cached_property
    def drawn_runs(self) -> tuple[int, ...]:
        """Beside the raw contours, only those that descend on these. A raw run would seem to bounce in the bowl."""
        shown = self.solution.shown
        if self.surface.scaling == "none" or "raw-contour" not in self.view.panels:
            return shown
        return tuple(index for index in shown if self.scene.runs[index].scaling == self.surface.scaling)

    def heading(self) -> str:
        if self.fold:
            return _("Loss over all {count} parameters").format(count=self.objective.parameters)
        text = _("Loss over ({first}, {second})") if self.shows("contours") else _("The plane of ({first}, {second})")
        return text.format(first=self.plane_symbols[0], second=self.plane_symbols[1])

    def subtitle(self, step: int) -> str:
        notes = []
        if self.surface.scaling != "none":
            notes.append(_("Scaling: {scaling}").format(scaling=_(SCALINGS[self.surface.scaling])))
        if self._basins:
            notes.append(_("colored by the minimum that a start leads to; plain if it reaches none"))
        if self.falls_for_ever:
            notes.append(_("no minimum"))
        if self.sliced:
            notes.append(self._note_on_slice())
        elif self.fold and not self.surface.bowl:
            notes.append(_("true losses, rough distances"))
        elif not (self.objective.formula or self.falls_for_ever):
            notes += self._notes_on_shape()
        elif self.objective.is_typed and self.shows("optimum") and not self._basins:
            notes.append(what_was_found(self.objective))
        return " · ".join(notes)

    def _note_on_slice(self) -> str:
        if self.is_slow:
            return _("too many rows to draw the slice through each step")
        return _("a slice: the other parameters are held where the run is now")

    def _notes_on_shape(self) -> list[str]:
        if self.objective.rests_on_corner:  # which has no curvature to report
            return [] if self.solution.equal_axes(self.surface.scaling) else [_("unequal axes")]
        if self.surface.condition == np.inf:
            return [_("a whole line of minima") if self.surface.bowl else _("flat in some direction at the minimum")]
        equal = self.solution.equal_axes(self.surface.scaling)
        if not self.shows("bowl-axes") and (equal or not self.run.spec.max_steps):
            return []
        notes = [] if equal else [_("unequal axes")]
        condition = number(self.surface.condition, 3)
        if self.surface.bowl:
            notes.append(_("condition number {value}").format(value=condition))
        else:
            notes.append(_("condition number {value} at the minimum").format(value=condition))
        return notes

    @cached_property
    def sliced(self) -> bool:
        """Whether the view asks for two of many parameters, so that the ground changes with the step."""
        names_a_pair = self.pair != [0, 1] or (self.shows("penalty") and bool(self.scene.model.penalties))
        return bool(self.rest) and (self.view.others == "current" or names_a_pair or self.falls_for_ever)

    def axes(self) -> Axes:
        return holding_diamond(self, super().axes()) if self.shows("penalty") else super().axes()

    def blank_axes(self) -> Axes:
        return self.plane_axes()

    def _held(self, step: int) -> Array | None:
        return self.point(self.chosen, self.own_step(step)) if self.sliced else None

    # The ground

    @property
    def _basins(self) -> Basins | None:
        return self.result if isinstance(self.result, Basins) else None

    def study(self) -> Study | None:
        if self.is_slow and (self.shows("contours") or self.shows("gradients")) and not self.sliced:
            return self.tracing(self.zoomed_axes(self.panel) or self.axes())
        return overlays.basin_study(self) if "basins" in PANELS[self.panel].layers else None

    def backdrop_key(self) -> object:
        return self.ground_key, self.sliced, self.result

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.shows("optimum"):
            for minimum in self.minima:
                canvas.reserve(canvas.px(*minimum), 11)
        if self.shows("contours"):
            draw_height_key(canvas)
        if not self.sliced:
            self.draw_ground(canvas)
            self._draw_overlays(canvas)

    @property
    def _shows_bowl_axes(self) -> bool:
        has_bowl = self.objective.has_minimum and not self.objective.rests_on_corner
        return self.solution.regression is not None and has_bowl and self.shows("bowl-axes")

    def _draw_overlays(self, canvas: Canvas) -> None:
        if self._basins:
            overlays.draw_basins(self, canvas, self._basins)
        if self._shows_bowl_axes:
            overlays.draw_bowl_axes(self, canvas)
        if self.shows("penalty"):
            draw_penalty(self, canvas)

    @property
    def ground_moves(self) -> bool:
        return self.sliced

    def draw_under_paths(self, canvas: Canvas, step: int) -> None:
        self._slice = self._held(step)
        self.draw_ground(canvas, self._slice)
        self._draw_overlays(canvas)

    # The runs

    def paths(self) -> list[Path]:
        return [self.path_of(index) for index in self.drawn_runs]

    @property
    def _starts_on_top(self) -> list[int]:
        """The drawn runs, without those whose start lies under that of a later one."""
        on_top = {self.solution.runs[index].spec.start: index for index in self.drawn_runs}
        return [index for index in self.drawn_runs if index in on_top.values()]

    def draw_runs(self, canvas: Canvas) -> None:
        theme = canvas.theme
        self._paths_drawn = list(canvas.inked)
        starts = {index: self._pixel(canvas, index, 0) for index in self._starts_on_top if self.shows("path")}
        for index, start in starts.items():
            canvas.marker(start, theme.paper, 6.5, edge=theme.run(index))
            canvas.reserve(start, 8)
        primes = [] if self.surface.scaling == "none" or self.fold else primes_of(self.solution, self.surface)
        if primes and has_clear_corner(canvas, primes):  # on a small map, the path matters more
            CornerNotice(canvas, primes).write(canvas, theme.ink)
        self._divergence = divergence_notice(self, canvas)
        if self.shows("optimum") and self.solution.regression and len(self.minima):
            _name_mark(canvas, _("minimum"), canvas.px(*self.centre))
        if self.shows("optimum") and self.falls_for_ever and not self.sliced:
            self._point_downhill(canvas)
        if starts:
            _name_mark(canvas, _("start"), starts[self.drawn_runs[-1]])
        self.label_ground(canvas)

    def _point_downhill(self, canvas: Canvas) -> None:
        """Draw an arrow where a ray of ever larger weights, which all separate the classes, leaves the plot."""
        origin = canvas.px(0, 0)
        way = canvas.px(*self.centre) - origin
        way /= np.hypot(*way) or 1.0
        inside = (canvas.left + 6, canvas.top + 6, canvas.right - 6, canvas.bottom - 6)
        for tip in thinning.clip(origin[None], origin[None] + 1e7 * way, inside)[:, 2:4]:
            tail = tip - _WAY_OUT * way
            canvas.arrow(tail, tip, canvas.theme.ink, 2.2, 11)
            _name_mark(canvas, _("falls for ever"), tail)

    def label_ground(self, canvas: Canvas) -> None:
        if self._shows_bowl_axes:
            overlays.name_bowl_axes(self, canvas)
        self.label_contours(canvas, self._slice)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if self.shows("optimum"):
            self._draw_minima(canvas)
        own = self.own_step(step)
        if not self.shows("path") or self.chosen not in self.drawn_runs:
            return
        if self.run.verdict == "diverged":
            self._draw_divergence(canvas, step)
        if self.shows("arrow") and own < self.run.steps:
            if self.run.during(own).batches:
                overlays.draw_gradients(self, canvas, own)
            elif not (draw_step_picture(self, canvas, own) or draw_bend(self, canvas, own)):
                self._draw_next_step(canvas, own)

    def _draw_divergence(self, canvas: Canvas, step: int) -> None:
        own = self.own_step(step)
        if not self.run.during(own).batches and self.run.recorded is None:
            draw_hops(canvas, canvas.px(*self.spots(self.chosen, slice(max(own - HOPS, 0), own + 1)).T), own)
        if self._divergence and has_risen(self, step):
            self._divergence.write(canvas, canvas.theme.alarm)

    def _draw_minima(self, canvas: Canvas) -> None:
        for index, minimum in enumerate(self.minima):
            spot = canvas.px(*minimum)
            if self._basins:
                canvas.marker(spot, overlays.basin_colour(canvas, index), 12)
            overlays.draw_minimum(canvas, spot, self.is_lowest(index))

    def _draw_next_step(self, canvas: Canvas, step: int) -> None:
        here, there = canvas.px(
            *np.transpose([self.spot(self.chosen, each) for each in (step, self.run.next_step(step))])
        )
        if canvas.holds(here) and not (step and self.run.verdict == "diverged"):  # it would hide the zigzag
            if 1e-3 < math.dist(here, there) < _SHORT_STEP:
                there = self._lengthened(canvas, step, here, there)
            canvas.arrow(here, there, canvas.theme.ink, 1.8)

    def _lengthened(self, canvas: Canvas, step: int, here: Array, there: Array) -> Array:
        """The tip of a longer arrow, if the run really goes that way for so long and there is room to say so."""
        length = math.dist(here, there)
        factor = nice_step(26 / length)
        tip = here + factor * (there - here)
        reached = self._pixel(canvas, self.chosen, min(step + round(factor), self.run.steps))
        if not (canvas.holds(tip) and math.dist(tip, reached) < _STRAY * factor * length):
            return there
        canvas.reserve(here, 7)
        inked = canvas.inked
        canvas.inked = list(self._paths_drawn)
        named = _name_mark(canvas, _("next step ×{factor:,.0f}").format(factor=factor), tip)
        canvas.inked = inked
        return tip if named else there

    def _pixel(self, canvas: Canvas, index: int, step: int) -> Array:
        return canvas.px(*self.spot(index, step))

    # Gestures

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        if not self.can_place_start:
            return []
        starts = {index: self.spot(index, 0) for index in self.distinct_starts()}
        return [
            PointHandle((x, y), partial(self.start_at, index), canvas.theme.run(index))
            for index, (x, y) in starts.items()
        ]

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        spot = self.spot(self.chosen, self.own_step(pointer.step))  # on the head, read what the player does
        if not math.dist(canvas.px(*spot), pointer.position) <= _HEAD:
            spot = np.array(canvas.value(pointer.position))
        held = self._held(pointer.step)
        parts = [f"{self.view.symbols.loss} = {number(self.surface.best_loss + float(self.excess_at(spot, held)), 5)}"]
        if not self.fold:
            theta = self.surface.to_data(self.completed(spot, held))
            parts += [f"{self.symbols[index]} = {number(theta[index], 4)}" for index in self.pair]
        return ",  ".join(parts)


class RawContour(Contour):
    """The same in the data's own units, to stand beside a scaled one."""

    panel = "raw-contour"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and any(run.scaling != "none" for run in solution.scene.runs)

    @cached_property
    def surface(self) -> Surface:
        return self.objective.surface("none")


def _name_mark(canvas: Canvas, text: str, mark: Array) -> bool:
    """Write beside a mark, on the first side that is clear."""
    x, y = mark
    across = text_width(text) / 2 + 15
    down = LINE / 2 + 12
    places = [(x + right * (across - 8 * abs(below)), y + below * down) for right, below in _ROUND_A_MARK]
    return canvas.label(text, places, canvas.theme.ink)
