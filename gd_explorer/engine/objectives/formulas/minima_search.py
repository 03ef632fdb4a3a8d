"""The minima of a typed formula, found by sliding downhill from the dips of two grids. It proves nothing."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.engine.objectives.formulas.formula_code import FormulaCode

_FAR = 1e8  # what slides further out has found no bottom
_EVEN = {1: 1601, 2: 65}  # spots along each side, by the number of variables
_SPREAD = {1: 241, 2: 25}  # and along each half side of the grid that spans the powers of ten
_ASKEW = 1 + np.pi / 9000  # keeps the grids off whole numbers, at which x^x has lone values
_SEEDS = 32  # of the lowest dips of a grid, and as many of those nearest to the origin
_SLIDES = 50
_LENGTHS = np.array([3, 1, 0.4, 0.1, 0.01])[:, None, None, None]  # of a way, that are tried
_MOST_APART = 4  # more minima than this on one flat floor are a line of them


@dataclass(frozen=True)
class FoundMinima:
    points: Array  # (minima, variables), the lowest first; of equals, a broad one near the origin
    has_lowest: bool  # whether the loss was nowhere seen below the first


def grid_of(sides: list[Array]) -> Array:
    """(..., variables): every combination of the sides' values."""
    return np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1)


def find_minima(code: FormulaCode, box: Array) -> FoundMinima:
    """`box` is (variables, 2): the square that is searched most closely."""
    powers = np.logspace(-3, 9, _SPREAD[code.size])
    even = grid_of([np.linspace(low, high, _EVEN[code.size]) for low, high in box])
    spread = grid_of([np.concatenate([-powers[::-1], [0], powers])] * code.size)
    grids = [_ASKEW * even, _ASKEW * spread]
    heights = [_surely_below(code, grid) for grid in grids]
    seeds, reaches = map(np.concatenate, zip(*map(_dips, grids, heights), strict=True))
    ends = _sharpened(code, _slid(code, seeds, reaches))
    ends = ends[np.argsort(np.linalg.norm(ends, axis=1), kind="stable")]
    defined = heights[0][np.isfinite(heights[0])]
    tiny = 1e-13 * min(float(np.ptp(defined)), 1.0) if len(defined) else 1e-13
    minima = _distinct(code, ends[_are_bottoms(code, ends, tiny)], tiny)
    minima = minima[~_are_asymptotes(code, minima, tiny)]
    if not len(minima):
        return FoundMinima(minima, has_lowest=False)
    losses = code.loss(minima)
    slack = 1e4 * tiny + code.rounding(minima) + 1e-12 * np.abs(losses)
    is_lowest = losses - slack <= (losses + slack).min()
    steepness = np.nan_to_num(np.abs(code.hessian(minima)).max(axis=(1, 2)), nan=np.inf)
    is_narrow = steepness > 10 * steepness[is_lowest].min()  # as are all but a few of the wells of sin(1/x)
    minima = minima[np.lexsort((is_narrow, np.where(is_lowest, -np.inf, losses)))]
    minima = minima[[index == 0 or not _is_on_a_crease(code, point, tiny) for index, point in enumerate(minima)]]
    least_seen = min(each.min() for each in (*heights, _surely_below(code, ends)))
    return FoundMinima(minima, has_lowest=bool(least_seen >= (losses - slack).min()))


def _height(code: FormulaCode, points: Array) -> Array:
    """The loss, with a wall wherever it is undefined."""
    loss = code.loss(points)
    return np.where(np.isnan(loss), np.inf, loss)


def _surely_below(code: FormulaCode, points: Array) -> Array:
    """A height that the loss does not pass, whatever was lost in rounding. Where it overflows, nothing is known."""
    height = code.loss(points) + code.rounding(points)
    return np.where(np.isnan(height), np.inf, height)


def _dips(grid: Array, heights: Array) -> tuple[Array, Array]:
    """Spots that have no lower neighbour, and how far from each its neighbours are."""
    padded = np.pad(heights, 1, constant_values=np.inf)
    is_dip = np.isfinite(heights)
    for shift in product(range(3), repeat=heights.ndim):
        is_dip &= heights <= padded[tuple(slice(each, each + len(grid)) for each in shift)]
    spots = grid[is_dip]
    cells = np.gradient(grid[..., 0].reshape(len(grid), -1)[:, 0])[np.argwhere(is_dip)].max(axis=1)
    nearest = np.argsort(np.linalg.norm(spots, axis=1), kind="stable")
    lowest = nearest[np.argsort(heights[is_dip][nearest], kind="stable")]
    chosen = np.union1d(nearest[:_SEEDS], lowest[:_SEEDS])
    return spots[chosen], cells[chosen] / 2


