"""A figure over two parameters, in the coordinates that the chosen run works in."""

from functools import cached_property

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.objective import Surface
from gd_explorer.engine.regression import Bowl
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas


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
        return [index for index in range(self.objective.parameters) if index not in self.pair]

    @cached_property
    def plane_symbols(self) -> list[str]:
        """Primed when they are not the data's own w and b."""
        return [self.symbols[index] + self.surface.prime for index in self.pair]

    def points(self, index: int, steps: slice = slice(None)) -> Array:
        """(steps, parameters) of a run, in this figure's coordinates."""
        run = self.solution.runs[index]
        return self.surface.adopt(run.z[steps], run.surface)

    @cached_property
    def _rest_from_pair(self) -> Array:
        """How the best of the remaining parameters moves when the pair does."""
        assert isinstance(self.surface, Bowl)
        others = self.surface.factor[:, self.rest]
        sizes = np.linalg.norm(others, axis=0)
        sizes[sizes == 0] = 1
        return -np.linalg.lstsq(others / sizes, self.surface.factor[:, self.pair])[0] / sizes[:, None]

    def completed(self, spot: Array, held: Array | None = None) -> Array:
        """(..., 2) as (..., parameters), with the rest as in `held`, or else at their best for each spot."""
        base = self.surface.optimum if held is None else held
        whole = np.broadcast_to(base, (*spot.shape[:-1], len(base))).copy()
        whole[..., self.pair] = spot
        if self.rest and held is None:
            whole[..., self.rest] += (spot - base[self.pair]) @ self._rest_from_pair.T
        return whole

    def section(self, held: Array | None = None) -> tuple[Array, Array, float]:
        """A bowl's loss over the pair is floor + ‖factor·(v − centre)‖². Returns factor, centre and floor."""
        bowl = self.surface
        assert isinstance(bowl, Bowl)
        factor, centre = bowl.factor[:, self.pair], bowl.optimum[self.pair]
        if not self.rest:
            return factor, centre, bowl.best_loss
        if held is None:
            return factor + bowl.factor[:, self.rest] @ self._rest_from_pair, centre, bowl.best_loss
        with np.errstate(all="ignore"):
            pull = bowl.factor[:, self.rest] @ (held - bowl.optimum)[self.rest]
            centre = centre - np.linalg.pinv(factor) @ pull
        return factor, centre, float(bowl.loss(self.completed(centre, held)))

    def axes(self) -> Axes:
        """Round the starts and the optimum. The rate has no say, so the picture stays put while it is dragged."""
        starts = np.array([self.points(index, slice(1))[0] for index in self.solution.shown or (self.chosen,)])
        equal = self.solution.equal_axes(self.surface.scaling)
        if isinstance(self.objective, FormulaObjective):
            spots = np.vstack([np.array(self.objective.formula.box).T, starts])[:, self.pair]
            low, high = spots.min(axis=0), spots.max(axis=0)
        else:
            centre, reach = self.surface.optimum[self.pair], self._reach(starts)
            reach = np.full(2, reach.max()) if equal else reach  # a 3D view takes these ranges as they are
            low, high = centre - reach, centre + reach
        x, y = (Axis(0, 1, symbol).spanning(*ends) for symbol, *ends in zip(self.plane_symbols, low, high, strict=True))
        return Axes(x, y, equal=equal, grid=False)

    def is_framed(self, canvas: Canvas) -> bool:
        spots = np.array([self.surface.optimum, *(self.points(index, slice(1))[0] for index in self.solution.shown)])
        return bool(canvas.holds(canvas.px(*spots[:, self.pair].T)).all())

    def _reach(self, starts: Array) -> Array:
        """Far enough for the starts, and for where they would be after sliding down the steepest wall or over it."""
        optimum = self.surface.optimum
        offsets, steepest = starts - optimum, self.surface.curvatures(optimum)[1][0]
        across = np.outer(offsets @ steepest, steepest)
        reach = np.abs(np.vstack([offsets, offsets - across, offsets - 2 * across]))[:, self.pair].max(axis=0)
        scale = np.abs(optimum[self.pair])
        fallback = np.where(scale > 0, scale, scale.max() or 1.0) if (reach <= 1e-9 * scale).all() else reach.max()
        return 1.18 * np.where(reach > 1e-9 * scale, reach, fallback)
