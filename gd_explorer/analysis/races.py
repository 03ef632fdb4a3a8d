"""The classic comparisons, set up for whatever problem is at hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from gd_explorer.analysis.rate_trials import bouncing_rate, diverging_rate, suitable_rate
from gd_explorer.base import limits
from gd_explorer.base.formatting import round_down
from gd_explorer.base.i18n import N_, _, sentences
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.objectives.surface import CANYON
from gd_explorer.engine.runs.descent import before_first_step, descend
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import verdict_of
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.rates import tidy_rate
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.mismatches import mismatch
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import File, Generated, Points, Run, Scene

# On a plain loss curve, a run that crawls along a canyon's floor looks as if it had arrived.
_TO_THE_FINISH: Changes = {"view.log_loss": True, "view.above_best": True}
_ONE_MAP_EACH = ("loss", "race", "results")
# x is spread widely about 0, so the canyon runs along an axis, which is where a rate for each parameter helps most.
_UNEVEN_SLOPES = Scene(
    Generated(w=(3.0,), b=4.0, n=41, x_range=(-15.0, 15.0), spacing="even"),
    runs=(Run(learning_rate=0.0115), Run(optimizer="adagrad", learning_rate=0.7)),
)


def _plain(solution: Solution, scaling: str | None = None) -> Run:
    """Plain descent from where the chosen run starts, with nothing left over from an earlier race."""
    scaling = scaling or solution.scene.runs[0].scaling
    objective = solution.objective
    surface = objective.surface(scaling)
    is_cheap = objective.parameters <= 16 and surface.work_per_point <= 10_000
    steps = 100_000 if surface.condition > CANYON and is_cheap else 10_000
    schedule = "cosine" if objective.has_corner_loss else "constant"  # or none of them could settle
    return Run(start=solution.run.spec.start, scaling=scaling, schedule=schedule, max_steps=steps)


def _tuned(solution: Solution, runs: list[Run], progress: Progress) -> tuple[Run, ...]:
    """The runs, each at the quickest rate that was tried. A gentler one would be a handicap, and change who wins."""
    tuned = []
    for index, run in enumerate(runs):
        rate = suitable_rate(solution.objective, run, part_of(progress, index, len(runs)), slack=1.0)
        tuned.append(replace(run, learning_rate=rate))
    return tuple(tuned)


def _rates(solution: Solution, progress: Progress) -> Changes:
    objective = solution.objective
    run = _plain(solution)
    if objective.formula:
        right = objective.formula.rate
        fast = diverging_rate(objective, run, right)
        run = replace(run, max_steps=2 * max(descend(objective, replace(run, learning_rate=right)).steps, 25))
    else:
        run = replace(run, schedule="constant", max_steps=50, tolerance=0.0)
        limit = min(before_first_step(objective, run).stable_below, 1e99)
        right = round_down((0.1 if objective.has_corner_loss else 0.7) * limit)
        fast = round_down(1.1 * limit, 2)
        if fast <= 1.02 * limit:
            fast = round_down(1.2 * limit, 2)
        if not objective.is_quadratic:  # the limit is only a guarantee, so go on until the run cannot settle
            fast = bouncing_rate(objective, run, fast)
    rates = round_down(right / 75), right, round_down(fast, 2)
    runs = tuple(replace(run, learning_rate=rate) for rate in rates)
    maps = "race" if objective.parameters > 1 else "contour"  # on one map the three paths would hide each other
    return {"runs": runs, "view.run": 1, "view.panels": ("loss", maps, "along-step")}


def _can_be_too_fast(solution: Solution) -> bool:
    """Separable classes have no minimum to overshoot: the longer the step, the lower it lands."""
    return solution.objective.has_minimum or not solution.objective.classifies


def _remark_on_rates(before: Scene, after: Solution) -> str:
    if after.regression and CANYON < after.run.surface.condition < np.inf:
        return _("This is a canyon: even the right rate only reaches its floor, and then crawls.")
    return ""


def _scalings(solution: Solution, progress: Progress) -> Changes:
    scalings = ["none", "standardize"]
    if CANYON < solution.objective.surface("standardize").condition < np.inf:  # correlated features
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
    remarks = [_("Each run is at about its own best rate, so the difference is the scaling's.")]
    if after.scene.run.scaling == "whiten":
        remarks.append(_("These features are correlated, so standardizing leaves a canyon. Whitening is shown too."))
    elif after.can_morph:
        remarks.append(_("To see the canyon turn into the bowl, press M."))
    return sentences(*remarks)


def _batches(solution: Solution, progress: Progress) -> Changes:
    objective = solution.objective
    rows = objective.rows
    run = _plain(solution)
    if objective.surface(run.scaling).condition > CANYON:  # in a canyon all three would stall in the same place
        run = _plain(solution, "standardize")
    # Their steps are as long on average: as long as the noisiest can bear, and enough for its noise to show.
    noisiest = replace(run, batch_size=1, max_steps=min(10 * rows, 2000))
    limit = before_first_step(objective, noisiest).rate_limit or 0.0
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


def _corner(solution: Solution, progress: Progress) -> Changes:
    """All begin at one rate, which is large enough for the hops to show."""
    objective = solution.objective
    run = replace(_plain(solution, "standardize"), schedule="constant", max_steps=1000, tolerance=0.0)
    limit = before_first_step(objective, run).stable_below
    run = replace(run, learning_rate=tidy_rate(limit / 8))
    runs = [run, replace(run, schedule="exponential")]
    if not objective.has_corner_loss:
        runs.append(replace(run, optimizer="proximal"))
    panels = ("contour", "loss", "weights", "results")
    return _TO_THE_FINISH | {"runs": tuple(runs), "view.run": 0, "view.panels": panels, "view.log_steps": True}


def _optimizers(solution: Solution, progress: Progress) -> Changes:
    run = _plain(solution)
    runs = [replace(run, optimizer=name, max_steps=min(run.max_steps, 30_000)) for name in OPTIMIZERS]
    runs = [run for run in runs if _can_race(run, solution)]
    view: Changes = {"view.run": 0, "view.panels": _ONE_MAP_EACH, "view.log_steps": True}  # their paces differ widely
    return _TO_THE_FINISH | view | {"runs": _tuned(solution, runs, progress)}


def _can_race(run: Run, solution: Solution) -> bool:
    model = solution.scene.model
    optimizer = OPTIMIZERS[run.optimizer]
    if optimizer.sits_out or mismatch(model, run, solution.objective.weights):
        return False
    if model.l1:  # the proximal step is made for its corners, of which curvature knows nothing
        return "hessian" not in optimizer.asks_objective
    return not optimizer.is_proximal  # which would be plain descent again


def _remark_on_optimizers(before: Scene, after: Solution) -> str:
    absent = (_(each.sits_out) for each in OPTIMIZERS.values() if each.sits_out)
    return sentences(_("Each run is at the best of the rates that were tried for it."), *absent)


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
    "rates": Race(N_("Slow, right and too fast"), _rates, _can_be_too_fast, _remark_on_rates),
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
    "corner": Race(N_("Hopping against settling"), _corner, lambda solution: solution.objective.rests_on_corner),
    "optimizers": Race(N_("All optimizers"), _optimizers, remark=_remark_on_optimizers),
}
