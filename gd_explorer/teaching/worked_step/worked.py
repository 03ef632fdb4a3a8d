"""One step of the chosen run in real numbers. They are the engine's own, replayed; none is worked out a second way."""

from typing import Any, NamedTuple

import numpy as np

from gd_explorer.base.formatting import subscript
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.dataset import Array
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.loop import CHECKPOINT
from gd_explorer.engine.regression import Bowl, loss_weight
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.trajectory import Updates
from gd_explorer.rules.optimizers import MEMORY
from gd_explorer.teaching.worked_step.arithmetic import as_latex, filled, steady
from gd_explorer.teaching.worked_step.stages import Line, Stages

Values = dict[str, Any]  # by slot: a number, or a list with one for each parameter
COPIED_ROWS, COPIED_DIGITS = 10, 8


class Column(NamedTuple):
    name: str
    cells: list[float]
    total: float | None = None  # over all the rows that the step uses, shown or not


class Worked:
    """Steps are the run's own. At its last step, from which no update leaves, the one that led there is worked."""

    def __init__(self, solution: Solution) -> None:
        self.run, notation = solution.run, solution.scene.view.notation
        self.stages = Stages(self.run, notation).in_order()
        spec = self.run.spec
        self._fixed: Values = {
            **spec.settings,
            "first_rate": spec.learning_rate,
            "max_steps": max(spec.max_steps, 1),
            "warmup": spec.warmup,
            "intercept_factor": spec.intercept_rate_factor,
            "l2": solution.scene.model.l2,
        }
        self._factors = np.ones(self.run.objective.parameters)
        self._factors[self.run.objective.weights :] = spec.intercept_rate_factor
        self._replay: tuple[int, Updates] | None = None

    def leaving(self, step: int) -> int:
        return max(min(step, self.run.steps - 1), 0)

    def caption(self, step: int) -> str:
        if not self.run.steps:
            return _("the run takes no step; this would be its first")
        text = _("step {step:,} → {next:,}") if step < self.run.steps else _("step {step:,} → {next:,}, the last")
        return text.format(step=self.leaving(step), next=self.leaving(step) + 1)

    def _updates(self, step: int) -> tuple[Updates, int]:
        """An optimizer's memory is replayed from a checkpoint, so one replay is made to serve the next steps too."""
        if not self._replay or not 0 <= step - self._replay[0] < len(self._replay[1].rate):
            within = step % CHECKPOINT if self.run.optimizer.memory else 0
            self._replay = step - within, self.run.updates(step - within, min(2 * within + 1, CHECKPOINT))
        return self._replay[1], step - self._replay[0]

    def values(self, step: int) -> Values:
        run, step = self.run, self.leaving(step)
        updates, k = self._updates(step)
        before, after, rate = updates.memory[k], updates.memory[k + 1], float(updates.rate[k])
        z, new_z, rates = run.z[step], updates.after[k], rate * self._factors
        excess = float(run.excess[step])
        new_excess = float(run.excess[step + 1] if run.steps else run.surface.excess(new_z))
        arrays = {"z": z, "new_z": new_z, "g": updates.gradient[k], "rates": rates}
        arrays |= {"effective": updates.effective_rate[k], "direction": updates.direction[k]}
        values = self._fixed | {"step": step, "t": step + 1, "rate": rate, "intercept_rate": float(rates[-1])}
        best = run.surface.best_loss
        values |= {"loss": best + excess, "new_loss": best + new_excess, "change": new_excess - excess}
        with np.errstate(all="ignore"):
            if run.optimizer.memory:
                arrays |= {name: after[name] for name in MEMORY if name != "t"} | {"v_hat": after["v"] / after["c2"]}
                arrays |= {f"old_{name}": before[name] for name in ("m", "v", "u", "c1")}
            if isinstance(run.surface, Bowl):
                self._add_sums(run.surface, step, values, arrays)
            else:
                values |= {"first": float(z[0]), "second": float(z[-1])}
        return values | {slot: array.tolist() for slot, array in arrays.items()}

    def _add_sums(self, bowl: Bowl, step: int, values: Values, arrays: dict[str, Array]) -> None:
        objective, z, batches = bowl.objective, arrays["z"], self.run.batches
        size = len(batches.at(step)) if batches else objective.rows
        values |= {"rows": objective.rows, "batch": size, "squares": values["loss"] / objective.weight}
        data_gradient = arrays["g"]
        if objective.model.l2:
            arrays["pull"] = bowl.penalty_hessian @ z
            data_gradient = data_gradient - arrays["pull"]
            values["penalty"] = float(z @ arrays["pull"]) / 2
            values["squares"] = float(objective.mse(bowl.fit(z))) * objective.rows
        arrays["sums"] = data_gradient / (2 * loss_weight(objective.model.loss, size))
        if bowl.scaling != "none" and objective.weights:
            theta = arrays["new_theta"] = bowl.to_data(arrays["new_z"])
            arrays["divisor"] = bowl.z_from_data.diagonal()
            values |= {"shift": float(bowl.shift[0]), "new_weight": float(theta[0])}
            values["shifted"] = float(bowl.shift @ theta[: objective.weights])

    def first_rows(self, step: int, count: int, weights: list[int], values: Values) -> tuple[list[int], list[Column]]:
        """The numbers of the first rows that the step uses, and their columns, with the features of these weights."""
        run, step, bowl = self.run, self.leaving(step), self.run.surface
        assert isinstance(bowl, Bowl)
        objective, dataset = bowl.objective, bowl.objective.dataset
        rows = run.batches.at(step)[:count] if run.batches else np.arange(min(count, objective.rows))
        design, y = objective.design(dataset.x[rows]), dataset.y[rows]
        scaled = bowl.scaling != "none"

        def name(weight: int) -> str:
            return "x" + subscript(weight + 1) * (objective.weights > 1) + bowl.prime

        with np.errstate(all="ignore"):
            x = design @ bowl.fit_from_z if scaled else features(dataset.x[rows], objective.model.degree)
            predicted = design @ run.fit(step) + objective.fixed_b
            r = predicted - y
            columns = [
                *(Column(name(j), x[:, j].tolist()) for j in weights),
                Column("y", y.tolist()),
                Column("ŷ", predicted.tolist()),
                Column("r", r.tolist(), values["sums"][-1] if objective.has_intercept else None),
                *(Column("r · " + name(j), (r * x[:, j]).tolist(), values["sums"][j]) for j in weights),
                Column("r²", (r * r).tolist(), None if run.batches else values["squares"]),
            ]
        return ((rows if dataset.rows is None else dataset.rows[rows]) + 1).tolist(), columns


