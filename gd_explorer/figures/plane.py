"""A figure over two parameters, in the coordinates that the chosen run works in."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.surface import Surface
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas


class BowlSection(NamedTuple):
    """A bowl's loss over a pair of parameters v, which is floor + ‖factor·(v − centre)‖²."""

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
        """The parameters on the two axes."""
        return self.solution.pair

    @cached_property
    def rest(self) -> list[int]:
        """The other parameters."""
        return [index for index in range(self.objective.parameters) if index not in self.pair]

    @property
    def rest_at_best(self) -> bool:
        """Whether `completed` gives the rest their best values for each spot, which only a bowl can afford."""
        return self.surface.bowl is not None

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

    @cached_property
    def _rest_from_pair(self) -> Array:
        """How the best of a bowl's remaining parameters moves when the pair does."""
        assert self.surface.bowl
        factor = self.surface.bowl.factor
        sizes = np.linalg.norm(factor[:, self.rest], axis=0)
        sizes[sizes == 0] = 1
        return np.asarray(-np.linalg.lstsq(factor[:, self.rest] / sizes, factor[:, self.pair])[0] / sizes[:, None])

    def completed(self, spot: Array, held: Array | None = None) -> Array:
        """(..., 2) as (..., parameters). The rest are as in `held`, or else at their best, or else at the optimum."""
        base = self.surface.optimum if held is None else held
        whole = np.broadcast_to(base, (*spot.shape[:-1], len(base))).copy()
        whole[..., self.pair] = spot
        if self.rest and held is None and self.rest_at_best:
            whole[..., self.rest] += (spot - base[self.pair]) @ self._rest_from_pair.T
        return whole

    def section(self, held: Array | None = None) -> BowlSection:
        """The bowl's loss over the pair, with the rest as in `completed`."""
        bowl = self.surface.bowl
        assert bowl
        factor = bowl.factor[:, self.pair]
        centre = bowl.optimum[self.pair]
        if not self.rest:
            return BowlSection(factor, centre, bowl.best_loss)
        if held is None:
            return BowlSection(factor + bowl.factor[:, self.rest] @ self._rest_from_pair, centre, bowl.best_loss)
        with np.errstate(all="ignore"):
            pull = bowl.factor[:, self.rest] @ (held - bowl.optimum)[self.rest]
            centre = centre - np.linalg.pinv(factor) @ pull
        return BowlSection(factor, centre, float(self.surface.loss(self.completed(centre, held))))

    def axes(self) -> Axes:
        """Round the starts and the optimum. The rate has no say, so the picture stays put while it is dragged."""
        starts = np.array([self.point(index, 0) for index in self.solution.shown or (self.chosen,)])
        equal = self.solution.equal_axes(self.surface.scaling)
        if self.objective.formula:
            spots = np.vstack([np.array(self.objective.formula.box).T, starts])[:, self.pair]
            low, high = spots.min(axis=0), spots.max(axis=0)
        else:
            reach = self._reach(starts)
            if equal:  # a 3D view takes these ranges as they are
                reach = np.full(2, reach.max())
            centre = self.surface.optimum[self.pair]
            low, high = centre - reach, centre + reach
        x, y = (Axis(0, 1, symbol).spanning(*ends) for symbol, *ends in zip(self.plane_symbols, low, high, strict=True))
        return Axes(x, y, equal=equal, grid=False)

    def is_framed(self, canvas: Canvas) -> bool:
        spots = np.array([self.surface.optimum, *(self.point(index, 0) for index in self.solution.shown)])
        return bool(canvas.holds(canvas.px(*spots[:, self.pair].T)).all())

    def _reach(self, starts: Array) -> Array:
        """Half of each axis: enough for the starts, even after they slide down the steepest wall or over it."""
        optimum = self.surface.optimum
        offsets = starts - optimum
        steepest = self.surface.curvatures(optimum)[1][0]
        across = np.outer(offsets @ steepest, steepest)
        reach = np.abs(np.vstack([offsets, offsets - across, offsets - 2 * across]))[:, self.pair].max(axis=0)
        scale = np.abs(optimum[self.pair])
        real = reach > 1e-9 * scale  # and not only rounding
        if real.any():
            return np.asarray(1.18 * np.where(real, reach, reach.max()))
        return np.asarray(1.18 * np.where(scale > 0, scale, scale.max() or 1.0))
