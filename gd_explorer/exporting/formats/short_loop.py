"""The chosen run as the short numpy loop that a student would write. Its update is the engine's own rule, inlined."""

import ast
import re
from collections.abc import Callable

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.formats.script import script_of
from gd_explorer.exporting.formats.script_objective import about_objective
from gd_explorer.exporting.formats.templates import Blanks, filled
from gd_explorer.rules.expression.parsing import definition_of
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.rules.update_rule import Optimizer
from gd_explorer.scene.schema import Generated

_MOST_CELLS = 200_000  # of a table that is written into the code

# For each scaling, what is taken from the features, and what they are divided by.
_SCALINGS = {
    "center": ("features.mean(axis=0)", "1.0"),
    "standardize": ("features.mean(axis=0)", "features.std(axis=0)"),
    "whiten": ("features.mean(axis=0)", "features.std(axis=0)"),  # of one feature
    "min-max": ("(features.min(axis=0) + features.max(axis=0)) / 2", "np.ptp(features, axis=0) / 2"),
}


def numpy_code(solution: Solution) -> str:
    """The short loop, or the full script where no short loop would give the same numbers."""
    rows = solution.regression
    if rows and rows.dataset.x.size > _MOST_CELLS and not isinstance(solution.scene.data, Generated):
        raise InputError(_("There are too many rows to copy. Export a Python script instead."))
    if not has_short_loop(solution.run):
        return script_of(solution)
    run = solution.run
    blanks = about_objective(solution) | _about_run(run)
    if rows:
        blanks |= _about_gradient(run, rows, blanks)
    return filled("short_loop", blanks)


def has_short_loop(run: Trajectory) -> bool:
    """Whether one rule of a few straight lines makes the whole path, from features that are plain to write."""
    optimizer = run.optimizer
    if run.is_given or len(run.stretches) > 1 or run.intercept_factor != 1 or optimizer.sees_whole_point:
        return False
    if any(isinstance(statement, ast.If) for statement in definition_of(optimizer.rule).body):
        return False
    rows = run.regression
    if rows is None:
        return True
    if not rows.weights or (rows.centered and rows.centered.is_needed):
        return False
    if run.spec.scaling == "none":
        return not rows.model.penalties or rows.model.penalize == "weights"
    is_plain = rows.has_intercept and not rows.model.penalties and not rows.basis.constant.any()
    return is_plain and (run.spec.scaling != "whiten" or rows.weights == 1)


def _about_run(run: Trajectory) -> Blanks:
    spec = run.spec
    factors = [SCHEDULES[spec.schedule].factor] if spec.has_schedule else []
    settings = {"learning_rate": spec.learning_rate, **spec.settings}
    if spec.rates_follow_max_steps:
        settings["max_steps"] = spec.max_steps
    if spec.warmup:
        factors.append(warm_up)
        settings["warmup"] = spec.warmup
    if rows := run.regression:
        settings |= rows.model.settings | rows.model.penalties
    rate_name = "rate" if factors else "learning_rate"
    optimizer = run.optimizer
    formula = run.objective.formula
    return {
        "is_landscape": formula is not None,
        "unpacked": f"[{', '.join(formula.variables)}]" if formula else "",
        "has_one_vector": formula is not None or bool(optimizer.memory),
        "start": run.z[0].tolist(),
        "settings": "\n".join(f"{key} = {value!r}" for key, value in settings.items()),
        "memory": " = ".join(field for field in optimizer.memory if field not in optimizer.shortcuts),
        "steps": run.steps,
        "rate": " * ".join(["learning_rate", *map(_factor, factors)]) if factors else "",
        "rate_name": rate_name,
        "update": "\n".join(f"    {line}" for line in _update(optimizer, rate_name)),
        "has_batches": run.has_batches,
        "batch_size": spec.batch_size,
        "shuffles": spec.shuffle,
        "seed": spec.seed,
    }


def _about_gradient(run: Trajectory, rows: Regression, known: Blanks) -> Blanks:
    w, b = rows.w_and_b(run.z[0])
    shift, scale = _SCALINGS.get(run.spec.scaling, ("", ""))
    shrinks = run.optimizer.is_proximal and bool(rows.model.l1)
    penalty_slopes = " + 2 * l2 * w" if rows.model.l2 else ""
    if rows.model.l1 and not shrinks:
        penalty_slopes += " + l1 * np.sign(w)"
    taken = "[rows]" if run.has_batches else ""
    return {
        "scaling": run.spec.scaling if shift else "",
        "shift": shift,
        "scale": scale,
        "start_w": w.tolist(),
        "start_b": float(b),
        "sets_b": not (known["has_one_vector"] and rows.has_intercept),
        "layout": "w, then b" if rows.has_intercept else "w",
        "parts": "w, b = theta[:-1], theta[-1]" if rows.has_intercept else "w = theta",
        "joined": "np.append(dw, db)" if rows.has_intercept else "dw",
        "batch_features": f"features{taken}",
        "less_batch_y": "" if rows.classifies else f" - y{taken}",
        "gradient": re.sub(r"\by\b", f"y{taken}", str(known["gradient"])),
        "penalty_slopes": penalty_slopes,
        "shrinks": shrinks,
    }


def _update(optimizer: Optimizer, rate_name: str) -> list[str]:
    """The lines of a rule, on all the parameters at once, and the move that it asks for."""
    *statements, last = definition_of(optimizer.rule).body
    assert isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple)
    gain, direction = last.value.elts
    move: ast.expr = ast.BinOp(ast.Name(rate_name), ast.Mult(), direction)
    match gain:
        case ast.Constant(1):
            pass
        case ast.BinOp(ast.Constant(1), ast.Div(), divisor):
            move = ast.BinOp(move, ast.Div(), divisor)
        case _:
            move = ast.BinOp(move, ast.Mult(), gain)
    lines = []
    for line in [*map(_as_numpy, statements), f"theta = theta - {_as_numpy(move)}"]:
        name = line.split()[0]
        lines.append(f"{name} = {optimizer.shortcuts[name]}" if name in optimizer.shortcuts else line)
    counts_updates = any(re.search(r"\bt\b", line) for line in lines)
    return ["t = step + 1", *lines] if counts_updates else lines


def _factor(schedule: Callable[..., object]) -> str:
    """A schedule's factor on the rate, as it may stand in a product."""
    [last] = definition_of(schedule).body
    assert isinstance(last, ast.Return) and last.value
    return re.sub(r"\bt\b", "step", _as_numpy(last.value))


def _as_numpy(node: ast.AST) -> str:
    """A piece of a rule, with its memory and settings as plain variables and its functions as numpy's."""
    code = re.sub(r"\b(memory|s)\.", "", ast.unparse(node))
    return re.sub(r"(?<![\w.])sqrt\(", "np.sqrt(", code).replace("max(", "np.maximum(").replace(" ** ", "**")
