"""Many data sets from one truth, their exact fits, and the bias and variance of those fits.

Each data set is reduced to a few rows once. Any degree and penalty is then one small solve for all of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.generalization import polynomials
from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine.dataset import Dataset, draw_x, generate, truth
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.least_squares.solver import triangle_of
from gd_explorer.engine.objectives.squared_error import squares_weight
from gd_explorer.scene.schema import Generated, Model

GRID = 201  # even points over the range of x, on which fits meet the truth
FEW = 20  # the points of so many data sets are kept
_KEPT_POINTS = 2000  # of each
_MOST_ROWS = 20_000_000  # over all data sets
_BLOCK = 50_000  # rows drawn at a time


@dataclass(frozen=True)
class Drawing:
    """All that an Ensemble depends on. Drawing more data sets leaves the earlier ones as they were."""

    data: Generated
    count: int
    redraw_x: bool
    degree: int  # the highest that will be fitted
    fixed_b: float | None


@dataclass(frozen=True, eq=False)
class Parts:
    """Means over the grid, for each of some models. They add up to the mean test error of the fits."""

    bias2: Array
    variance: Array
    noise: float
    ensemble: "Ensemble"

    @property
    def total(self) -> Array:
        return np.asarray(self.bias2 + self.variance + self.noise)


def affordable(data: Generated, count: int) -> int:
    """How many of so many data sets are drawn."""
    return min(count, _MOST_ROWS // data.n)


def grid_of(data: Generated) -> Array:
    return np.linspace(*data.x_range, GRID)[:, None] * (data.scales or 1.0)


class Ensemble:
    """While x is kept, the first data set is the scene's own."""

    def __init__(self, drawing: Drawing, progress: Progress = unwatched) -> None:
        self.drawing = drawing
        data = drawing.data
        self.grid = grid_of(data)
        self.truth = truth(data, self.grid)
        self._own = generate(replace(data, n_test=0))
        # The polynomials are made orthonormal where the x of the data sets lie.
        x, y = (self.grid, self.truth) if drawing.redraw_x else (self._own.x, self._own.y)
        self.family = polynomials(Dataset(x, y, x[:0], y[:0], ("x",), "y"), drawing.degree, drawing.fixed_b)
        self._offset = self.family.factored.y_offset
        self._on_grid = self.family.design(self.grid).T
        self.points: list[tuple[Array, Array]] = []
        self._spreads: Array | None = None  # (sets, weights), when they differ between data sets
        if drawing.redraw_x:
            triangles, spreads = zip(*(self._reduced(x, y) for x, y in self._blocks(progress)), strict=True)
            self._design, self._targets = np.split(np.concatenate(triangles), [-1], axis=-1)
            self._spreads = np.maximum(np.concatenate(spreads), 1e-9 * self.family.basis.std)
        else:
            q, self._design = np.linalg.qr(self.family.design(x))
            self._targets = np.concatenate([(y - self._offset) @ q for _x, y in self._blocks(progress)]).T

    def _blocks(self, progress: Progress) -> Iterator[tuple[Array, Array]]:
        """x and y, each as (sets, rows)."""
        data = self.drawing.data
        count = self.drawing.count
        redraw = self.drawing.redraw_x
        for_noise, for_x = (np.random.RandomState([data.seed, stream]) for stream in (1, 2))
        at_once = max(_BLOCK // data.n, 1)
        sample = slice(None, None, -(-data.n // _KEPT_POINTS))
        for first in range(0, count, at_once):
            progress(first / count)
            shape = (min(at_once, count - first), data.n)
            x = draw_x(data, for_x, shape[0] * data.n) if redraw else self._own.x
            y = truth(data, x).reshape(-1, data.n) + data.noise * for_noise.normal(size=shape)
            if not (first or redraw):
                y[0] = self._own.y
            x = np.broadcast_to(x.reshape(-1, data.n), shape)
            self.points += [(x[i, sample].copy(), y[i, sample].copy()) for i in range(min(FEW - first, shape[0]))]
            yield x, y

    def _reduced(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Each data set's triangle, and the spread of each of its features."""
        column = x.reshape(-1, 1)
        rows = np.column_stack([self.family.design(column), y.ravel() - self._offset]).reshape(*x.shape, -1)
        return triangle_of(rows), features(column, self.drawing.degree).reshape(*x.shape, -1).std(axis=1)

    def fits(self, model: Model) -> Array:
        """(sets, parameters), for `curves`."""
        return self._solved(model, self._targets)

    def _solved(self, model: Model, targets: Array) -> Array:
        rows = self.drawing.data.n
        family = self.family
        degree = model.degree if model.l2 else min(model.degree, rows - family.has_intercept)
        sizes = self._spreads[:, :degree] if self._spreads is not None and model.penalize != "weights" else None
        solver = family.factored.solver(model.penalize if model.l2 else "", degree)
        fits = solver.solve(self._design, targets, model.l2 / squares_weight(model, rows), sizes)[0]
        return fits.reshape(-1, family.parameters)

    def curves(self, fits: Array) -> Array:
        """ŷ on the grid, as (..., GRID)."""
        with np.errstate(all="ignore"):
            return np.asarray(fits @ self._on_grid + self._offset)

    def bias2_and_variance(self, fits: Array) -> tuple[float, float]:
        """How far the mean fit is from the truth, and the fits from their mean."""
        return self._measured(_moments(fits))

    def parts(self, model: Model) -> tuple[float, float]:
        """`bias2_and_variance` of all the fits. While x is kept, a fit is linear in y, so y's moments are enough."""
        if self.drawing.redraw_x:
            return self.bias2_and_variance(self.fits(model))
        return self._measured(self._solved(model, self._target_moments))

    @cached_property
    def _target_moments(self) -> Array:
        return _moments(self._targets.T).T

    def _measured(self, moments: Array) -> tuple[float, float]:
        with np.errstate(all="ignore"):
            misses = self.curves(moments[0]) - self.truth
            spread = moments[1:] @ self._on_grid
            parts = np.array([np.sum(misses**2), np.sum(spread**2)]) / GRID
        bias2, variance = np.where(parts < 1e-26 * np.mean(self.truth**2), 0.0, parts)  # only rounding
        return float(bias2), float(variance)


def _moments(vectors: Array) -> Array:
    """The mean of some rows, then a few rows R such that RᵀR is their covariance."""
    mean = vectors.mean(axis=0)
    return np.vstack([mean, triangle_of(vectors - mean) / np.sqrt(len(vectors))])


_last: dict[Drawing, Ensemble] = {}


def ensemble_of(drawing: Drawing, progress: Progress = unwatched) -> Ensemble:
    """The last one is kept, for the panels that share it and for the next degree or penalty."""
    ensemble = _last.get(drawing) or Ensemble(drawing, progress)
    _last.clear()
    _last[drawing] = ensemble
    return ensemble


def decompose(drawing: Drawing, models: Sequence[Model], progress: Progress = unwatched) -> Parts:
    ensemble = ensemble_of(drawing, part_of(progress, 0, 2))
    bias2, variance = np.transpose([ensemble.parts(model) for model in watched(models, part_of(progress, 1, 2))])
    return Parts(bias2, variance, drawing.data.noise**2, ensemble)
