"""A first look at a typed formula: its minima, the range worth seeing, a start, and a rate that suits that start."""

from dataclasses import replace

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import round_down
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.formulas.formula_code import FormulaCode
from gd_explorer.engine.objectives.formulas.minima_search import find_minima, grid_of
from gd_explorer.rules.landscapes import LossFormula, without_poles

_NEAR = 8.0  # the half width of the square that is searched first
_SAMPLES = {1: 600, 2: 60}  # along each side of the frame, by the number of variables
_FRAMED_MINIMA = {1: 5, 2: 9}  # at most
_HALF_WIDTH = 3.0  # of the frame round a lone minimum
_START_SHARES = (0.87, 0.16, 0.73, 0.3, 0.6, 0.42, 0.95, 0.05, 0.52)  # of a side of the frame, the best first
_TRIED_STARTS = 16
_TRIED_RATES = 16
_TRIAL_STEPS = 40
_LONGEST_HOP = 0.2  # of the frame's width


def surveyed(formula: LossFormula, code: FormulaCode) -> LossFormula:
    """The formula with its shape filled in. Raises InputError if it seems to have no value anywhere."""
    with np.errstate(all="ignore"):
        found = find_minima(code, np.tile([-_NEAR, _NEAR], (code.size, 1)))
        box = _frame(code, found.points, found.has_lowest)
        minima = _worth_marking(found.points, box)
        if len(found.points) > _FRAMED_MINIMA[code.size]:
            minima, box = _closed_in(code, minima, box, found.has_lowest)
        floor, ceiling, has_poles = _heights(code, box)
        if found.has_lowest:
            floor = float(code.loss(minima[0]))
        start, rate = _start_and_rate(code, box, _starts(code, box, floor, ceiling), minima)
        return replace(
            formula,
            box=tuple((low, high) for low, high in box.tolist()),
            minima=tuple(map(tuple, minima.tolist())),
            start=tuple(start.tolist()),
            rate=rate,
            floor=None if found.has_lowest else floor,
            ceiling=ceiling,
            has_poles=has_poles,
        )


def _closed_in(code: FormulaCode, minima: Array, box: Array, has_lowest: bool) -> tuple[Array, Array]:
    """The minima and the frame, where minima are so many that the first search passed over some in its frame."""
    for _search in range(3):
        minima = _worth_marking(np.vstack([minima, find_minima(code, box).points]), box)
        closer = _frame(code, minima, has_lowest)
        if np.ptp(closer[0]) > np.ptp(box[0]) / 2:
            break
        box = closer
    return _worth_marking(minima, box), box


def _worth_marking(minima: Array, box: Array) -> Array:
    """Those in and round the frame, but for any that would lie on the mark of an earlier one."""
    width = np.ptp(box, axis=1).max()
    about = minima[np.abs(minima - box.mean(axis=1)).max(axis=1) <= 1.5 * width]
    overlaps = np.linalg.norm(about - about[:, None], axis=-1) < width / 100
    return np.asarray(about[~np.tril(overlaps, -1).any(axis=1)])


def _frame(code: FormulaCode, minima: Array, has_lowest: bool) -> Array:
    """(variables, 2): a square round the lowest minimum and its neighbours, or round the origin."""
    origin = np.zeros((1, code.size))
    anchor = minima[0] if has_lowest else origin[0]
    distances = np.linalg.norm(minima - anchor, axis=1)
    order = np.argsort(distances, kind="stable")
    near = minima[order[distances[order] <= 1.5 * _NEAR]]
    framed = near[: _FRAMED_MINIMA[code.size]]
    if np.abs(anchor).max() <= _NEAR and len(framed) == len(near):
        framed = np.vstack([framed, origin])
    half = 0.75 * float(np.ptp(framed, axis=0).max())
    if len(near) <= _FRAMED_MINIMA[code.size]:  # or else they crowd, and the frame closes in on a few
        half = max(half, _HALF_WIDTH if len(near) < 2 else 2.0, 0.1 * float(np.abs(anchor).max()))
    unit = round_down(half) / 10
    middle = ((framed.min(axis=0) + framed.max(axis=0)) / 2 / unit).round() * unit
    return _round_the_defined(code, middle, float(np.ceil(half / unit) * unit))


def _round_the_defined(code: FormulaCode, middle: Array, half: float) -> Array:
    """The frame, widened until the formula has values in it, and then with only a margin of where it has none."""
    for widening in (1, 0.1, 4, 30, 1e3, 1e5):
        box = middle[:, None] + np.array([-half, half]) * widening
        spots = _spots(box)
        defined = spots[np.isfinite(code.loss(spots))]
        if len(defined) > 4:
            margin = 0.2 * np.ptp(defined, axis=0).max()
            low = np.maximum(box[:, 0], defined.min(axis=0) - margin)
            high = np.minimum(box[:, 1], defined.max(axis=0) + margin)
            return np.column_stack([low, high])
    raise InputError(_("This formula is undefined, or too large, everywhere that was tried."), key="data.formula")


def _spots(box: Array) -> Array:
    return grid_of([np.linspace(low, high, _SAMPLES[len(box)]) for low, high in box]).reshape(-1, len(box))