def _unit(ways: Array) -> Array:
    scaled = ways / np.abs(ways).max(axis=-1, keepdims=True)
    units = scaled / np.sqrt((scaled * scaled).sum(axis=-1, keepdims=True))
    return np.where(np.isnan(units), 0.0, units)


def _newton_steps(code: FormulaCode, points: Array) -> Array:
    """Steps to the bottom of the fitted bowl, which go downhill on a ridge too and stay put along a level floor."""
    hessians = code.hessian(points)
    curvatures, axes = np.linalg.eigh(np.where(np.isfinite(hessians), hessians, 0.0))
    sizes = np.abs(curvatures)
    along = np.einsum("nij,ni->nj", axes, code.gradient(points)) / sizes
    along[~np.isfinite(along) | (sizes < 1e-15 * sizes.max(axis=1, keepdims=True))] = 0
    return np.asarray(-np.einsum("nij,nj->ni", axes, along))


def _ways(code: FormulaCode, points: Array, reaches: Array) -> Array:
    """(ways, points, variables) that may lead down, none longer than its point's reach."""
    reach = reaches[:, None]
    newton = _newton_steps(code, points)
    newton *= np.minimum(1, reach / np.linalg.norm(newton, axis=1, keepdims=True))
    down = -_unit(code.gradient(points))
    # Along a crease, the way down lies between the slopes of its two sides.
    crease = _unit(down - _unit(code.gradient(points + reach * down)))
    axes = np.vstack([np.eye(code.size), -np.eye(code.size)])
    return np.stack([newton, reach * down, reach * crease, *(reach * axis for axis in axes)])


def _slid(code: FormulaCode, seeds: Array, reaches: Array) -> Array:
    """Where the seeds come to rest, or where they are when their time is up."""
    points = seeds.copy()
    reaches = reaches.copy()
    moving = np.arange(len(points))
    for _slide in range(_SLIDES):
        if not len(moving):
            break
        here = points[moving]
        tried = (here + _LENGTHS * _ways(code, here, reaches[moving])).reshape(-1, *here.shape)
        heights = _height(code, tried)
        best = tried[heights.argmin(axis=0), np.arange(len(here))]
        is_lower = heights.min(axis=0) < code.loss(here) - code.rounding(here)
        points[moving[is_lower]] = best[is_lower]
        moved = np.linalg.norm(best - here, axis=1)
        reaches[moving] = np.where(is_lower, np.maximum(moved, reaches[moving] / 4), reaches[moving] / 300)
        sizes = np.abs(points[moving]).max(axis=1)
        moving = moving[(reaches[moving] > 1e-12 * np.maximum(sizes, 1e-3)) & (sizes < 10 * _FAR)]
    return points


def _sharpened(code: FormulaCode, points: Array) -> Array:
    """The last digits, which the loss is too level to give: by the gradient, and then by rounding."""
    for _step in range(2):
        stepped = points + _newton_steps(code, points)
        is_near = np.abs(stepped - points).max(axis=1) < 1e-4
        is_better = is_near & (_height(code, stepped) <= _surely_below(code, points))
        points = np.where(is_better[:, None], stepped, points)
    for decimals in (12, 7, 3):
        rounded = points.round(decimals) + 0.0
        is_same = np.abs(rounded - points).max(axis=1) < 10.0 ** (-decimals - 4)
        is_better = _surely_below(code, rounded) < _height(code, points)
        is_level = _height(code, rounded) <= _height(code, points)
        points = np.where((is_better | (is_same & is_level))[:, None], rounded, points)
    return points


@cache
def _compass(size: int) -> Array:
    return _unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=size) if any(way)]))


