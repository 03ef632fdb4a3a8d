"""The blanks of a script that are about its data, model and loss, or about its landscape."""

import numpy as np

from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.formats.templates import Blanks, filled
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.tree import Expression, Symbol, substituted
from gd_explorer.rules.expression.writing import as_code
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.rules.losses import Loss
from gd_explorer.scene.schema import Generated
from gd_explorer.scene.terms import terms


def about_objective(solution: Solution, most_rows: int | None = None) -> Blanks:
    """The blanks about a landscape, or about a model and its rows. `data` is the code that makes those rows."""
    if solution.objective.formula:
        return _about_landscape(solution.objective.formula)
    assert solution.regression
    blanks = _about_rows(solution.regression, solution)
    data = solution.scene.data
    source = _recipe(data) if isinstance(data, Generated) else _table(solution.regression, most_rows)
    return blanks | {"data": filled("rows", blanks | source).rstrip()}


def _about_landscape(formula: LossFormula) -> Blanks:
    return {
        "variables": ", ".join(formula.variables),
        "loss": as_code(formula.loss),
        "gradient": ", ".join(map(as_code, formula.gradient)),
        "hessian": ", ".join(map(as_code, formula.hessian)),
    }


def _about_rows(objective: Regression, solution: Solution) -> Blanks:
    model = objective.model
    loss = objective.loss
    has_penalty = bool(model.l2 and objective.weights)
    constants = dict(model.settings)
    if has_penalty:
        constants["l2"] = model.l2
    if objective.penalty.l1:
        constants["l1"] = model.l1
    argument = "z" if loss.classifies else "r"
    products = terms(objective.dataset.x.shape[1], model.degree) if objective.product_names else ()
    return {
        "argument": argument,
        "argument_name": "log-odds" if loss.classifies else "residual",
        "less_y": "" if loss.classifies else " - y",
        "less_batch_y": "" if loss.classifies else " - y[rows]",
        "products": list(map(list, products)),
        "has_intercept": objective.has_intercept,
        "plus_fixed_b": _plus(objective.fixed_b),
        "parameters": objective.parameters,
        "is_polynomial": model.degree != 1,
        "degree": model.degree,
        "loss_name": model.loss,
        "loss": _of_row(loss.value, loss),
        "gradient": _of_row(loss.slope, loss),
        "hessian": _of_row(loss.curvature, loss),
        "over_rows": f" / len({argument})" if loss.is_mean else "",
        "constants": "\n".join(f"{key} = {value!r}" for key, value in constants.items()),
        "has_penalty": has_penalty,
        "has_l1": objective.penalty.l1,
        "has_costs": has_penalty or objective.penalty.l1,
        "penalty_sizes": "np.ones(len(w))" if model.penalize == "weights" else "features.std(axis=0)",
        "has_batches": any(run.has_batches for run in solution.runs),
        "is_scaled": any(map(is_scaled, solution.runs)),
        "centered": _centered_variable(objective),
        "whitens_powers": any(whitens_powers(run, objective) for run in solution.runs),
    }


def _centered_variable(objective: Regression) -> str:
    """What a polynomial is printed in, or nothing if powers of x will do."""
    form = objective.centered
    return form.variable.replace("−", "-") if form and form.is_needed else ""


def _of_row(formula: Expression, loss: Loss) -> str:
    return as_code(substituted(formula, {Symbol("y_hat"): parse("z" if loss.classifies else "y + r")}))


def _table(objective: Regression, most_rows: int | None) -> Blanks:
    dataset = objective.dataset
    table = np.column_stack([dataset.x[:most_rows], dataset.y[:most_rows]])
    return {
        "is_generated": False,
        "classes": dataset.labels if dataset.labels != (0, 1) else None,
        "column_names": ", ".join(map(repr, (*dataset.x_names, dataset.y_name))),
        "table": "\n".join(" ".join(map(repr, row)) for row in table.tolist()),
    }


def _recipe(data: Generated) -> Blanks:
    low, high = data.x_range
    truths = {
        "line": f"x @ {list(data.w)}{_plus(data.b)}",
        "sine": "np.sin(np.pi * x[:, 0])",
        "polynomial": f"np.polyval({[*data.w[::-1], data.b]}, x[:, 0])",
    }
    return {
        "is_generated": True,
        "is_even": data.spacing == "even",
        "seed": data.seed,
        "rows": data.n,
        "features": len(data.w) if data.truth == "line" else 1,
        "low": low,
        "high": high,
        "width": high - low,
        "correlation": data.correlation,
        "scales": list(data.scales),
        "truth": truths[data.truth],
        "noise": data.noise,
    }


def _plus(value: float) -> str:
    """Such as " - 1.5"; nothing for zero."""
    if not value:
        return ""
    return f" - {-value!r}" if value < 0 else f" + {value!r}"


def is_scaled(run: Trajectory) -> bool:
    return run.spec.scaling != "none" and run.objective.weights > 0


def whitens_powers(run: Trajectory, objective: Regression) -> bool:
    degree = objective.model.degree
    if not objective.centered or run.spec.scaling != "whiten":
        return False
    return len(np.unique(objective.dataset.x)) > degree  # else some of them vanish