def _heights(code: FormulaCode, box: Array) -> tuple[float, float, bool]:
    """The least and the greatest loss worth seeing in the frame, and whether a pole was cut off."""
    spots = _spots(box)
    losses = code.loss(spots)
    spots = spots[np.isfinite(losses)]
    losses = losses[np.isfinite(losses)].clip(-1e60, 1e60)
    low, high = without_poles(losses)
    floor = losses.min()
    ceiling = losses.max()
    spread = ceiling - floor
    if _furthest(code, box, spots[losses.argmin()], -1) > -floor + spread / 2:
        floor = low
    if _furthest(code, box, spots[losses.argmax()], 1) > ceiling + spread / 2:
        ceiling = high
    return (
        float(floor),
        float(ceiling if ceiling > floor else floor + max(abs(floor), 1.0)),
        bool(ceiling - floor < spread),
    )


def _furthest(code: FormulaCode, box: Array, spot: Array, sign: int) -> float:
    """The greatest value of sign × loss that closing in on a spot finds."""
    cell = np.ptp(box, axis=1) / _SAMPLES[code.size]
    offsets = grid_of([np.linspace(-1, 1, 9)] * code.size).reshape(-1, code.size)
    for power in range(10):
        spots = (spot + offsets * cell / 4**power).clip(*box.T)
        values = np.nan_to_num(sign * code.loss(spots), nan=-np.inf)
        spot = spots[values.argmax()]
    return float(values.max())


def _starts(code: FormulaCode, box: Array, floor: float, ceiling: float) -> Array:
    """Round spots on a slope, off the lines of symmetry, with a good way to fall. The best placed come first."""
    shares = np.array(_START_SHARES)
    sides = [low + (shares - 0.04 * index) * (high - low) for index, (low, high) in enumerate(box)]
    decimals = 1 - int(np.floor(np.log10(np.ptp(box, axis=1).min())))
    ranks = grid_of([np.arange(len(shares))] * code.size).max(axis=-1).ravel()
    preferred = grid_of(sides).reshape(-1, code.size)[np.argsort(ranks, kind="stable")]
    spots = np.vstack([preferred.round(decimals) + 0.0, _spots(box)])
    losses = code.loss(spots)
    slopes = np.linalg.norm(code.gradient(spots), axis=1) * np.ptp(box, axis=1).max()
    is_sound = np.isfinite(losses) & np.isfinite(slopes)
    is_sloping = is_sound & (slopes > 1e-9 * (losses - floor)) & (floor < losses) & (losses <= ceiling)
    is_high = losses >= np.quantile(losses[np.isfinite(losses)], 0.35)
    is_lively = is_sloping & is_high & (slopes > 0.3 * (losses - floor))
    is_lively[len(preferred) :] = False
    merits = np.sum([np.isfinite(losses), is_sound, is_sloping, is_lively], axis=0)
    return np.asarray(spots[merits == merits.max()][:_TRIED_STARTS])


def _start_and_rate(code: FormulaCode, box: Array, starts: Array, minima: Array) -> tuple[Array, float]:
    """The first start that is not so steep as to need a tiny rate, and if possible heads for a lowest minimum."""
    hop = _LONGEST_HOP * float(np.ptp(box, axis=1).max())
    ladders = np.array([_ladder(code, start, hop, minima) for start in starts])
    path = [np.repeat(starts[:, None], ladders.shape[1], axis=1)]
    for _step in range(_TRIAL_STEPS):
        path.append(path[-1] - ladders[..., None] * code.gradient(path[-1]))
    points = np.array(path)  # (steps, starts, rates, variables)
    falls = np.diff(code.loss(points), axis=0) <= 10 * code.rounding(points[-1])
    is_short = np.linalg.norm(np.diff(points, axis=0), axis=-1) <= 1.001 * hop
    is_good = (falls & is_short).all(axis=0)
    is_good[:, -1] = True
    chosen = np.arange(len(starts)), is_good.argmax(axis=1)
    rates = ladders[chosen]
    merits = (rates >= np.quantile(rates, 0.7) / 2).astype(int)
    if len(minima):
        nearest = np.linalg.norm(points[-1][chosen][:, None] - minima, axis=-1).argmin(axis=1)
        merits += 2 * np.isclose(code.loss(minima[nearest]), code.loss(minima[0]))
    return starts[merits.argmax()], float(rates[merits.argmax()])


def _ladder(code: FormulaCode, start: Array, hop: float, minima: Array) -> list[float]:
    """Round rates, falling from the largest that hops no further and can settle in the nearest minimum."""
    most = hop / np.linalg.norm(code.gradient(start))
    if code.formula.has_kinks or not len(minima):  # then steps do not shrink by themselves
        most /= 5
    if len(minima):
        nearest = minima[np.linalg.norm(minima - start, axis=1).argmin()]
        curvatures = np.linalg.eigvalsh(np.nan_to_num(code.hessian(nearest), posinf=0, neginf=0))
        if 0 < curvatures[-1] * most < 1e4:  # beyond that it is a kink, which no rate suits
            most = min(most, 1.6 / curvatures[-1], 0.4 / abs(curvatures[0]))
    if not 1e-90 < most < 1e14:
        most = 0.1
    decade = int(np.floor(np.log10(most)))
    rates = (float(f"{digit}e{power}") for power in range(decade, decade - 5, -1) for digit in (8, 5, 3, 2, 1))
    return [rate for rate in rates if rate <= most * (1 + 1e-9)][:_TRIED_RATES]
