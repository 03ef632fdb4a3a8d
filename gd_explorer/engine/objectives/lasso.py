"""Exact fits under an L1 penalty. The unknowns are the weights themselves, so that a zero is exactly zero."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.objectives.minima.convex_minimum import L1Term
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.rules.penalties import sizes_for
from gd_explorer.scene.schema import Model

_MOST_CANCELLING = 1e7  # the sizes of a fit's terms, over that of their sum
_TOKEN = 1e-30  # the strength on a constant feature that goes free, so that only one of several is used


def lasso_fits(objective: Regression, models: Sequence[Model], progress: Progress = unwatched) -> tuple[Array, Array]:
    """The fits as (models, parameters), and their weights. The models differ only in their penalties, which grow."""
    weights = objective.weights_at(models[0].degree)
    to_fit = np.zeros((objective.parameters, weights + objective.has_intercept))
    to_fit[: objective.weights, :weights] = objective.basis.from_raw[:, :weights]
    to_fit[objective.weights :, weights:] = 1.0
    unknowns = np.zeros((len(models), to_fit.shape[1]))  # weights, then the intercept above the level
    start = np.zeros(to_fit.shape[1])
    if objective.has_intercept:
        start[-1] = objective.flat_prediction() - objective.factored.y_offset
    for done, index in enumerate(reversed(range(len(models)))):
        unknowns[index] = _best(objective, models[index], to_fit, start, part_of(progress, done, len(models)))
        if not objective.has_corner_loss:  # whose search takes its scale from the first residuals
            start = unknowns[index]
    return unknowns @ to_fit.T + objective.level, unknowns[:, :weights]


def exact_with_l1(objective: Regression, model: Model, l2: Array | None, progress: Progress) -> tuple[Array, Array]:
    """`Regression.exact` for a model with an L1 penalty."""
    if l2 is None:
        fits, w = lasso_fits(objective, [model], progress)
        if model is objective.model:
            _check_digits(objective, fits[0], w[0])
        return fits[0], w[0]
    return lasso_fits(objective, [model.with_penalty("l2", each) for each in l2.tolist()], progress)


def _check_digits(objective: Regression, fit: Array, w: Array) -> None:
    """Refuse a fit whose terms cancel so much that its weights could not be right to seven digits."""
    terms = np.linalg.norm(objective.basis.from_raw * w, axis=0).sum()
    if terms > _MOST_CANCELLING * np.linalg.norm(fit[: objective.weights]):
        message = _(
            "These features are so alike that their weights cancel, and the minimum under L1 cannot be found exactly. "
            "Lower the degree, or raise the penalty."
        )
        raise InputError(message, key="model.l1")


def _best(objective: Regression, model: Model, to_fit: Array, start: Array, progress: Progress) -> Array:
    weights = len(start) - objective.has_intercept
    share = objective.row_weight(model)
    sizes = np.zeros(len(start))
    sizes[:weights] = sizes_for(model.penalize, objective.basis.std[:weights])
    roots = np.sqrt(model.l2 / share) * sizes
    lengths = np.hypot(np.linalg.norm(objective.triangle[:, :-1] @ to_fit, axis=0), roots)
    lengths[lengths == 0] = 1.0
    strengths = model.l1 / share * sizes / lengths
    strengths[:weights][sizes[:weights] == 0] = _TOKEN * min(model.l1, 1.0)
    scaled_start = start * lengths
    problem = replace(
        objective.unpenalized(to_fit / lengths, to_fit @ start + objective.level),
        root=np.diag(roots / lengths),
        costs=roots * start,
        l1=L1Term(strengths, scaled_start),
    )
    best = scaled_start + objective.minimize(problem, model, progress)
    sizes = np.abs(best[:weights])
    best[:weights][sizes <= 1e-13 * sizes.max()] = 0.0  # of two that reach zero together, rounding spares one
    return np.asarray(best / lengths)


def zeroing_l1(objective: Regression) -> float:
    """About the least L1 penalty that makes every weight zero; zero if none is needed for that."""
    model = objective.model.with_penalty("l1", 1e100)
    flat_fit = lasso_fits(objective, [model])[0][0]
    problem = objective.unpenalized(np.eye(objective.parameters), flat_fit)
    slopes = (problem.slopes(problem.residuals) @ problem.design)[: objective.weights] @ objective.basis.from_raw
    is_paid = objective.penalized > 0
    return objective.row_weight(model) * float(np.abs(slopes[is_paid] / objective.penalized[is_paid]).max(initial=0))
