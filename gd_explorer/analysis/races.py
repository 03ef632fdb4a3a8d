"""The classic comparisons, set up for whatever problem is at hand, and other changes to the list of runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.base.formatting import round_down
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress, part_of, watched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.trajectory import Ending, Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import File, Generated, Points, Run, Scene

_TRIAL_STEPS = 5000
_CANYON = 1000  # a condition number
# On a plain loss curve, a run that crawls along a canyon's floor looks as if it had arrived.
_TO_THE_FINISH: Changes = {"view.log_loss": True, "view.above_best": True}
_ONE_MAP_EACH = ("loss", "race", "results")
# x is spread widely about 0, so the canyon runs along an axis, which is where a rate for each parameter helps most.
_UNEVEN_SLOPES = Scene(
    Generated(w=(3.0,), b=4.0, n=41, x_range=(-15.0, 15.0), spacing="even"),
    runs=(Run(learning_rate=0.0115), Run(optimizer="adagrad", learning_rate=0.7)),
)


class _Score(NamedTuple):
    """How a trial went. A lower score is better."""

    is_wild: bool
    is_unsettled: bool
    cost: float  # the steps that it took or, if it did not get there, the loss that is left


def _score_of(trial: Trajectory) -> _Score:
    is_wild = bool(trial.ending == Ending.OVERFLOW or trial.excess.max() > 1.5 * trial.excess[0])
    if trial.converged_at is not None:
        return _Score(is_wild, False, trial.converged_at)
    last_tenth = trial.excess[-max(trial.steps // 10, 1) :]
    return _Score(is_wild, True, float(last_tenth.max()))


def suitable_rate(objective: Objective, run: Run, progress: Progress) -> float:
    """By trial: the gentlest rate that is nearly as quick as the quickest, or else the one that gets furthest."""
    trial = replace(run, max_steps=min(run.max_steps, _TRIAL_STEPS), tolerance=None)
    at_start = descend(objective, replace(trial, max_steps=0))
    top = min(at_start.settling_limit or 100 * round_down(max(at_start.adaptive_rate, 1e-300)), 1e99)
    bottom = max(min(top / 1e4, at_start.stable_below / 2), 1e-290)
    if at_start.optimizer.own_limit:  # the rate is a share of a whole step, whatever the units
        rates = [top / 200, top / 20, top / 4, top / 2]
    else:
        tried = np.geomspace(max(0.999 * top, bottom), bottom, 20).tolist()
        if at_start.settling_limit:  # in a round bowl, half the limit gets there in one step
            tried.append(max(top / 2, bottom))
        rates = sorted(set(map(round_down, tried)))
    scores = [
        _score_of(descend(objective, replace(trial, learning_rate=rate), part_of(progress, index, len(rates))))
        for index, rate in enumerate(watched(rates, progress))
    ]
    best = min(scores)
    good_enough = best if best.is_unsettled else best._replace(cost=1.3 * best.cost)
    return next(rate for rate, score in zip(rates, scores, strict=True) if score <= good_enough)


def _plain(solution: Solution, scaling: str | None = None) -> Run:
    """Plain descent from where the chosen run starts, with nothing left over from an earlier race."""
    scaling = scaling or solution.scene.runs[0].scaling
    objective = solution.objective
    surface = objective.surface(scaling)
    is_cheap = objective.parameters <= 16 and surface.work_per_point <= 10_000
    steps = 100_000 if surface.condition > _CANYON and is_cheap else 10_000
    return Run(start=solution.scene.run.start, scaling=scaling, max_steps=steps)


def _tuned(solution: Solution, runs: list[Run], progress: Progress) -> tuple[Run, ...]:
    """The runs, each at its suitable rate."""
    return tuple(
        replace(run, learning_rate=suitable_rate(solution.objective, run, part_of(progress, index, len(runs))))
        for index, run in enumerate(runs)
    )


def _diverging_rate(objective: Objective, run: Run, right: float) -> float:
    """A multiple of a good rate at which the run diverges. It is found by trial, as it differs from place to place."""
    for factor in (2, 3, 5, 10, 30, 100):
        if verdict_of(descend(objective, replace(run, learning_rate=right * factor))) == "diverged":
            return right * factor
    return right * 1000


def _bouncing_rate(objective: Objective, run: Run, rate: float) -> float:
    """The first of the rate's doublings at which the loss rises again and again."""
    for _attempt in range(60):
        excess = descend(objective, replace(run, learning_rate=rate)).excess
        late = excess[len(excess) // 2 :]
        if np.mean(late[1:] > late[:-1]) > 0.2 and late.max() > 0.05 * excess[0]:
            break
        rate = round_down(2 * rate, 2)
    return rate


def _rates(solution: Solution, progress: Progress) -> Changes:
    objective = solution.objective
    run = _plain(solution)
    if objective.formula:
        right = objective.formula.rate
        fast = _diverging_rate(objective, run, right)
        run = replace(run, max_steps=2 * max(descend(objective, replace(run, learning_rate=right)).steps, 25))
    else:
        run = replace(run, max_steps=50, tolerance=0.0)
        limit = min(descend(objective, replace(run, max_steps=0)).stable_below, 1e99)
        right = round_down(0.7 * limit)
        fast = round_down(1.1 * limit, 2)
        if fast <= 1.02 * limit:
            fast = round_down(1.2 * limit, 2)
        if not objective.is_quadratic:  # the limit is only a guarantee, so go on until the run cannot settle
            fast = _bouncing_rate(objective, run, fast)
    rates = round_down(right / 75), right, round_down(fast, 2)
    runs = tuple(replace(run, learning_rate=rate) for rate in rates)
    maps = "race" if objective.parameters > 1 else "contour"  # on one map the three paths would hide each other
    return {"runs": runs, "view.run": 1, "view.panels": ("loss", maps, "along-step")}


def _remark_on_rates(before: Scene, after: Solution) -> str:
    if after.regression and _CANYON < after.run.surface.condition < np.inf:
        return _("This is a canyon: even the right rate only reaches its floor, and then crawls.")
    return ""


def _scalings(solution: Solution, progress: Progress) -> Changes:
    scalings = ["none", "standardize"]
    if _CANYON < solution.objective.surface("standardize").condition < np.inf:  # correlated features
        scalings.append("whiten")
    runs = [replace(_plain(solution, "none"), scaling=scaling) for scaling in scalings]
    panels = ("raw-contour", "contour", "loss", "results")
    return _TO_THE_FINISH | {"runs": _tuned(solution, runs, progress), "view.run": len(runs) - 1, "view.panels": panels}


def _adagrad(solution: Solution, progress: Progress) -> Changes:
    """Where rates of their own do not help, the parameters' gradients are alike and there is little to see."""
    view = _TO_THE_FINISH | {"view.run": 1, "view.panels": ("pile", "contour", "loss")}
    runs = _tuned(solution, [replace(_plain(solution, "none"), optimizer=name) for name in ("gd", "adagrad")], progress)
    if _has_own_points(solution.scene) or _own_rates_help(*(descend(solution.objective, run) for run in runs)):
        # Directions are true only in a plane of two parameters.
        return view | {"runs": runs, "view.others": "current" if solution.objective.parameters > 2 else "best"}
    scene = _UNEVEN_SLOPES
    return view | {"data": scene.data, "model": scene.model, "runs": scene.runs, "view.parameters": (0, 1)}


def _has_own_points(scene: Scene) -> bool:
    is_example = any(scene.data == example.data for example in PRESETS.values())
    return isinstance(scene.data, Points | File) and not is_example


def _own_rates_help(plain: Trajectory, adaptive: Trajectory) -> bool:
    if plain.objective.parameters < 2 or adaptive.converged_at is None:
        return False
    if plain.converged_at is None:
        return verdict_of(plain) == "unfinished"
    return plain.converged_at > 1.5 * adaptive.converged_at


def _remark_on_adagrad(before: Scene, after: Solution) -> str:
    if after.scene.data != before.data:
        return _(
            "Adagrad gained little there, so here are data with one steep parameter and one gentle. Undo goes back."
        )
    if len(after.runs) == 2 and not _own_rates_help(*after.runs):
        return _("Your points are kept, though Adagrad gains little on them. It does better on the Pokémon example.")
    return ""


def _remark_on_scalings(before: Scene, after: Solution) -> str:
    if after.scene.run.scaling == "whiten":
        return _("These features are correlated, so standardizing leaves a canyon. Whitening is shown too.")
    return _("To see the canyon turn into the bowl, press M.") if after.can_morph else ""


def _batches(solution: Solution, progress: Progress) -> Changes:
    objective = solution.objective
    rows = objective.rows
    run = _plain(solution)
    if objective.surface(run.scaling).condition > _CANYON:  # in a canyon all three would stall in the same place
        run = _plain(solution, "standardize")
    # Their steps are as long on average: as long as the noisiest can bear, and enough for its noise to show.
    noisiest = replace(run, batch_size=1, max_steps=min(10 * rows, 2000))
    limit = descend(objective, replace(noisiest, max_steps=0)).rate_limit or 0.0
    rate = suitable_rate(objective, noisiest, progress)
    if objective.is_quadratic and rate < limit / 5 < np.inf:
        rate = round_down(limit / 5)
    loss = LOSSES[solution.scene.model.loss]
    most = min(limits.STEPS, limits.RECORDED // (4 * objective.parameters + 4))
    epochs = max(1, min(20, most // rows))
    runs = []
    for size in (rows, max(2, min(rows // 10, 256)), 1):
        rows_counted = size * loss.share(size) / loss.share(1)  # 1 for a mean, and all of the batch for a sum
        steps = min(epochs * -(-rows // size), most)
        own_rate = round_down(rate / rows_counted, 2)
        runs.append(replace(run, learning_rate=own_rate, batch_size=size % rows, max_steps=steps))
    return {"runs": tuple(runs), "view.run": 1, "view.clock": "epochs", "view.panels": _ONE_MAP_EACH}


def _remark_on_batches(before: Scene, after: Solution) -> str:
    if after.scene.run.scaling == before.runs[0].scaling:
        return ""
    return _("The features were standardized, because in the canyon all three runs would stall.")


def _optimizers(solution: Solution, progress: Progress) -> Changes:
    run = _plain(solution)
    runs = [replace(run, optimizer=name, max_steps=min(run.max_steps, 30_000)) for name in OPTIMIZERS]
    view: Changes = {"view.run": 0, "view.panels": _ONE_MAP_EACH, "view.log_steps": True}  # their paces differ widely
    return _TO_THE_FINISH | view | {"runs": _tuned(solution, runs, progress)}


@dataclass(frozen=True)
class Race:
    title: str
    _changes: Callable[[Solution, Progress], Changes]
    applies: Callable[[Solution], bool] = lambda solution: True
    remark: Callable[[Scene, Solution], str] = lambda before, after: ""  # for the user, once it is set up

    def changes(self, solution: Solution, progress: Progress) -> Changes:
        view = solution.scene.view
        plain_loss = {
            "view.log_steps": None,
            "view.above_best": False,
            "view.log_loss": view.log_loss and not view.above_best,
        }
        return (
            {"view.clock": "steps", "view.zooms": (), "view.others": "best"}
            | plain_loss
            | self._changes(solution, progress)
        )


RACES = {
    "rates": Race(N_("Slow, right and too fast"), _rates, remark=_remark_on_rates),
    "scalings": Race(
        N_("Raw against standardized"), _scalings, lambda solution: solution.regression is not None, _remark_on_scalings
    ),
    "adagrad": Race(N_("Plain against Adagrad"), _adagrad, remark=_remark_on_adagrad),
    "batches": Race(
        N_("Batch, mini-batch and one sample"),
        _batches,
        lambda solution: solution.objective.rows > 2,
        _remark_on_batches,
    ),
    "optimizers": Race(N_("All optimizers"), _optimizers),
}


def with_run_added(scene: Scene, copy: bool) -> Changes:
    """A copy of the chosen run, or plain descent from the same start."""
    run = replace(scene.run, name="", hidden=False)
    if not copy:
        run = Run(learning_rate=run.learning_rate / 2, start=run.start, scaling=run.scaling, max_steps=run.max_steps)
    return {"runs": (*scene.runs, run), "view.run": len(scene.runs)}


def without_run(scene: Scene) -> Changes:
    index = scene.view.run
    return {"runs": scene.runs[:index] + scene.runs[index + 1 :], "view.run": max(index - 1, 0)}


def continued(solution: Solution) -> Changes | None:
    """What lets the chosen run go on for as long again, along the same path. None if it cannot."""
    run = solution.run
    if run.ending in (Ending.OVERFLOW, Ending.NO_STEP) or run.steps >= limits.STEPS or run.spec.schedule == "cosine":
        return None
    steps = min(max(2 * run.steps, run.steps + 10), limits.STEPS)
    if run.ending == Ending.OUT_OF_STEPS:
        return {"run.max_steps": steps}
    return {"run.max_steps": steps, "run.tolerance": 0.0}
