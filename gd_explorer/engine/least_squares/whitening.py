"""Coordinates in which a bowl is round. With a penalty that is the whole bowl, so no λ makes a rate unstable."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.least_squares.basis import Basis
from gd_explorer.engine.least_squares.solver import Solver, triangle_of


@dataclass(frozen=True, eq=False)
class Whitening:
    """(weights, weights) matrices between z, the fit's coefficients and the weights, and the best weights as z."""

    fit_from_z: Array
    data_from_z: Array
    z_from_data: Array
    optimum: Array


def of_data(basis: Basis, data: Array, best_fit: Array) -> Whitening:
    """Make ‖data·fit‖² round, turning the basis as little as possible."""
    _, sizes, axes = np.linalg.svd(data)
    sizes = np.where(sizes > basis.resolution * sizes[0], sizes, 1.0)
    whitener = axes.T / sizes @ axes
    unwhitener = axes.T * sizes @ axes
    return Whitening(whitener, basis.to_raw @ whitener, unwhitener @ basis.from_raw, unwhitener @ best_fit)


def with_penalty(basis: Basis, data: Array, solver: Solver, l2: float, best_fit: Array, best_w: Array) -> Whitening:
    """The same for ‖data·fit‖² + l2·penalty. As l2 falls to zero, it becomes `of_data`.

    The two parts may be a hundred orders of magnitude apart, so the work is done on the solver's unknowns.
    """
    weights = len(best_w)
    rank = len(solver.seen)

    # The directions that the data sees.
    to_fit = solver.to_fit[:weights, :rank]
    from_round = rounding_of(np.vstack([data @ to_fit, np.sqrt(l2) * solver.to_costs[:, :rank]]))
    fit_from_z = to_fit @ from_round
    data_from_z = solver.to_weights[:, :rank] @ from_round
    # These columns are orthonormal, so their transpose is the way back.
    data_part = (data @ fit_from_z).T @ data
    root = np.sqrt(l2) * solver.sizes
    penalty_part = (data_from_z.T * root) * root
    z_from_data = data_part @ basis.from_raw + penalty_part
    optimum = data_part @ best_fit + penalty_part @ best_w

    # Along the others only the penalty curves. Stretching them stops before the data's rounding errors would show.
    if rank < weights:
        unseen_fit, unseen_w = solver.unseen()
        blur = 1e4 * np.abs(data @ unseen_fit) + 1e-8 * np.abs(data) @ np.abs(unseen_fit)
        lengths = np.hypot(np.sqrt(l2), np.linalg.norm(blur, axis=0))
        fit_from_z = np.hstack([fit_from_z, unseen_fit / lengths])
        data_from_z = np.hstack([data_from_z, unseen_w / lengths])
        z_from_data = np.vstack([z_from_data, (unseen_w * lengths).T * solver.sizes**2])
        optimum = np.append(optimum, np.zeros(weights - rank))

    left, _, right = np.linalg.svd(fit_from_z)
    turn = left @ right  # makes fit_from_z symmetric
    return Whitening(fit_from_z @ turn.T, data_from_z @ turn.T, turn @ z_from_data, turn @ optimum)


def rounding_of(factor: Array) -> Array:
    """A matrix A such that factor·A has orthonormal columns."""
    heaviest_first = np.argsort(-np.abs(factor).max(axis=1, initial=0))
    return np.asarray(np.linalg.inv(triangle_of(factor[heaviest_first])))
