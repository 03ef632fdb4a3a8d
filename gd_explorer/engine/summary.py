"""The optimum and a run as plain numbers, for JSON. A number that is not finite becomes None."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression, with_rows
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.conversion import plain
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.notation import Symbols

Summary = dict[str, object]


def optimum_summary(objective: Objective) -> Summary:
    regression = with_rows(objective)
    fit = regression.best_fit if regression else objective.optimum
    summary = _point_summary(objective, objective.optimum, objective.best_loss) | _fit_summary(regression, fit)
    if objective.is_typed:
        summary["found"] = True
    return summary


def run_summary(run: SolvedRun, symbols: Symbols, cure: Changes | None) -> Summary:
    return {
        "steps": run.steps,
        "epochs": float(run.epochs(run.steps)),
        "scaling": run.spec.scaling,
        **({"later": plain(run.plan.later)} if run.plan.later else {}),
        "verdict": run.verdict,
        "converged_at": run.converged_at,
        "explanation": run.explained(symbols),
        "cure": cure,
        **_point_summary(run.objective, run.theta[-1], run.loss[-1]),
        **_fit_summary(with_rows(run.objective), run.fit(-1)),
        "stable_below": None if run.objective.has_corner_loss else _finite(run.stable_below),
    }


def _point_summary(objective: Objective, theta: Array, loss: float) -> Summary:
    w, b = objective.w_and_b(theta)
    return {"w": [_finite(value) for value in w], "b": _finite(b), "loss": _finite(loss)}


def _fit_summary(regression: Regression | None, fit: Array) -> Summary:
    if not regression:
        return {}
    summary: Summary = {name: _finite(score) for name, score in regression.scores(fit).items()}
    if regression.centered:
        summary["centered"] = regression.centered.summary(fit)
    return summary


def _finite(value: float | Array) -> float | None:
    return float(value) if np.isfinite(value) else None