def working_of(line: Line, values: Values, digits: int) -> str:
    if line.rectified and not values["r"][0]:
        return ""
    return filled(line.working, values, line.parameter or 0, digits)


def result_of(line: Line, values: Values, digits: int) -> str:
    value = values[line.result]
    value = value[line.parameter or 0] if isinstance(value, list) else value
    if line.rectified and line.result == "r" and not value:
        return "— (ρ ≤ 5)"
    if line.result != "change":
        return steady(value, digits)
    text = _("falls by {amount}") if value < 0 else _("rises by {amount}") if value else _("no change")
    return text.format(amount=steady(abs(value), min(digits, 4)))


def table_of(numbers: list[int], columns: list[Column], digits: int) -> list[list[str]]:
    """Rows of text: the heads, the data's rows, and the sums."""
    return [
        ["i", *(column.name for column in columns)],
        *([str(i), *(steady(column.cells[k], digits) for column in columns)] for k, i in enumerate(numbers)),
        ["Σ", *("" if column.total is None else steady(column.total, digits) for column in columns)],
    ]


def _copied(solution: Solution, step: int) -> tuple[Worked, Values, str, list[list[str]]]:
    worked, own = Worked(solution), solution.own_step(step)
    values, table = worked.values(own), []
    if solution.regression:
        rows = worked.first_rows(own, COPIED_ROWS, list(range(solution.objective.weights)), values)
        table = table_of(*rows, COPIED_DIGITS)
        if values["batch"] > COPIED_ROWS:
            table.insert(-1, ["…"] + [""] * (len(table[0]) - 1))
    return worked, values, worked.caption(own), table


def _equation(line: Line, values: Values) -> str:
    """All that follows the line's name."""
    working = working_of(line, values, COPIED_DIGITS)
    if line.result == "change":
        return f"{line.sign} {working}"
    return f"{line.sign} {working + ' = ' if working else ''}{result_of(line, values, COPIED_DIGITS)}"


def worked_text(solution: Solution, step: int) -> str:
    """The chosen run at a step of the timeline, in full, as plain text."""
    worked, values, caption, table = _copied(solution, step)
    lines = [labeled(solution.name, caption)]
    for stage in worked.stages:
        lines += ["", stage.caption, *(f"  {line.name} {_equation(line, values)}" for line in stage.lines)]
        if stage.kind == "rows":
            widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
            lines += ["".join(map(str.rjust, row, widths)).rstrip() for row in table]
    return "\n".join(lines) + "\n"


def worked_latex(solution: Solution, step: int) -> str:
    """The same with its formulas, for a document that loads amsmath."""
    worked, values, caption, table = _copied(solution, step)
    lines = [f"% {caption}"]
    for stage in worked.stages:
        rows = [r",\quad ".join(stage.formulas).replace(r",\quad +", " +")] * bool(stage.formulas)
        rows += [as_latex(f"{line.name} {_equation(line, values)}") for line in stage.lines]
        if stage.kind == "rows":
            cells = (r" & ".join(as_latex(cell).replace("…", r"\vdots") for cell in row) for row in table)
            rows.append(rf"\begin{{array}}{{{'r' * len(table[0])}}}" + "\n" + " \\\\\n".join(cells) + "\n\\end{array}")
        lines += [f"% {stage.caption}", r"\begin{gather*}", " \\\\\n".join(rows), r"\end{gather*}"]
    return "\n".join(lines) + "\n"
