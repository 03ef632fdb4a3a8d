"""The loss as a surface in 3D, with the paths on it."""

from functools import cached_property, lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF

from gd_explorer.core.data import Array
from gd_explorer.core.terrain import TerrainProblem
from gd_explorer.figures.axes import Axes, Axis
from gd_explorer.figures.canvas import Canvas
from gd_explorer.figures.figure import Drag, Path, Pointer
from gd_explorer.figures.plane import PlaneFigure
from gd_explorer.figures.primitives import brush_of, filled, pen_of
from gd_explorer.figures.projection import Camera
from gd_explorer.figures.theme import Theme, mix
from gd_explorer.figures.track import Track
from gd_explorer.i18n import N_, _

_CELLS, _FINE_CELLS = 28, 48  # along each side, of a bowl and of a landscape
_HEIGHTS, _LIGHTS = 24, 12  # tones
_CORNERS = PrimitiveArray(QPointF, 2)


class LossSurface(PlaneFigure):
    title = N_("Loss surface")
    zoomable = False

    _camera: Camera | None = None
    _laid: tuple[Canvas, list[tuple[Track, Array]]] | None = None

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
        cells = _FINE_CELLS if isinstance(self.problem, TerrainProblem) else _CELLS
        sides = (np.linspace(axis.low, axis.high, cells + 1) for axis in (floor.x, floor.y))
        spots = np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1)
        return floor, spots, np.nan_to_num(self._excess(spots), nan=1e300, posinf=1e300)

    @cached_property
    def box(self) -> tuple[Axis, Axis, Axis]:
        """The height is logarithmic where steep walls would otherwise flatten the valley."""
        floor, _spots, excess = self._grid
        top, best = float(excess.max()) or 1.0, self.problem.best_loss
        if self.view.log_loss or (isinstance(self.problem, TerrainProblem) and top > 200):
            unit = top / 250
            return floor.x, floor.y, Axis(0, top, _("loss − best") if best else _("loss"), "log-count", unit)
        return floor.x, floor.y, Axis(0, 1, _("loss")).spanning(best, best + top)

    def camera(self, canvas: Canvas) -> Camera:
        self._camera = self._camera or Camera(canvas.rect.adjusted(0, 4, 0, 6), self.box, self.view)
        return self._camera

    def _in_cube(self, canvas: Canvas, spots: Array, excess: Array) -> Array:
        height = excess + self.problem.best_loss * (self.box[2].scale == "linear")
        return self.camera(canvas).cube(spots[..., 0], spots[..., 1], height)

    def backdrop_key(self) -> object:
        return self.surface, self.pair, self.box, self.view.turn, self.view.tilt

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.camera(canvas).draw_walls(canvas)
        if self.shows("contours"):
            self._draw_mesh(canvas)

    def _draw_mesh(self, canvas: Canvas) -> None:
        camera, painter = self.camera(canvas), canvas.painter
        mesh = self._in_cube(canvas, *self._grid[1:])
        cells = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2).reshape(-1, 4, 3)
        # Over a regular grid, whatever stands nearer on the floor hides what stands behind, whatever its height.
        cells = cells[np.argsort(camera.depth(cells.mean(axis=1) * (1, 1, 0)), kind="stable")]
        normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1])
        lamp = camera.towards + np.array([0, 0, 1.0]) + 0.6 * np.cross(camera.towards, (0, 0, 1))
        lit = normals @ lamp / np.linalg.norm(normals, axis=1) / np.linalg.norm(lamp)
        lights = np.round(np.clip(lit, 0, 1) * _LIGHTS).astype(int).tolist()
        heights = np.round(np.clip(cells[:, :, 2].mean(axis=1), 0, 1) * _HEIGHTS).astype(int).tolist()
        corners = filled(_CORNERS, camera.project(cells).reshape(-1, 2)).instances()
        tones = _tones(canvas.theme)
        for first, height, light in zip(range(0, len(corners), 4), heights, lights, strict=True):
            fill, edge = tones[height][light]
            painter.setBrush(brush_of(fill))
            painter.setPen(pen_of(edge, 0.0 if canvas.on_screen else 0.5, (), square=True))
            painter.drawConvexPolygon(corners[first : first + 4])

    def _tracks(self, canvas: Canvas) -> tuple[Canvas, list[tuple[Track, Array]]]:
        """A canvas whose values are pixels, and on it each run's track, with its points in the cube."""
        if not self._laid:
            axes = Axes(Axis(canvas.left, canvas.right), Axis(canvas.bottom, canvas.top))
            flat, tracks = Canvas(canvas.rect, axes, canvas.theme, canvas.on_screen), []
            for index in self.solution.shown if self.shows("path") else ():
                spots = self.points(index)[:, self.pair]
                cube = self._in_cube(
                    canvas, spots, self._excess(spots) if self.rest else self.solution.runs[index].excess
                )
                pixels = self.camera(canvas).project(cube)
                pixels[~_inside(cube)] = np.nan
                tracks.append(
                    (Track(flat, Path(index, *pixels.T), self.solution.runs[index].verdict == "diverged"), cube)
                )
            self._laid = flat, tracks
        self._laid[0].painter = canvas.painter
        return self._laid

    def draw_runs(self, canvas: Canvas) -> None:
        for track, _cube in self._tracks(canvas)[1]:
            if self.shows("ahead"):
                track.draw_ahead()
            canvas.marker(track.points[0], canvas.theme.paper, 5.5, edge=track.colour)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        camera, theme = self.camera(canvas), canvas.theme
        if self.shows("optimum"):
            minima = self.problem.minima if isinstance(self.problem, TerrainProblem) else self.surface.optimum[None]
            heights = self.surface.excess(minima) * isinstance(self.problem, TerrainProblem)
            for spot, height in zip(
                camera.project(self._in_cube(canvas, minima[:, self.pair], heights)), heights, strict=True
            ):
                canvas.marker(spot, theme.best if height < 1e-9 else theme.paper, 8, "star", theme.best)
        for track, cube in self._tracks(canvas)[1]:
            own = self.solution.step_of(track.path.run, step)
            track.draw_behind(0, own)
            if _inside(cube[own]):
                track.draw_head(own)
            elif len(seen := np.flatnonzero(np.isfinite(track.points[:own, 0]))):
                last, gone = cube[seen[-1] : seen[-1] + 2]
                canvas.arrow(camera.project(last), camera.project(_exit(last, gone)), track.colour, 2.0, 13)

    def grab(self, canvas: Canvas, pointer: Pointer) -> Drag | None:
        return self.camera(canvas).turning(pointer.position)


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
