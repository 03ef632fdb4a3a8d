"""A stand-alone numpy script that repeats the runs: `script.template`, filled in with the engine's own rules.

Only what the runs use is written, so that a plain run makes a plain script.
"""

import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Template

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.expression.operations import OPERATIONS
from gd_explorer.rules.expression.parsing import definition_of, parse, source_of
from gd_explorer.rules.expression.tree import Expression, Symbol, substituted
from gd_explorer.rules.expression.writing import as_code
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.rules.losses import Loss
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.scene.schema import Generated
from gd_explorer.scene.terms import terms

Blanks = dict[str, object]  # what the template's $names and #if conditions stand for


def script_of(solution: Solution, most_rows: int | None = None) -> str:
    """`most_rows` cuts a table short, for a preview."""
    return filled("script", _about_runs(solution) | about_objective(solution, most_rows))


def about_objective(solution: Solution, most_rows: int | None = None) -> Blanks:
    """The blanks about a landscape, or about a model and its rows. `data` is the code that makes those rows."""
    if solution.objective.formula:
        return _about_landscape(solution.objective.formula)
    assert solution.regression
    blanks = _about_rows(solution.regression, solution)
    data = solution.scene.data
    source = _recipe(data) if isinstance(data, Generated) else _table(solution.regression, most_rows)
    return blanks | {"data": filled("rows", blanks | source).rstrip()}


def filled(name: str, blanks: Blanks) -> str:
    """One of the templates beside this file, filled in."""
    template = Path(__file__).with_name(f"{name}.template").read_text(encoding="utf-8")
    return Template(_chosen_lines(template, blanks)).substitute(blanks)


def _chosen_lines(template: str, blanks: Mapping[str, object]) -> str:
    """The template with its `#if NAME`, `#else` and `#end` lines carried out."""
    kept = []
    conditions: list[bool] = []
    for line in template.splitlines(keepends=True):
        match line.split():
            case ["#if", name]:
                conditions.append(all(conditions) and bool(blanks[name]))
            case ["#else"]:
                conditions[-1] = not conditions[-1]
            case ["#end"]:
                conditions.pop()
            case _ if all(conditions):
                kept.append(line)
    return "".join(kept)


def _about_runs(solution: Solution) -> Blanks:
    runs = [part for run in solution.runs if not run.is_given for part in run.by_stretch]
    optimizers = [run.optimizer for run in runs]
    warms_up = any(run.spec.warmup and run.spec.has_rate for run in runs)
    rules: list[Callable[..., object]] = []
    for optimizer in optimizers:
        rules += [*optimizer.helpers, optimizer.rule]
    rules += [_schedule_of(run) for run in runs]
    if warms_up:
        rules.append(warm_up)
    asked = set().union(*(optimizer.asks_objective for optimizer in optimizers))
    shrinks = any(each.is_proximal for each in optimizers) and runs[0].surface.l1_costs is not None
    if shrinks:
        asked.add("l1_parts")
    fields = dict.fromkeys(field for optimizer in optimizers for field in ("t", *optimizer.memory))
    vector_rules = dict.fromkeys(each.rule.__name__ for each in optimizers if each.sees_whole_point)
    valued_rules = dict.fromkeys(each.rule.__name__ for each in optimizers if each.sees_own_value)
    answers = {"is_convex": bool(solution.regression)}
    return {
        "is_landscape": not solution.regression,
        "rules": "\n\n\n".join(map(_quoted, dict.fromkeys(rules))),
        "numpy_names": ", ".join(sorted(set().union(*map(_bare_numpy_names, rules)))),
        "memory": ", ".join(f"{field}=0.0" for field in fields),
        "has_vector_rule": ", ".join(vector_rules),
        "has_valued_rule": ", ".join(valued_rules),
        "asks_loss": "loss" in asked,
        "asks_slope": "slope" in asked,
        "asks_hessian": "hessian" in asked,
        "abilities": ", ".join(f"{name}={answers.get(name, name)}" for name in sorted({"gradient", *asked})),
        "prints_unicode": not "".join(solution.names).isascii(),
        "warms_up": warms_up,
        "has_later": any(len(run.stretches) > 1 for run in runs),
        "resumes_batches": any(run.has_batches and len(run.stretches) > 1 for run in runs),
        "shrinks": shrinks,
        "has_intercept_factor": any(run.intercept_factor != 1 for run in runs),
        "calls": "\n".join(_call(name, run, solution) for name, run in zip(solution.names, solution.runs, strict=True)),
    }


def _schedule_of(run: Trajectory) -> Callable[..., object]:
    return SCHEDULES[run.spec.schedule if run.spec.has_rate else "constant"].factor


def _quoted(function: Callable[..., object]) -> str:
    """A function's source with its comments, but without decorators or annotations."""
    definition = definition_of(function)
    head = f"def {definition.name}({', '.join(argument.arg for argument in definition.args.args)}):"
    body = source_of(function).splitlines()[definition.body[0].lineno - 1 :]
    return "\n".join([head, *body])


