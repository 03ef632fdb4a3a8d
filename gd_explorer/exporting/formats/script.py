"""A stand-alone numpy script that repeats the runs: `script.template`, filled in with the engine's own rules.

Only what the runs use is written, so that a plain run makes a plain script.
"""

import textwrap
from collections.abc import Callable

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.formats.script_objective import about_objective, is_scaled, whitens_powers
from gd_explorer.exporting.formats.templates import Blanks, filled
from gd_explorer.rules.expression.operations import OPERATIONS
from gd_explorer.rules.expression.parsing import definition_of, source_of
from gd_explorer.rules.schedules import SCHEDULES, warm_up


def script_of(solution: Solution, most_rows: int | None = None) -> str:
    """`most_rows` cuts a table short, for a preview."""
    return filled("script", _about_runs(solution) | about_objective(solution, most_rows))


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
    if is_scaled(run):
        lines.append(f"shift={run.surface.shift.tolist()},  # {spec.scaling}")
        lines += _matrix("scale", run.surface.data_from_z[: len(w), : len(w)])
    if solution.regression:
        lines += _about_powers(run, solution.regression)
    return "fit(\n" + textwrap.indent("\n".join(lines), "    ") + "\n)"


def _about_powers(run: Trajectory, objective: Regression) -> list[str]:
    """The arguments that keep a polynomial's digits, on the way in and on the way out."""
    lines = []
    weights = slice(objective.weights)
    if whitens_powers(run, objective):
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
