"""The rate above which mini-batches make the mean square of the error grow without end.

A batch's Hessian is the average one plus a random part. That part turns error into noise in the gradient, and the
optimizer turns noise back into error. The run is stable while one trip round this loop shrinks the error's covariance.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import cast
from weakref import WeakKeyDictionary

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.runs.walker import intercept_factor_of
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.update_rule import ScalarRule
from gd_explorer.scene.schema import Run

_MOST_PARAMETERS = 16  # the work grows as their sixth power
_KEPT_ROWS = 1000  # of the steepest, and as many again to stand for the rest
_MARGIN = 1.5  # on the noise: at the very edge the error comes in huge bursts, and batches are not independent
_FLAT = 1e-9  # of the steepest curvature: a direction this gentle feeds no noise back

_limits: WeakKeyDictionary[Surface, dict[object, float | None]] = WeakKeyDictionary()


def batch_limit(objective: Regression, spec: Run) -> float | None:
    """The limit for a rule that is linear in the gradient or undoes the curvature. None where it is not known."""
    if not spec.shuffle:  # the same batches come round again, which is no noise
        return None
    known = _limits.setdefault(objective.surface(spec.scaling), {})
    key = spec.optimizer, *spec.settings.values(), spec.batch_size, spec.intercept_rate_factor
    if key not in known:
        known[key] = _limit(objective, spec)
    return known[key]


def _limit(objective: Regression, spec: Run) -> float | None:
    optimizer = OPTIMIZERS[spec.optimizer]
    if objective.parameters > _MOST_PARAMETERS:
        return None
    if optimizer.own_limit and intercept_factor_of(objective, spec) != 1:
        return None
    if optimizer.coasts and not objective.loss.is_mean and objective.rows % spec.batch_size:
        return None  # a short last batch sums to a gentler bowl once an epoch, which can pump a swing at any rate
    loop = _noise_loop(objective, spec)
    if loop is None:
        return None
    response = _response(spec)
    unstable = 2 * optimizer.stability(spec.settings) if optimizer.stability else 2.0  # even with no noise
    stable = unstable / 2
    while not loop.is_stable(response, stable):
        unstable = stable
        stable /= 2
        if stable < 1e-12:
            return None
    for _halving in range(10):
        middle = (stable + unstable) / 2
        if loop.is_stable(response, middle):
            stable = middle
        else:
            unstable = middle
    return stable / loop.unit


def _response(spec: Run) -> Array:
    """The matrix that takes (gradient, *memory) to (direction, *new memory), read off the rule itself."""
    optimizer = OPTIMIZERS[spec.optimizer]
    if optimizer.own_limit:
        return np.ones((1, 1))
    rule = cast(ScalarRule, optimizer.rule)
    columns = []
    for gradient, *fields in np.eye(1 + len(optimizer.memory)).tolist():
        memory = SimpleNamespace(**dict(zip(optimizer.memory, fields, strict=True)))
        gain, direction = rule(gradient, memory, SimpleNamespace(**spec.settings))
        columns.append([gain * direction, *vars(memory).values()])
    return np.array(columns).T


@dataclass(frozen=True, eq=False)
class _NoiseLoop:
    """Along the average Hessian's axes. A covariance is listed by its pairs of axes, as `np.triu_indices` has them."""

    unit: float  # the steepest curvature, which is 1 in all that follows
    curvatures: Array  # (axes,)
    noise: Array  # (pairs, pairs): from the error's covariance to that of the gradient's noise

    def is_stable(self, response: Array, rate: float) -> bool:
        """Whether a steady source of error leaves a covariance that is finite, which is when it solves as positive."""
        size = len(self.curvatures)
        first, second = np.triu_indices(size)
        round_trip = self._gains(response, rate)[first, second, None] * self.noise * _MARGIN
        covariance = np.zeros((size, size))
        covariance[second, first] = np.linalg.solve(np.eye(len(first)) - round_trip, np.eye(size)[first, second])
        return bool(np.linalg.eigvalsh(covariance)[0] > 0)

    def _gains(self, response: Array, rate: float) -> Array:
        """(axes, axes): the covariance of the error that unit noise in the gradient builds up."""
        size = len(self.curvatures)
        fields = len(response)  # an axis's state is its error, then its memory
        update = response.copy()
        update[0] *= -rate
        kick = update[:, 0]
        steps = np.tile(update, (size, 1, 1))
        steps[:, :, 0] *= self.curvatures[:, None]
        steps[:, 0, 0] += 1
        paired = np.einsum("jab,kcd->jkacbd", steps, steps).reshape(size, size, fields**2, fields**2)
        return np.asarray(np.linalg.inv(np.eye(fields**2) - paired)[:, :, 0] @ np.outer(kick, kick).ravel())


