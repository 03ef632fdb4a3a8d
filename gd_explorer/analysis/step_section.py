"""The loss on the straight line through one step of a run, and where on it the step lands."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gd_explorer.analysis.broken_curve import broken_curve
from gd_explorer.base.arrays import Array
from gd_explorer.engine.runs.trajectory import Trajectory

Reach = Literal["short", "bottom", "beyond", "uphill"]
Landing = Literal["lower", "level", "higher"]

_PROBES = 2.0 ** np.arange(-12, 22)  # in steps, at which the far wall is looked for
_NO_WALL = 3.0  # steps that are shown of a slope which never rises again
_MARGIN = 0.14
_SAMPLES = 61
_TYPED_SAMPLES = 300
_SAME = 0.02  # of the valley's depth
_ROUNDING = 1e-13


@dataclass(frozen=True)
class StepSection:
    """Places on the line are counted in steps: 0 is where the step leaves, and 1 where it lands."""

    places: Array  # across the valley, in order
    rises: Array  # the loss there, less the loss at 0
    rise: float  # at 1
    bottom: float  # the place of the valley's lowest point
    reach: Reach  # where it lands, from the bottom of the valley; "uphill" if it sets off away from that
    landing: Landing


def section_of(run: Trajectory, step: int) -> StepSection | None:
    """The section along the update that leaves a step. None if that is lost in rounding, or overflows."""
    here = run.z[step]
    surface = run.surface
    with np.errstate(all="ignore"):
        move = run.z[step + 1] - here
        height = float(surface.excess(here))

        def rises_at(places: Array) -> Array:
            return np.asarray(surface.excess(here + places[:, None] * move) - height)

        is_uphill = bool(surface.gradient(here) @ move > 0)
        probes = -_PROBES if is_uphill else _PROBES
        wall = _far_wall(probes, rises_at(probes))
        low, high = min(wall, 0.0), max(wall, 1.0)
        margin = _MARGIN * (high - low)
        across = np.linspace(low - margin, high + margin, _SAMPLES)
        places = np.unique(np.concatenate([across, [0.0, 1.0], wall * np.linspace(0, 1, 9)]))
        rises = rises_at(places)
        if run.objective.is_typed:  # it may wiggle, have poles, or be undefined on the way
            closely = np.union1d(places, np.linspace(places[0], places[-1], _TYPED_SAMPLES))
            places, rises, _poles, _gaps = broken_curve(rises_at, closely, abs(float(rises_at(np.ones(1))[0])))

    rise = float(rises[places == 1][0])
    valley = (min(wall, 0) <= places) & (places <= max(wall, 0))
    depth = -float(np.nanmin(rises[valley]))
    noise = _ROUNDING * (abs(height) if surface.bowl else abs(height) + abs(surface.best_loss))
    has_moved = (np.abs(move) > _ROUNDING * np.abs(here)).any()
    if not (has_moved and np.isfinite(rise + depth) and max(depth, abs(rise)) > noise):
        return None

    bottom = float(places[valley][np.nanargmin(rises[valley])])
    reach: Reach = "beyond" if bottom < 1 else "short"
    if is_uphill:
        reach = "uphill"
    elif wall > 1 and rise + depth <= _SAME * depth:
        reach = "bottom"
    landing: Landing = "lower" if rise < 0 else "higher"
    if reach == "beyond" and abs(rise) <= _SAME * depth:
        landing = "level"
    return StepSection(places, rises, rise, bottom, reach, landing)


def _far_wall(probes: Array, rises: Array) -> float:
    """The place at which the loss has climbed back to where it was, which is exact for a parabola."""
    has_fallen = np.logical_or.accumulate(rises < 0)
    back = np.flatnonzero(has_fallen & (rises >= 0))
    if not len(back):
        return float(np.sign(probes[0]) * _NO_WALL if has_fallen.any() else probes[0])
    pair = slice(back[0] - 1, back[0] + 1)
    if not np.isfinite(rises[pair]).all():
        return float(probes[back[0]])
    return float(np.interp(0, rises[pair] / np.abs(probes[pair]), probes[pair]))
