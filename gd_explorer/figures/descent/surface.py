"""The loss as a surface in 3D, with the paths on it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.figures.figure import Path, Study
from gd_explorer.figures.kept import kept
from gd_explorer.figures.main.maps.ground import MapFigure
from gd_explorer.figures.track import Track, with_history
from gd_explorer.figures.turning import TurningFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.levels import even_levels, levels
from gd_explorer.plotting.projection import Camera, Viewpoint, in_cube
from gd_explorer.plotting.sheet import Sheet, height_on
from gd_explorer.plotting.theme import DOTTED, translucent

_CORNERS = 29  # of the mesh along each side, where each costs a pass over the rows
_FINE_CORNERS = 49
_CORNERS_FOR_CLASSES = 97  # where they are few. Their valley is a thin wedge, in which a coarse mesh leaves false dips
_FEW_CLASSES_WORK = 2000
_TYPED_CORNERS = 90  # nothing is known of where it bends
_SIGHTS = 80  # spots along each side at which it is worked out whether the surface hides itself
_AT_ONCE = 1_000_000  # multiplications that may be done while the window waits
_DIM = 0.6  # the opacity of what the surface hides
_LIFT = 0.22  # of the box's height, between the floor's contours and the bottom of the surface
_RIM = 1.5  # the height at which a bowl is cut off, as a multiple of the highest start's
_STEEP = 0.12  # of the height, under which half of a landscape with steep walls lies
_CONTOURS = 12  # at most
_LEAST_TILT = 8.0  # degrees; the layers of a sheet cannot be seen edge on


class _Trail(NamedTuple):
    """A run's path on the surface."""

    cube: Array  # (steps, 3)
    hidden: Array  # (steps,) booleans
    seen: Track
    unseen: Track | None
    on_floor: Track


