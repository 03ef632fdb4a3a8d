"""A stand-alone numpy script that repeats the runs. The rules in it are the engine's own, quoted from their source."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable
from string import Template
from typing import Any

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.regression import Bowl, Regression, loss_weight
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.rules.optimizers import MEMORY
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.scene.schema import Generated

_HEAD = '''"""Gradient descent, as gd-explorer ran it. Needs only numpy.

An optimizer sees one parameter's gradient g, its memory and the run's settings s, and returns a gain and a direction.
A schedule gives the factor on the learning rate at update t = 0, 1, ...
"""

from types import SimpleNamespace

import numpy as np'''

_DESCEND = Template("""\
def descend(theta, gradient, optimizer, schedule, learning_rate, steps$more_arguments, **settings):
    s, theta = SimpleNamespace(**settings), np.array(theta, dtype=float)
    memories = [SimpleNamespace($memory) for _ in theta]
    for t in range(steps):
        rate, g = learning_rate * schedule(t, s)$warm_up, gradient(theta)
        for j, memory in enumerate(memories):
            memory.t = t + 1
            gain, direction = optimizer(g[j], memory, s)
            theta[j] -= rate * gain$last_factor * direction
    return theta""")

_BATCHES = '''def batches(size, seed):
    """The rows of each step: one shuffle per epoch."""
    random = np.random.RandomState(seed)
    while True:
        order = random.permutation(len(y))
        for first in range(0, len(y), size):
            yield order[first : first + size]'''

_ORTHONORMAL = Template('''def whitened_powers():
    """The same as (features - shift) @ scale, which would lose its digits at a high degree."""
    powers = np.vander((x[:, 0] - x.mean()) / np.ptp(x), $count, increasing=True)$times_x
    q, r = np.linalg.qr(powers)
    return (q * np.sign(np.diag(r)) * np.sqrt(len(y)))$without_first''')


def script_of(solution: Solution, most_rows: int | None = None) -> str:
    """`most_rows` cuts a table short, for a preview."""
    runs, objective = solution.runs, solution.objective
    rules: list[Callable[..., Any]] = [run.optimizer.rule for run in runs]
    rules += [SCHEDULES[run.spec.schedule].factor for run in runs] + [warm_up for run in runs if run.spec.warmup]
    rules += [objective.formula.height] if isinstance(objective, FormulaObjective) else []
    quoted = [quote(rule) for rule in dict.fromkeys(rules)]
    parts = [_HEAD + "\nfrom numpy import sqrt" * any(" sqrt(" in text or "(sqrt(" in text for text in quoted)]
    parts += [*quoted, _descend(runs)]
    if isinstance(objective, Regression):
        parts += [_BATCHES] * any(run.batches for run in runs)
        parts += [_whitened_powers(objective)] * any(map(_whitens_powers, runs))
        parts += [_fit(objective, runs), _data(solution, objective, most_rows)]
    else:
        assert isinstance(objective, FormulaObjective)
        parts.append(_fit_landscape(objective))
    calls = "\n".join(_call(name, run) for name, run in zip(solution.names, runs, strict=True))
    parts.append(f'# `steps` is where gd-explorer ended each run.\nnp.seterr(all="ignore")  # one may diverge\n{calls}')
    return "\n\n\n".join(parts) + "\n"


def quote(function: Callable[..., Any]) -> str:
    """Its source with its comments, but without decorators or annotations."""
    source = inspect.getsource(function)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    head = f"def {definition.name}({', '.join(argument.arg for argument in definition.args.args)}):"
    return "\n".join([head, *source.splitlines()[definition.body[0].lineno - 1 :]])


def _descend(runs: tuple[Trajectory, ...]) -> str:
    warms, uneven = any(run.spec.warmup for run in runs), any(run.intercept_factor != 1 for run in runs)
    sources = "".join(quote(run.optimizer.rule) for run in runs)
    return _DESCEND.substitute(
        memory=", ".join(f"{name}=0.0" for name in MEMORY if f"memory.{name}" in sources),
        warm_up=' * (warm_up(t, s) if "warmup" in settings else 1)' * warms,
        more_arguments=", intercept_factor=1.0" * uneven,
        last_factor=" * (intercept_factor if j == len(theta) - 1 else 1)" * uneven,
    )


def _fit(objective: Regression, runs: tuple[Trajectory, ...]) -> str:
    """Only what these runs use is written, so that a plain run makes a plain script."""
    model, intercept = objective.model, objective.has_intercept
    scaled, batched = any(map(_is_scaled, runs)), any(run.batches for run in runs)
    own_design = any(map(_whitens_powers, runs))
    arguments = ["name", "w", *["b"] * intercept, *["shift=0.0", "scale=None"] * scaled, *["inputs=None"] * own_design]
    lines = [f"def fit({', '.join([*arguments, *['rows=None'] * batched])}, **run):"]
    inputs, z = "features", "theta[:-1]" if intercept else "theta"
    if scaled:
        inputs = "inputs"
        lines += [
            "    # The optimizer works on weights for the scaled features; w and b stay in the data's units.",
            "    scale = np.eye(len(w)) if scale is None else np.array(scale)",
            "    inputs = (features - shift) @ scale" + " if inputs is None else inputs" * own_design,
        ]
    start, weights = ("np.linalg.solve(scale, w)", f"scale @ {z}") if scaled else ("w", z)
    design = f"np.column_stack([{inputs}, np.ones(len(y))])" if intercept else inputs
    rows = "next(rows) if rows else slice(None)"
    x, y = ("design[batch]", "y[batch]") if batched else ("design", "y")
    factor = f"{2 * loss_weight(model.loss, 1):g} * {x}.T @ residuals" + " / len(residuals)" * (model.loss != "sse")
    lines += [f"    design = {design}", "", "    def gradient(theta):", *[f"        batch = {rows}"] * batched]
    lines.append(f"        residuals = {x} @ theta{_plus(objective.fixed_b)} - {y}")
    if model.l2 and objective.weights:
        sizes = " * features.var(axis=0)" * (model.penalize == "standardized-weights")
        pull = f"2 * {model.l2!r}{sizes} * " + (f"({weights}) @ scale" if scaled else weights)
        lines.append(f"        penalty = {f'np.append({pull}, 0)' if intercept else pull}")
        factor += " + penalty"
    start = f"[*{start}, b{' + np.sum(np.multiply(shift, w))' * scaled}]" if intercept else start
    b = "theta[-1]" + " - np.sum(shift * w)" * scaled if intercept else repr(objective.fixed_b)
    lines += [f"        return {factor}  # of the {model.loss} loss", ""]
    lines += [f"    theta = descend({start}, gradient, **run)", f"    w = {weights}"]
    return "\n".join([*lines, f'    print(f"{{name}}: w = {{w.tolist()}}, b = {{{b}}}")'])


def _fit_landscape(objective: FormulaObjective) -> str:
    gradient = f"lambda theta: {objective.formula.height.__name__}(theta[0], theta[-1])[1:]"
    return (
        f"def fit(name, w, **run):\n    w = descend(w, {gradient}, **run)\n"
        '    print(f"{name}: w = {w.tolist()}, b = 0.0")'
    )


def _whitened_powers(objective: Regression) -> str:
    intercept = objective.has_intercept
    return _ORTHONORMAL.substitute(
        count=objective.parameters, times_x="" if intercept else " * x", without_first="[:, 1:]" * intercept
    )


def _data(solution: Solution, objective: Regression, most_rows: int | None) -> str:
    data, dataset, degree = solution.scene.data, objective.dataset, objective.model.degree
    if isinstance(data, Generated):
        lines = _recipe(data, dataset.x.shape[1])
    else:
        table = np.column_stack([dataset.x[:most_rows], dataset.y[:most_rows]])
        rows = "\n".join(" ".join(map(repr, row)) for row in table.tolist())
        lines = [f"# The training rows: {', '.join(map(repr, (*dataset.x_names, dataset.y_name)))}"]
        lines += [f'table = np.loadtxt("""\n{rows}\n""".splitlines(), ndmin=2)', "x, y = table[:, :-1], table[:, -1]"]
    return "\n".join([*lines, "features = x" + f" ** np.arange(1, {degree + 1})" * (degree != 1)])


def _recipe(data: Generated, features: int) -> list[str]:
    (low, high), lines = data.x_range, [f"random = np.random.RandomState({data.seed})"]
    if data.spacing == "even":
        lines.append(f"x = np.linspace({low!r}, {high!r}, {data.n})[:, None]")
    else:
        unit = f"random.random_sample(({data.n}, {features}))"
        if data.correlation:
            own, shared = f"np.sqrt(1 - {data.correlation!r})", f"np.sqrt(1 + {features - 1} * {data.correlation!r})"
            lines += [f"own, shared = {own}, {shared}  # correlate the features", f"unit = {unit} - 0.5"]
            unit = "(0.5 + own * unit + (shared - own) * unit.mean(axis=1, keepdims=True))"
        lines.append(f"x = {low!r} + {high - low!r} * {unit}")
    lines += [f"x = x * {list(data.scales)}"] * bool(data.scales)
    truth = {
        "line": f"x @ {list(data.w)}{_plus(data.b)}",
        "sine": "np.sin(np.pi * x[:, 0])",
        "polynomial": f"np.polyval({[*data.w[::-1], data.b]}, x[:, 0])",
    }
    return [*lines, f"y = {truth[data.truth]} + {data.noise!r} * random.normal(size={data.n})"]


def _call(name: str, run: Trajectory) -> str:
    spec, (w, b) = run.spec, run.objective.w_and_b(run.theta[0])
    schedule = SCHEDULES[spec.schedule].factor
    settings = {"learning_rate": spec.learning_rate, "steps": run.steps, **spec.settings}
    settings |= {"max_steps": spec.max_steps} if "s.max_steps" in quote(schedule) else {}
    settings |= {"warmup": spec.warmup} if spec.warmup else {}
    settings |= {"intercept_factor": spec.intercept_rate_factor} if run.intercept_factor != 1 else {}
    lines = [
        f"{name!r},",
        f"w={w.tolist()}," + f" b={float(b)!r}," * run.objective.has_intercept,
        f"optimizer={run.optimizer.rule.__name__}, schedule={schedule.__name__},",
        " ".join(f"{key}={value!r}," for key, value in settings.items()),
    ]
    lines += [f"rows=batches(size={spec.batch_size}, seed={spec.seed}),"] if run.batches else []
    if _is_scaled(run):
        assert isinstance(run.surface, Bowl)
        scale = run.surface.data_from_z[: len(w), : len(w)]
        lines += [f"shift={run.surface.shift.tolist()},  # {spec.scaling}", *_matrix("scale", scale)]
    lines += ["inputs=whitened_powers(),"] * _whitens_powers(run)
    return "fit(\n" + textwrap.indent("\n".join(lines), "    ") + "\n)"


def _matrix(name: str, matrix: Array) -> Iterable[str]:
    if (matrix == np.diag(np.diag(matrix))).all():
        return [f"{name}=np.diag({np.diag(matrix).tolist()}),"]
    return [f"{name}=[", *(f"    {row}," for row in matrix.tolist()), "],"]


def _plus(value: float) -> str:
    return f" {'-' if value < 0 else '+'} {abs(value)!r}" if value else ""


def _is_scaled(run: Trajectory) -> bool:
    return run.spec.scaling != "none" and run.objective.weights > 0


def _whitens_powers(run: Trajectory) -> bool:
    objective = run.objective
    if not (isinstance(objective, Regression) and objective.model.degree > 1 and run.spec.scaling == "whiten"):
        return False
    return len(np.unique(objective.dataset.x)) > objective.model.degree  # else some of them vanish
