"""A figure over a plane: that of two parameters, in the coordinates that the chosen run works in, or a fold of all."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import ref

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure, Path
from gd_explorer.figures.fold import Fold
from gd_explorer.figures.kept import kept
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.levels import Relief

_MARGIN = 0.11  # of the frame, round the starts and the optimum
_HOP_MARGIN = 0.02  # and round the longest hop that does not diverge


class BowlSection(NamedTuple):
    """A bowl's loss over the spots v of a plane, which is floor + ‖factor·(v − centre)‖²."""

    factor: Array
    centre: Array
    floor: float


class PlaneFigure(Figure):
    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.objective.parameters >= 2

    @cached_property
    def surface(self) -> Surface:
        return self.run.surface

    @cached_property
    def pair(self) -> list[int]:
        """The parameters on the two axes, unless all are folded onto them."""
        return self.solution.pair

    @cached_property
    def rest(self) -> list[int]:
        """The other parameters."""
        return [index for index in range(self.objective.parameters) if index not in self.pair]

    @cached_property
    def sliced(self) -> bool:
        """Whether there are other parameters, and they are held where the run is rather than folded in."""
        return bool(self.rest)

    @cached_property
    def fold(self) -> Fold | None:
        return Fold(self.surface, self.point(0, 0)) if self.rest and not self.sliced else None

    @cached_property
    def plane_key(self) -> tuple[object, ...]:
        """Whatever the loss over the plane depends on."""
        return ref(self.surface), tuple(self.pair), self.fold.factor.tobytes() if self.fold else None

    @cached_property
    def plane_symbols(self) -> list[str]:
        """The pair's symbols, primed when they are not the data's own w and b."""
        return [self.symbols[index] + self.surface.prime for index in self.pair]

    def points(self, index: int, steps: slice = slice(None)) -> Array:
        """(steps, parameters) of a run, in this figure's coordinates."""
        run = self.solution.runs[index]
        return self.surface.adopt(run.z[steps], run.surface)

    def point(self, index: int, step: int) -> Array:
        """Where a run is at one of its own steps, in this figure's coordinates."""
        return np.asarray(self.points(index, slice(step, step + 1))[0])

    def spots(self, index: int, steps: slice = slice(None)) -> Array:
        """(steps, 2) of a run, on the plane."""
        points = self.points(index, steps)
        return self.fold.spots(points, self.solution.runs[index].excess[steps]) if self.fold else points[:, self.pair]

    def path_of(self, index: int) -> Path:
        if self.fold:
            x, y = self.spots(index).T
        else:  # with no copy of a long path
            points = self.points(index, slice(None))
            x, y = (points[:, parameter] for parameter in self.pair)
        return Path(index, x, y, tangles=self.solution.runs[index].has_batches)

    def spot(self, index: int, step: int) -> Array:
        return np.asarray(self.spots(index, slice(step, step + 1))[0])

    @cached_property
    def centre(self) -> Array:
        """The optimum's spot."""
        return np.zeros(2) if self.fold else self.surface.optimum[self.pair]

    @cached_property
    def minima(self) -> Array:
        """The spots of the known minima, the optimum's first."""
        return np.zeros((len(self.surface.minima[:1]), 2)) if self.fold else self.surface.minima[:, self.pair]

    def completed(self, spot: Array, held: Array | None = None) -> Array:
        """(..., 2) values of the pair as (..., parameters). The rest are as in `held`, or else at the optimum."""
        base = self.surface.optimum if held is None else held
        whole = np.broadcast_to(base, (*spot.shape[:-1], len(base))).copy()
        whole[..., self.pair] = spot
        return whole

    @property
    def is_bowl(self) -> bool:
        """Whether the loss over the plane is quadratic, so that it has a `section`."""
        return bool(self.fold or self.surface.bowl)

    def excess_at(self, spots: Array, held: Array | None = None) -> Array:
        """The loss above the best at (..., 2) spots."""
        with np.errstate(all="ignore"):
            if self.fold:
                return np.asarray(np.square(spots @ self.fold.factor).sum(axis=-1))
            return self.surface.excess(self.completed(spots, held))

    def section(self, held: Array | None = None) -> BowlSection:
        """The bowl's loss over the plane, with the rest as in `completed`."""
        if self.fold:
            return BowlSection(self.fold.factor, self.centre, self.surface.best_loss)
        bowl = self.surface.bowl
        assert bowl
        factor = bowl.factor[:, self.pair]
        if held is None:
            return BowlSection(factor, self.centre, bowl.best_loss)
        with np.errstate(all="ignore"):
            pull = bowl.factor[:, self.rest] @ (held - bowl.optimum)[self.rest]
            centre = self.centre - np.linalg.pinv(factor) @ pull
            return BowlSection(factor, centre, float(self.surface.loss(self.completed(centre, held))))

    @property
    def falls_for_ever(self) -> bool:
        """Whether the loss is that of separable classes, which goes on falling as the weights grow."""
        return self.objective.classifies and not self.objective.has_minimum

    @property
    def _framed_runs(self) -> list[int]:
        return list(self.solution.shown or (self.chosen,))

    @cached_property
    def relief(self) -> Relief | None:
        """The scale of colours, which reaches up to the highest start whatever the axes show."""
        top = max(float(self.solution.runs[index].excess[0]) for index in self._framed_runs)
        return Relief.up_to(top) if 1e-9 * abs(self.surface.best_loss) < top < np.inf else None

    def axes(self) -> Axes:
        """Round the paths of all rates that converge, so the picture stays put while the rate is dragged."""
        points = np.array([self.point(index, 0) for index in self._framed_runs])
        if self.objective.formula:
            spots = np.vstack([np.array(self.objective.formula.box).T, points])[:, self.pair]
            low, high = spots.min(axis=0), spots.max(axis=0)
        else:
            low, high = kept(("frame", *self.plane_key, points.tobytes()), lambda: self._corners_round(points))
        if self.falls_for_ever:  # there is nothing to frame but the paths
            low, high = self._corners_round_paths() or (low, high)
        blank = self.plane_axes()
        return replace(blank, x=blank.x.spanning(low[0], high[0]), y=blank.y.spanning(low[1], high[1]))

    def plane_axes(self) -> Axes:
        """The two axes, with no ranges yet."""
        x, y = (Axis(0, 1, name) for name in self._axis_names())
        return Axes(x, y, equal=self.solution.equal_axes(self.surface.scaling), grid=False)

    def _corners_round_paths(self) -> tuple[Array, Array] | None:
        """The corners of a box round the runs that do not diverge, with room to go on. None if they stand still."""
        kept_runs = [index for index in self._framed_runs if self.solution.runs[index].verdict != "diverged"]
        spots = np.vstack([self.spot(self.chosen, 0), *map(self.spots, kept_runs)])
        size = np.ptp(spots, axis=0)
        if not size.any():
            return None
        least = 1.0 if self.solution.equal_axes(self.surface.scaling) else 1e-6  # of the longer side
        room = 2 * _MARGIN * np.maximum(size, least * size.max())
        return spots.min(axis=0) - room, spots.max(axis=0) + room

    def _axis_names(self) -> list[str]:
        if not self.fold:
            return self.plane_symbols
        names = []
        plain = _("steepest direction"), _("other directions")
        for name, leading in zip(plain, self.fold.leading_parameters(), strict=True):
            symbols = ", ".join(self.symbols[index] + self.surface.prime for index in leading)
            names.append(_("{axis} (mostly {symbols})").format(axis=name, symbols=symbols) if leading else name)
        return names

    def is_framed(self, canvas: Canvas) -> bool:
        goal = self.spot(self.chosen, self.run.steps) if self.falls_for_ever else self.centre
        spots = np.array([goal, *(self.spot(index, 0) for index in self.solution.shown)])
        return bool(canvas.holds(canvas.px(*spots.T)).all())

    def _corners_round(self, points: Array) -> tuple[Array, Array]:
        """The lowest and highest corner of a box round the optimum, these starts and the hops from them."""
        with np.errstate(all="ignore"):
            starts = np.array([self.spot(index, 0) for index in self._framed_runs])
            hops = starts * (-2, 0) if self.fold else self._longest_hops(points)
            feet = self.fold.feet(points) if self.fold else starts + hops / 2
            ends = np.vstack([self.centre, starts, feet])
            size = np.ptp(np.vstack([ends, starts + hops]), axis=0)
            scale = np.abs(self.surface.optimum).max() if self.fold else np.abs(self.centre)
            real = size > 1e-9 * scale  # and not only rounding
            if not real.any():
                half = np.where(scale > 0, scale, np.max(scale) or 1.0)
                return self.centre - half, self.centre + half
            margin = np.where(real, _MARGIN * size, size.max() / 2)
            beyond = _HOP_MARGIN * size
            corners = np.vstack([ends - margin, ends + margin, starts + hops - beyond, starts + hops + beyond])
        return corners.min(axis=0), corners.max(axis=0)

    def _longest_hops(self, starts: Array) -> Array:
        """The hops from (n, parameters) starts across the steepest wall, to the same height on the far side."""
        optimum = self.surface.optimum
        offsets = starts - optimum
        curvatures, directions = self.surface.curvatures(optimum)
        shares = curvatures / curvatures[0] if curvatures[0] > 0 else np.ones(len(optimum))
        return np.asarray(-2 * ((offsets @ directions.T * shares) @ directions)[:, self.pair])
