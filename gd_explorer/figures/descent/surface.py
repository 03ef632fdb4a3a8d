"""The loss as a surface in 3D, with the paths on it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.figures.figure import Path
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.figures.track import Track
from gd_explorer.figures.turning import TurningFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.projection import Camera
from gd_explorer.plotting.theme import Theme, mix, translucent

_CELLS, _FINE_CELLS = 28, 48  # along each side, of a bowl and of a landscape
_SIGHTS = 160  # spots along each side at which it is worked out whether the surface hides itself
_DIM = 0.3  # the opacity of what it hides
_HEIGHTS, _LIGHTS = 24, 12  # tones


class _Trail(NamedTuple):
    cube: Array  # (steps, 3)
    hidden: Array  # (steps,)
    seen: Track
    unseen: Track | None


class LossSurface(TurningFigure, PlaneFigure):
    panel = "surface"
    title = N_("Loss surface")
    zoomable = False

    _camera: Camera | None = None
    _laid: tuple[Canvas, list[_Trail]] | None = None
    _shadow: Array | None = None

    def subtitle(self, step: int) -> str:
        notes = [_("logarithmic height")] * (self.box[2].scale != "linear")
        return " · ".join(notes + [_("the other parameters at their best")] * bool(self.rest))

    def axes(self) -> None:  # type: ignore[override]
        return None

    def _excess(self, spots: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.surface.excess(self.completed(spots))

    @cached_property
    def _grid(self) -> tuple[Axes, Array, Array]:
        """The floor's axes, the mesh's corners on it as (n, n, 2), and the excess loss at each."""
        floor = super().axes()
        terrain = self.objective.formula if isinstance(self.objective, FormulaObjective) else None
        spots = _even_spots(floor, (_FINE_CELLS if terrain else _CELLS) + 1)
        if terrain and terrain.valley:  # a square mesh would cut across it, and leave a row of false dips
            up = self.pair.index(1)
            axis, share = (floor.x, floor.y)[up], np.expand_dims(np.linspace(-1, 1, len(spots)), 1 - up)
            middle = np.clip(terrain.valley(spots[..., 1 - up]), axis.low, axis.high)
            spots[..., up] = middle + np.abs(share) ** 1.4 * (np.where(share < 0, axis.low, axis.high) - middle)
        return floor, spots, self._finite_excess(spots)

    def _finite_excess(self, spots: Array) -> Array:
        return np.nan_to_num(self._excess(spots), nan=1e300, posinf=1e300)

    @cached_property
    def box(self) -> tuple[Axis, Axis, Axis]:
        """The height is logarithmic where steep walls would otherwise flatten the valley."""
        floor, _spots, excess = self._grid
        top, best = float(excess.max()) or 1.0, self.objective.best_loss
        if self.view.log_loss or (isinstance(self.objective, FormulaObjective) and top > 200):
            unit = top / 250
            return floor.x, floor.y, Axis(0, top, _("loss − best") if best else _("loss"), "log-count", unit)
        return floor.x, floor.y, Axis(0, 1, _("loss")).spanning(best, best + top)

    def camera(self, canvas: Canvas) -> Camera:
        self._camera = self._camera or Camera(canvas.rect.adjusted(0, 4, 0, 6), self.box, self.viewpoint)
        return self._camera

    def _in_cube(self, canvas: Canvas, spots: Array, excess: Array) -> Array:
        height = excess + self.objective.best_loss * (self.box[2].scale == "linear")
        return self.camera(canvas).cube(spots, height)

    def _hidden(self, canvas: Canvas, points: Array) -> Array:
        """Which of these points, on the surface and in the cube, lie behind another part of it."""
        if not self.shows("contours"):
            return np.zeros(len(points), bool)
        if self._shadow is None:
            spots = _even_spots(self._grid[0], _SIGHTS)
            self._shadow = self.camera(canvas).hidden(self._in_cube(canvas, spots, self._finite_excess(spots))[..., 2])
        inside = _inside(points)
        x, y = ((np.where(inside, points[:, axis], 0) * (_SIGHTS - 1) + 0.5).astype(np.intp) for axis in (0, 1))
        return self._shadow[x, y] & inside

    def backdrop_key(self) -> object:
        return self.surface, self.pair, self.box, self.view.turn, self.view.tilt

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.camera(canvas).draw_walls(canvas)
        if self.shows("contours"):
            self._draw_mesh(canvas)

    def _draw_mesh(self, canvas: Canvas) -> None:
        camera = self.camera(canvas)
        mesh = self._in_cube(canvas, *self._grid[1:])
        cells = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2).reshape(-1, 4, 3)
        cells = cells[_far_to_near(mesh, camera.towards, self.pair.index(1) if 1 in self.pair else 1)]
        normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1])
        cells, normals = cells[normals[:, 2] > 0], normals[normals[:, 2] > 0]  # some have no area where a valley leaves
        lamp = camera.towards + np.array([0, 0, 1.0]) + 0.6 * np.cross(camera.towards, (0, 0, 1))
        lit = normals @ lamp / np.linalg.norm(normals, axis=1) / np.linalg.norm(lamp)
        lights = np.round(np.clip(lit, 0, 1) * _LIGHTS).astype(int).tolist()
        heights = np.round(np.clip(cells[:, :, 2].mean(axis=1), 0, 1) * _HEIGHTS).astype(int).tolist()
        tones = _tones(canvas.theme)
        colours = [tones[height][light] for height, light in zip(heights, lights, strict=True)]
        canvas.mesh(camera.project(cells), colours)

    def _trails(self, canvas: Canvas) -> list[_Trail]:
        """Each run's, on a canvas whose values are pixels."""
        if not self._laid:
            axes = Axes(Axis(canvas.left, canvas.right), Axis(canvas.bottom, canvas.top))
            flat = Canvas(canvas.rect, axes, canvas.theme, canvas.on_screen)
            self._laid = flat, [self._trail(canvas, flat, index) for index in self.solution.shown if self.shows("path")]
        self._laid[0].device = canvas.device
        return self._laid[1]

    def _trail(self, canvas: Canvas, flat: Canvas, index: int) -> _Trail:
        run, spots = self.solution.runs[index], self.points(index)[:, self.pair]
        cube = self._in_cube(canvas, spots, self._excess(spots) if self.rest else run.excess)
        pixels, inside, hidden = self.camera(canvas).project(cube), _inside(cube), self._hidden(canvas, cube)

        def path(kept: Array, dots: bool) -> Path:
            x, y = (np.where(kept & inside, side, np.nan) for side in pixels.T)
            return Path(index, x, y, dots=dots)

        unseen = None
        if hidden.any():  # with a step to each side, to meet the rest
            widened = hidden | np.append(hidden[1:], False) | np.append(False, hidden[:-1])
            unseen = Track(flat, path(widened, dots=False), diverges=False)
            unseen.colour = translucent(unseen.colour, _DIM)
        return _Trail(cube, hidden, Track(flat, path(~hidden, dots=True), run.verdict == "diverged"), unseen)

    def draw_runs(self, canvas: Canvas) -> None:
        for cube, hidden, seen, unseen in self._trails(canvas):
            if self.shows("ahead"):
                if unseen:
                    canvas.stroke(unseen.segments, translucent(seen.colour, _DIM / 2), 1.0, dense=unseen.dense)
                seen.draw_ahead()
            fill, edge = (None, unseen.colour) if unseen and hidden[0] else (canvas.theme.paper, seen.colour)
            canvas.marker(self.camera(canvas).project(cube[0]), fill, 5.5, edge=edge)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        camera, theme = self.camera(canvas), canvas.theme
        if self.shows("optimum"):
            minima = self.surface.minima
            heights = self.surface.excess(minima) * isinstance(self.objective, FormulaObjective)
            stars = self._in_cube(canvas, minima[:, self.pair], heights)
            for spot, height, behind in zip(camera.project(stars), heights, self._hidden(canvas, stars), strict=True):
                ink = translucent(theme.best, 0.8 * _DIM) if behind else theme.best
                if height < 1e-9:
                    canvas.marker(spot, ink, 8, "star", None if behind else ink)
                else:
                    canvas.marker(spot, None if behind else theme.paper, 8, "star", ink)
        for cube, hidden, seen, unseen in self._trails(canvas):
            own = self.solution.step_of(seen.path.run, step)
            if unseen:
                unseen.draw_behind(0, own)
            seen.draw_behind(0, own)
            if _inside(cube[own]):
                (unseen if unseen and hidden[own] else seen).draw_head(own)
            elif len(within := np.flatnonzero(np.isfinite(seen.points[:own, 0]) | hidden[:own])):
                last, gone = cube[within[-1] : within[-1] + 2]
                canvas.arrow(camera.project(last), camera.project(_exit(last, gone)), seen.colour, 2.0, 13)