def _bare_numpy_names(function: Callable[..., object]) -> set[str]:
    """The operations, such as sqrt, that its module imports by name."""
    used = OPERATIONS.keys() & function.__code__.co_names & function.__globals__.keys()
    return {name for name in used if hasattr(np, name)}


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
        "is_scaled": any(map(_is_scaled, solution.runs)),
        "centered": _centered_variable(objective),
        "whitens_powers": any(_whitens_powers(run, objective) for run in solution.runs),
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


def _settings(run: Trajectory, **others: int) -> list[str]:
    """The arguments for one stretch's optimizer and schedule, on two lines."""
    spec = run.spec
    schedule = _schedule_of(run)
    settings = {"learning_rate": spec.learning_rate if spec.has_rate else 1.0, **others, **spec.settings}
    if spec.rates_follow_max_steps and spec.has_rate:
        settings["max_steps"] = spec.max_steps
    if spec.warmup and spec.has_rate:
        settings["warmup"] = spec.warmup
    if run.intercept_factor != 1:
        settings["intercept_factor"] = run.intercept_factor
    return [
        f"optimizer={run.optimizer.rule.__name__}, schedule={schedule.__name__},",
        " ".join(f"{key}={value!r}," for key, value in settings.items()),
    ]


def _rows(run: Trajectory) -> str:
    """What gives the rows of each step of one stretch."""
    if not run.batches:
        return "repeat(slice(None))"
    drawn = round(float(run.batches.epochs(run.span.start)) * run.objective.rows)
    resumed = f", drawn={drawn}" if drawn else ""
    return f"batches(size={run.spec.batch_size}, seed={run.spec.seed if run.spec.shuffle else None}{resumed})"


def _about_later(run: Trajectory) -> list[str]:
    """The arguments for the changes of settings, and for the rows of each stretch."""
    lines = ["later={"]
    for part in run.by_stretch[1:]:
        lines.append(f"    {part.stretch.first_step}: dict({' '.join(_settings(part)).rstrip(',')}),")
    lines.append("},")
    if run.has_batches:
        lines += ["rows=chain(", *(f"    islice({_rows(part)}, {len(part.span)})," for part in run.by_stretch), "),"]
    return lines


def _call(name: str, run: Trajectory, solution: Solution) -> str:
    if run.is_given:
        w, b = run.objective.w_and_b(run.theta[-1])
        ending = f"{name}: w = {w.tolist()}, b = {float(b)}"
        return f"# This run's points were given, so there is no rule to repeat. It ends here.\nprint({ending!r})"
    spec = run.spec
    w, b = run.objective.w_and_b(run.theta[0])
    lines = [
        f"{name!r},",
        f"w={w.tolist()}, b={float(b)!r}," if solution.regression else f"w={w.tolist()},",
        *_settings(run.by_stretch[0], steps=run.steps),
    ]
    if len(run.stretches) > 1:
        lines += _about_later(run)
    elif run.batches:
        lines.append(f"rows={_rows(run)},")
    if _is_scaled(run):
        lines.append(f"shift={run.surface.shift.tolist()},  # {spec.scaling}")
        lines += _matrix("scale", run.surface.data_from_z[: len(w), : len(w)])
    if solution.regression:
        lines += _about_powers(run, solution.regression)
    return "fit(\n" + textwrap.indent("\n".join(lines), "    ") + "\n)"


def _about_powers(run: Trajectory, objective: Regression) -> list[str]:
    """The arguments that keep a polynomial's digits, on the way in and on the way out."""
    lines = []
    weights = slice(objective.weights)
    if _whitens_powers(run, objective):
        if objective.model.l2:
            lines += _matrix("inputs", run.surface.fit_from_z[weights, weights], before="whitened_powers() @ ")
        else:
            lines.append("inputs=whitened_powers(),")
    if objective.centered and objective.centered.is_needed:
        lines += _matrix("to_centered", objective.centered.from_fit @ run.surface.fit_from_z)
    return lines


def _matrix(name: str, matrix: Array, before: str = "") -> list[str]:
    if np.array_equal(matrix, np.diag(np.diag(matrix))):
        return [f"{name}={before}np.diag({np.diag(matrix).tolist()}),"]
    return [f"{name}={before}[", *(f"    {row}," for row in matrix.tolist()), "],"]


def _plus(value: float) -> str:
    """Such as " - 1.5"; nothing for zero."""
    if not value:
        return ""
    return f" - {-value!r}" if value < 0 else f" + {value!r}"


def _is_scaled(run: Trajectory) -> bool:
    return run.spec.scaling != "none" and run.objective.weights > 0


def _whitens_powers(run: Trajectory, objective: Regression) -> bool:
    degree = objective.model.degree
    if not objective.centered or run.spec.scaling != "whiten":
        return False
    return len(np.unique(objective.dataset.x)) > degree  # else some of them vanish