class LossSurface(TurningFigure, MapFigure):
    panel = "surface"
    result: Array | None

    _camera: Camera | None = None
    _laid: tuple[Canvas, list[_Trail]] | None = None
    _shadow: Array | None = None

    def subtitle(self, step: int) -> str:
        notes = []
        if self._logarithmic:
            notes.append(_("logarithmic height"))
        if self.fold and not self.surface.bowl:
            notes.append(_("true losses, rough distances"))
        return " · ".join(notes)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.view.turn, max(self.view.tilt, _LEAST_TILT))

    def axes(self) -> None:  # type: ignore[override]
        return None

    def _axis_names(self) -> list[str]:
        return [_("steepest"), _("the others")] if self.fold else self.plane_symbols

    # The heights

    @cached_property
    def _floor(self) -> Axes:
        """The map's frame, widened to put the optimum of a bowl in its middle."""
        axes = super().axes()
        if self.objective.formula or self.falls_for_ever:
            return axes
        reach = 1.15 * np.abs(np.array([axes.x.span, axes.y.span]) - self.centre[:, None]).max(axis=1)
        if axes.equal:
            reach = np.full(2, reach.max())
        x, y = map(Axis.spanning, (axes.x, axes.y), self.centre - reach, self.centre + reach)
        return Axes(x, y)

    @cached_property
    def _sampled(self) -> bool:
        """Whether each height costs a pass over the rows. Then only those at the mesh's corners are worked out."""
        return self.solution.regression is not None and not self.is_bowl

    @property
    def _sampling(self) -> Study:
        return Study(_excess_at_corners, (self.surface, tuple(self.pair), self._floor, self._corners))

    @property
    def _corners(self) -> int:
        """How many the mesh has along each side."""
        if not self._sampled:
            return _FINE_CORNERS
        is_cheap = self.surface.work_per_point <= _FEW_CLASSES_WORK
        return _CORNERS_FOR_CLASSES if self.objective.classifies and is_cheap else _CORNERS

    def study(self) -> Study | None:
        slow = self._sampled and self.surface.work_per_point * self._corners**2 > _AT_ONCE
        return self._sampling if slow else None

    @cached_property
    def mesh(self) -> tuple[Array, Array]:
        """The mesh's corners on the floor as (n, n, 2), and the excess loss at each."""
        formula = self.objective.formula
        if self.objective.is_typed:
            spots = _even_spots(self._floor, _TYPED_CORNERS)
            return spots, self._excess(spots).clip(-1e300, 1e300)
        spots = _even_spots(self._floor, self._corners)
        if self._sampled:
            return spots, _finite(self._sampling.run(unwatched) if self.result is None else self.result)
        if formula and formula.valley:  # a square mesh would cut across it, and leave a row of false dips
            up = self.pair.index(1)
            axis = (self._floor.x, self._floor.y)[up]
            share = np.expand_dims(np.linspace(-1, 1, len(spots)), 1 - up)
            middle = np.clip(formula.valley(spots[..., 1 - up]), axis.low, axis.high)
            spots[..., up] = middle + np.abs(share) ** 1.4 * (np.where(share < 0, axis.low, axis.high) - middle)
        if not formula:  # finer round the minimum, where a logarithmic height makes a funnel
            offsets = spots - self.centre
            spots = self.centre + offsets * np.sqrt(np.abs(offsets / offsets[-1, -1]))
        return spots, _finite(self._excess(spots))

    def _excess(self, spots: Array) -> Array:
        """The loss above the best at (..., 2) spots of the floor."""
        with np.errstate(all="ignore"):
            if self._sampled:
                shares = self._floor.x.share(spots[..., 0]), self._floor.y.share(spots[..., 1])
                return height_on(self.mesh[1], np.stack(shares, axis=-1))
            return self.excess_at(spots)

    @cached_property
    def _top(self) -> float:
        """The excess loss at the top of the box."""
        if self.relief and not self.objective.formula:
            return _RIM * self.relief.top
        formula = self.objective.formula
        if formula and formula.ceiling is not None:
            starts = [self.solution.runs[index].excess[0] for index in self.solution.shown]
            return float(max(formula.ceiling - self.objective.best_loss, *starts, 1e-300))
        return float(self.mesh[1].max()) or 1.0

    @property
    def _logarithmic(self) -> bool:
        """Whether the height is, as when steep walls would otherwise flatten a landscape's valley."""
        formula = self.objective.formula
        if formula and formula.is_typed:
            is_steep = np.nanmedian(self.mesh[1]) < _STEEP * self._top and not formula.has_poles
            return self.objective.has_minimum and (self.view.log_loss or bool(is_steep))
        return self.view.log_loss or (formula is not None and self._top > 200)

    @cached_property
    def box(self) -> tuple[Axis, Axis, Axis]:
        best = self.objective.best_loss
        if self._logarithmic:
            height = Axis(0, self._top, _("loss − best") if best else _("loss"), "log-count", unit=self._top / 250)
        else:
            height = Axis(0, 1, _("loss")).spanning(best, best + self._top)
        return self._floor.x, self._floor.y, height

    # What the eye sees

    def camera(self, canvas: Canvas) -> Camera:
        if self._camera is None:
            self._camera = Camera(canvas.rect.adjusted(0, 4, 0, 6), self.box, self.viewpoint, _LIFT)
        return self._camera

    def _in_cube(self, spots: Array, excess: Array) -> Array:
        return in_cube(self.box, spots, excess if self._logarithmic else excess + self.objective.best_loss, _LIFT)

    @property
    def _shape_key(self) -> tuple[object, ...]:
        """Whatever the surface's shape in the cube depends on."""
        return *self.plane_key, self.box

    def _new_sheet(self) -> Sheet:
        best = self.objective.best_loss
        if self._logarithmic:
            contours = levels(self._top / 600, self._top, best)
        else:
            contours = even_levels(0.0, self._top, best, _CONTOURS)
            if contours and self.objective.has_minimum:  # or the broad bottom would be bare
                contours += levels(self._top / 250, 0.6 * contours[-1].excess, best, fewest=0)
        heights = self._in_cube(self.centre, np.array([level.excess for level in contours]))[:, 2]
        corners = self._in_cube(*self.mesh).clip(-1e6, 1e6)
        corners[_across_a_pole(corners[..., 2]), 2] = np.nan
        return Sheet(corners, _LIFT, heights.tolist())

    def _heights_in_sight(self) -> Array:
        spots = _even_spots(self._floor, _SIGHTS)
        return self._in_cube(spots, _finite(self._excess(spots)))[..., 2]

    def _hidden(self, canvas: Canvas, points: Array) -> Array:
        """Which of these points, on the surface and in the cube, lie behind another part of it."""
        if not self.shows("contours"):
            return np.zeros(len(points), bool)
        if self._shadow is None:
            heights = kept(("sights", *self._shape_key), self._heights_in_sight)
            self._shadow = self.camera(canvas).hidden(heights)
        inside = _inside(points)
        x, y = ((np.where(inside, points[:, axis], 0) * (_SIGHTS - 1) + 0.5).astype(np.intp) for axis in (0, 1))
        return np.asarray(self._shadow[x, y] & inside)

    def prepare(self, canvas: Canvas) -> None:
        """Lay each shown run's trail, once, on a canvas whose values are pixels."""
        if self._laid is None:
            pixels = Axes(Axis(canvas.left, canvas.right), Axis(canvas.bottom, canvas.top))
            flat = Canvas(canvas.rect, pixels, canvas.theme, canvas.on_screen)
            shown = self.solution.shown if self.shows("path") else ()
            self._laid = flat, [self._trail(flat, index) for index in shown]

    def _trails(self, canvas: Canvas) -> list[_Trail]:
        self.prepare(canvas)
        assert self._laid
        flat, trails = self._laid
        flat.device = canvas.device
        flat.ink = canvas.ink
        return trails

    def _trail(self, flat: Canvas, index: int) -> _Trail:
        run = self.solution.runs[index]
        spots = self.spots(index)
        cube = self._in_cube(spots, run.excess)
        pixels = self.camera(flat).project(cube)
        inside = _inside(cube)
        hidden = self._hidden(flat, cube)
        tangles = run.has_batches

        def path(kept: Array, dots: bool) -> Path:
            x, y = (np.where(kept & inside, side, np.nan) for side in pixels.T)
            return Path(index, x, y, dots=dots, tangles=tangles)

        seen = Track(flat, with_history(path(~hidden, dots=True), self.solution), diverges=run.verdict == "diverged")
        beneath = self.camera(flat).project(np.where(inside[:, None], cube, np.nan) * (1, 1, 0))
        on_floor = Track(flat, Path(index, beneath[:, 0], beneath[:, 1], dots=False, tangles=tangles), diverges=False)
        if not hidden.any():
            return _Trail(cube, hidden, seen, None, on_floor)
        widened = hidden | np.append(hidden[1:], False) | np.append(False, hidden[:-1])  # to meet the rest
        unseen = Track(flat, path(widened, dots=False), diverges=False)
        unseen.colour = translucent(unseen.colour, _DIM)
        return _Trail(cube, hidden, seen, unseen, on_floor)

    # Drawing

    def backdrop_key(self) -> object:
        return self._shape_key, self.viewpoint

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.camera(canvas).draw_walls(canvas)
        if self.shows("contours"):
            kept(("sheet", *self._shape_key), self._new_sheet).draw(canvas, self.camera(canvas))

    def draw_runs(self, canvas: Canvas) -> None:
        for cube, hidden, seen, unseen, _on_floor in self._trails(canvas):
            if self.shows("ahead"):
                if unseen:
                    canvas.stroke(unseen.segments, unseen.colour, 1.3, dense=unseen.dense)
                seen.draw_ahead()
            start = self.camera(canvas).project(cube[0])
            if unseen and hidden[0]:
                canvas.marker(start, None, 5.5, edge=unseen.colour)
            else:
                canvas.marker(start, canvas.theme.paper, 5.5, edge=seen.colour)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if self.shows("optimum") and len(self.surface.minima):
            self._draw_minima(canvas)
        for trail in self._trails(canvas):
            self._draw_trail(canvas, trail, self.solution.step_of(trail.seen.path.run, step))

    def _draw_minima(self, canvas: Canvas) -> None:
        """Draw stars, which are hollow for minima that are only local."""
        theme = canvas.theme
        minima = self.surface.minima
        is_lowest = [self.is_lowest(index) for index in range(len(minima))]
        heights = np.zeros(len(minima)) if all(is_lowest) else np.where(is_lowest, 0.0, self.surface.excess(minima))
        stars = self._in_cube(self.minima, heights)
        spots = self.camera(canvas).project(stars)
        hidden = self._hidden(canvas, stars)
        for index in np.flatnonzero(_inside(stars)).tolist():
            spot = spots[index]
            behind = hidden[index]
            ink = translucent(theme.best, _DIM) if behind else theme.best
            if is_lowest[index]:
                canvas.marker(spot, ink, 8, "star", None if behind else ink)
            else:
                canvas.marker(spot, None if behind else theme.paper, 8, "star", ink)

    def _draw_trail(self, canvas: Canvas, trail: _Trail, step: int) -> None:
        """Draw it as far as a step, and end it in its head, or in an arrow where it last left the box."""
        cube, hidden, seen, unseen, on_floor = trail
        travelled = on_floor.segments[: on_floor.segments[:, 4].searchsorted(step, side="right")]
        canvas.stroke(travelled, translucent(seen.colour, _DIM), 1.3, dense=on_floor.dense)
        if unseen:
            unseen.draw_behind(0, step)
        seen.draw_behind(0, step)
        if _inside(cube[step]):
            canvas.line(on_floor.points[step], self.camera(canvas).project(cube[step]), seen.colour, 1.3, DOTTED)
            canvas.marker(on_floor.points[step], seen.colour, 2.5)
            track = unseen if unseen and hidden[step] else seen
            track.draw_head(step)
            return
        within = np.flatnonzero(np.isfinite(seen.points[:step, 0]) | hidden[:step])
        if len(within):
            last = cube[within[-1]]
            gone = cube[within[-1] + 1]
            camera = self.camera(canvas)
            canvas.arrow(camera.project(last), camera.project(_exit(last, gone)), seen.colour, 2.0, head=13)