def _even_spots(floor: Axes, count: int) -> Array:
    sides = (np.linspace(axis.low, axis.high, count) for axis in (floor.x, floor.y))
    return np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1)


def _far_to_near(mesh: Array, towards: Array, along: int) -> Array:
    """An order of the cells in which none is drawn after one that hides it.

    They lie in straight strips that run along one axis. Within a strip, each edge tells which neighbor is nearer.
    """
    across = 1 - along
    edges = np.delete(np.diff(mesh, axis=across), -1, axis=along)
    facing = edges[..., across] * towards[along] - edges[..., along] * towards[across]
    within = np.cumsum(np.where(facing > 0, 1, -1), axis=along)
    strips = np.indices(within.shape)[across] * (1 if towards[across] > 0 else -1)
    return np.lexsort((within.ravel(), strips.ravel()))


def _inside(points: Array) -> Array:
    near = np.abs(points - 0.5) <= 0.5 + 1e-6
    return near[..., 0] & near[..., 1] & near[..., 2]


def _exit(start: Array, end: Array) -> Array:
    """Where the way from a point in the cube to one outside it leaves."""
    way = np.nan_to_num(end - start, posinf=1e300, neginf=-1e300)
    with np.errstate(all="ignore"):
        return start + way * np.where(way != 0, ((way > 0) - start) / way, 1.0).min()


@lru_cache(4)
def _tones(theme: Theme) -> list[list[tuple[str, str]]]:
    """Fill and edge, by height and then by light. Deeper with a lower loss, as the contour's bands are."""

    def tone(height: int, light: int) -> tuple[str, str]:
        fill = mix(theme.band(1 - 0.8 * (height / _HEIGHTS) ** 0.7), "#0b1a30", 0.24 * (1 - light / _LIGHTS))
        return fill, mix(fill, theme.data, 0.25)

    return [[tone(height, light) for light in range(_LIGHTS + 1)] for height in range(_HEIGHTS + 1)]