def _are_bottoms(code: FormulaCode, points: Array, tiny: float) -> Array:
    """Which points have no lower ground round them, and are no pole, where the loss falls ever faster."""
    sizes = np.maximum(np.abs(points).max(axis=1), 1.0)
    radii = np.array([1e-3, 1e-6, 1e-9])[:, None, None, None] * sizes[:, None]
    around = code.loss(points + radii * _compass(code.size)[:, None])  # (radii, ways, points)
    loss = code.loss(points)
    slack = tiny + 10 * code.rounding(points)
    has_lower = (around[0] < loss - slack).any(axis=0)
    outer, inner, innermost = np.abs(np.diff([*np.fmax.reduce(around, axis=1), loss], axis=0))
    is_pole = np.maximum(inner, innermost) > np.maximum(0.7 * outer, 1e4 * slack)
    return np.asarray(np.isfinite(loss + outer) & (sizes < _FAR) & ~has_lower & ~is_pole)


def _is_on_a_crease(code: FormulaCode, point: Array, tiny: float) -> bool:
    """Whether a narrow way leads further down, which a few directions would miss."""
    if code.size == 1 or not code.formula.has_kinks:
        return False
    angles = np.linspace(0, 2 * np.pi, 4096)
    circle = point + 1e-3 * max(np.abs(point).max(), 1.0) * on_unit_circle(angles)
    return bool((_surely_below(code, circle) < code.loss(point) - tiny).any())


def _distinct(code: FormulaCode, points: Array, tiny: float) -> Array:
    """One point for each minimum, and one for each line or plateau of them."""
    losses = code.loss(points)
    slack = 1e4 * tiny + 10 * code.rounding(points)
    curvatures = np.abs(np.linalg.eigvalsh(np.nan_to_num(code.hessian(points), posinf=0, neginf=0)))
    is_flat = curvatures.min(axis=1) <= 1e-7 * curvatures.max(axis=1)
    is_level = np.abs(losses - losses[:, None]) <= slack
    shares = np.array([0.13, 0.5, 0.71])[:, None, None]
    rows, columns = np.nonzero(is_level)
    between = np.full(is_level.shape, np.inf)  # the height of the ground between two points that are level
    between[rows, columns] = _height(code, points[columns] + shares * (points[rows] - points[columns])).max(axis=0)
    is_close = np.abs(points[:, None] - points).max(axis=-1) < 1e-4 * np.maximum(np.abs(points).max(axis=1), 1e-2)
    is_same = is_close | (between <= losses + slack)
    kept: list[int] = []
    for index in range(len(points)):
        twins = [place for place, other in enumerate(kept) if is_same[index, other]]
        if not twins:
            kept.append(index)
        elif is_close[index, kept[twins[0]]] and losses[index] < losses[kept[twins[0]]]:
            kept[twins[0]] = index
    on_floor = (is_level & is_flat & is_flat[:, None] & (curvatures.max(axis=1) > 0))[np.ix_(kept, kept)]
    is_spare = (on_floor.sum(axis=1) > _MOST_APART) & np.tril(on_floor, -1).any(axis=1)
    return np.asarray(points[kept][~is_spare])


def _are_asymptotes(code: FormulaCode, points: Array, tiny: float) -> Array:
    """Where the ground is level only because a fall such as that of exp(−x) has run out of digits."""
    levels = code.loss(points) + tiny + 10 * code.rounding(points)
    compass = np.repeat(_compass(code.size)[:, None], len(points), axis=1)
    ways = np.concatenate([compass, _unit(points)[None]])  # (ways, points, variables)
    reaches = np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1.0)
    outwards = _height(code, points + np.array([0.3, 1, 3])[:, None, None, None] * reaches * ways)
    is_level = (outwards <= levels).all(axis=0)
    found = np.zeros(len(points), bool)
    for index in np.flatnonzero(is_level.any(axis=0)):
        found[index] = _rises_gently(code, points[index], ways[is_level[:, index], index], float(levels[index]))
    return found


def _rises_gently(code: FormulaCode, point: Array, level_ways: Array, level: float) -> bool:
    """Whether the ground leaves a level with no edge, against any of the ways along which it keeps to it."""
    size = float(np.linalg.norm(point)) or 1.0
    for way in level_ways:
        inside, outside = point, point - 2 * size * way
        for _round in range(6):
            line = np.linspace(inside, outside, 129)
            first = int((code.loss(line) > level).argmax())
            if not first:
                break
            inside, outside = line[first - 1], line[first]
        else:  # a true plateau, as that of max(0, x), ends at an edge
            beyond = outside - 1e-3 * max(float(np.linalg.norm(outside)), 1.0) * way
            if code.loss(beyond) - level < 30 * (level - code.loss(point)):
                return True
    return False