def _even_spots(floor: Axes, count: int) -> Array:
    """(count, count, 2) spots, evenly over the floor."""
    sides = (np.linspace(axis.low, axis.high, count) for axis in (floor.x, floor.y))
    return np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1)


def _excess_at_corners(surface: Surface, pair: tuple[int, int], floor: Axes, corners: int, progress: Progress) -> Array:
    """The loss above the best at the mesh's corners, with the other parameters held at the optimum."""
    points = np.tile(surface.optimum, (corners, corners, 1))
    points[..., list(pair)] = _even_spots(floor, corners)
    excess = np.empty((corners, corners))
    for index, row in enumerate(points):
        progress(index / corners)
        excess[index] = surface.excess(row)
    return excess


def _across_a_pole(heights: Array) -> Array:
    """The corners below the box that have a neighbour above it. A wall between them would be no part of the surface."""
    above = np.pad(heights > 1, 1)
    beside = above[:-2, 1:-1] | above[2:, 1:-1] | above[1:-1, :-2] | above[1:-1, 2:]
    return np.asarray(beside & (heights < _LIFT - 1e-3))


def _finite(excess: Array) -> Array:
    return np.nan_to_num(excess, nan=1e300, posinf=1e300)


def _inside(points: Array) -> Array:
    """Which of (..., 3) points lie in the unit cube."""
    near = np.abs(points - 0.5) <= 0.5 + 1e-6
    return np.asarray(near[..., 0] & near[..., 1] & near[..., 2])


def _exit(start: Array, end: Array) -> Array:
    """Where the way from a point in the cube to one outside it leaves."""
    way = np.nan_to_num(end - start, posinf=1e300, neginf=-1e300)
    walls = np.where(way > 0, 1.0, 0.0)
    with np.errstate(all="ignore"):
        share = np.where(way != 0, (walls - start) / way, 1.0).min()
    return np.asarray(start + share * way)