def _noise_loop(objective: Regression, spec: Run) -> _NoiseLoop | None:
    """None if the loss is flat, or too steep to square."""
    surface = objective.surface(spec.scaling)
    to_roots = np.sqrt(2 * objective.steepest_weight) * surface.fit_from_z
    data_root = objective.triangle[:, :-1] @ to_roots  # a root R stands for the Hessian RᵀR
    penalty_root = np.sqrt(2) * objective.penalty_root(surface)
    if OPTIMIZERS[spec.optimizer].own_limit:  # it is plain descent in coordinates that make the whole bowl round
        to_felt = np.linalg.pinv(np.vstack([data_root, penalty_root]), rcond=1e-14)
    else:
        to_felt = np.eye(objective.parameters)
        to_felt[-1, -1] = np.sqrt(intercept_factor_of(objective, spec))
    batch_share = 1.0 if objective.loss.is_mean else spec.batch_size / objective.rows
    average_root = np.vstack([np.sqrt(batch_share) * data_root, penalty_root]) @ to_felt
    _, sizes, axes = np.linalg.svd(average_root, full_matrices=False)
    if not 1e-150 < sizes[0] < 1e150:
        return None
    is_curved = sizes > np.sqrt(_FLAT) * sizes[0]
    to_axes = to_felt @ axes[is_curved].T / sizes[0]
    rows = objective.design(objective.dataset.x) @ (to_roots @ to_axes * np.sqrt(batch_share * objective.rows))
    noise = _variance_share(objective, spec.batch_size) * _one_row_noise(rows)
    return _NoiseLoop(float(sizes[0] ** 2), (sizes[is_curved] / sizes[0]) ** 2, noise)


def _one_row_noise(rows: Array) -> Array:
    """The map from Σ to the mean of (H − H̄) Σ (H − H̄), where a row a has the Hessian H = a aᵀ."""
    first, second = np.triu_indices(rows.shape[1])
    kept, shares = _standing_for(rows)
    products = kept[:, first] * kept[:, second]
    mean = (kept.T * shares) @ kept
    straight = mean[np.ix_(first, first)] * mean[np.ix_(second, second)]
    crossed = mean[np.ix_(first, second)] * mean[np.ix_(second, first)]
    spread = (products.T * shares) @ products - (straight + crossed) / 2
    return np.asarray(spread * np.where(first == second, 1, 2))  # a pair of two axes stands for both their orders


def _standing_for(rows: Array) -> tuple[Array, Array]:
    """The steepest rows and a sample of the others, with the share of all rows that each stands for."""
    count = len(rows)
    if count <= 2 * _KEPT_ROWS:
        return rows, np.full(count, 1 / count)
    order = np.argpartition(-np.einsum("ij,ij->i", rows, rows), _KEPT_ROWS)
    others = np.random.default_rng(0).choice(order[_KEPT_ROWS:], _KEPT_ROWS, replace=False)
    shares = np.repeat([1 / count, (count - _KEPT_ROWS) / count / _KEPT_ROWS], _KEPT_ROWS)
    return rows[np.append(order[:_KEPT_ROWS], others)], shares


def _variance_share(objective: Regression, batch_size: int) -> float:
    """A batch's variance over one row's, averaged over an epoch. A short last batch is noisier, if it is a mean."""
    rows = objective.rows

    def of(size: int) -> float:
        return (rows - size) / (size * (rows - 1))

    whole, rest = divmod(rows, batch_size)
    if rest and objective.loss.is_mean:
        return (whole * of(batch_size) + of(rest)) / (whole + 1)
    return of(batch_size)
