"""Whether a boundary parts two classes, which is when their logistic loss has no minimum.

Let each row of A be a point's features, negated for class 0. Either some direction d has A·d ≥ 0 and A·d ≠ 0, or
positive weights λ balance the rows, Aᵀλ = 0 (Stiemke's lemma). The shortest Aᵀλ over all λ ≥ 1 tells which: it is zero,
or it is such a d. With orthonormal columns it is then at least 1 long, so rounding cannot blur the answer.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, unwatched

_TIE = 1e-11  # a row this near a boundary, as a share of its length, lies on it


def parted_rows(
    count: int, signed: Callable[[NDArray[np.intp]], Array], progress: Progress = unwatched
) -> NDArray[np.bool_]:
    """The rows that some boundary has strictly on their own side, while it has no row on the wrong side.

    `signed` gives some of the rows of A, on a basis that suits those alone.
    """
    parted = np.zeros(count, bool)
    ranks = []
    while not parted.all():
        # One boundary may run through rows that another would part, so those are asked again.
        rest = np.flatnonzero(~parted)
        rows = _orthonormal(signed(rest))
        ranks.append(rows.shape[1])
        clear = _margins(rows, progress) > 100 * _TIE
        if not clear.any():
            # No boundary runs through rows of full rank: they only seemed to lie on one, beside rows far out.
            return parted if ranks[-1] < ranks[0] else np.zeros(count, bool)
        parted[rest[clear]] = True
    return parted


def _orthonormal(rows: Array) -> Array:
    """The same rows in coordinates in which the columns are orthonormal. Columns that repeat others are dropped."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    rows = rows / np.where(lengths > 0, lengths, 1.0)  # an outlier then counts for no more than any other row
    _left, sizes, axes = np.linalg.svd(np.linalg.qr(rows, mode="r"), full_matrices=False)
    kept = sizes > _TIE * sizes.max(initial=0)
    return np.asarray(rows @ (axes[kept].T / sizes[kept]))


def _margins(rows: Array, progress: Progress) -> Array:
    """Each row's cosine with a parting direction; zeros if there is none. This is Lawson and Hanson's active set."""
    lengths = np.maximum(np.linalg.norm(rows, axis=1), 1e-300)
    total = rows.sum(axis=0)
    direction = total
    active = np.zeros(0, np.intp)  # the rows whose λ is above 1
    extra = np.zeros(0)  # and by how much
    for attempt in range(100 * (rows.shape[1] + 1)):
        progress(attempt / (attempt + 8))
        length = np.linalg.norm(direction)
        if length < 0.5:
            break
        margins: Array = rows @ (direction / length) / lengths
        worst = int(margins.argmin())
        if margins[worst] >= -_TIE:
            return margins
        if worst in active:  # only rounding has it on the wrong side
            break
        active, extra = _rebalanced(rows, total, np.append(active, worst), np.append(extra, 0.0))
        # What the active rows cannot cancel. As a projection it keeps its digits however large λ is.
        across = np.linalg.qr(rows[active].T, mode="complete")[0][:, len(active) :]
        direction = across @ (total @ across)
    return np.zeros(len(rows))


def _rebalanced(rows: Array, total: Array, active: NDArray[np.intp], extra: Array) -> tuple[NDArray[np.intp], Array]:
    """The active rows and their weights, moved to cancel as much of the total as they can while none is negative."""
    while True:
        wanted = np.linalg.lstsq(rows[active].T, -total, rcond=1e-15)[0]
        falling = np.flatnonzero(wanted < 0)
        if not len(falling):
            return active, wanted
        shares = extra[falling] / (extra[falling] - wanted[falling])
        first_gone = falling[shares.argmin()]
        extra = np.delete(np.maximum(extra + shares.min() * (wanted - extra), 0.0), first_gone)
        active = np.delete(active, first_gone)
