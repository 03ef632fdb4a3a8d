"""One step of the chosen run in real numbers. The gradient, the rates and the move are the engine's own, replayed."""

from collections.abc import Hashable
from functools import cached_property, partial
from typing import Any, NamedTuple
from weakref import ref

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import language
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.walker import shrinks
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.expression.operations import sigmoid
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.scene.schema import Start
from gd_explorer.teaching.worked_step.lines import Values, WorkedStage
from gd_explorer.teaching.worked_step.notation import Notation
from gd_explorer.teaching.worked_step.objective_stages import RowStages, landscape_stages
from gd_explorer.teaching.worked_step.penalty_terms import PenaltyTerms
from gd_explorer.teaching.worked_step.replays import Replays
from gd_explorer.teaching.worked_step.rule_stages import (
    RuleWorking,
    memory_name,
    outcome_stage,
    rate_stages,
    setting_name,
)


class RowsColumn(NamedTuple):
    name: Spelling
    cells: list[float]
    total: float | None = None  # over all the rows that the step uses, shown or not
    importance: int = 1  # where room is short, the least important go first


class UsedRows(NamedTuple):
    numbers: list[int]  # in the data, from 1
    x: Array  # a column for each weight comes first
    y: Array
    z: Array  # what the linear model gives
    predicted: Array  # the same, or for classes the probability
    residuals: Array


class Worked:
    """Steps are the run's own. At its last step, from which no update leaves, the one that led there is worked."""

    def __init__(self, solution: Solution, step: int = 0) -> None:
        """It works the steps of one stretch of settings: the one that holds at `step`."""
        self.run = solution.run.during(step)
        self._regression = solution.regression
        self.notation = Notation(self.run, solution.scene.view.symbols)
        self._rule = RuleWorking(self.run, self.notation)
        spec = self.run.spec
        self._fixed = {
            **{setting_name(key): value for key, value in spec.settings.items()},
            "first_rate": spec.learning_rate,
            "max_steps": max(spec.max_steps, 1),
            "warmup": spec.warmup,
            "intercept_factor": spec.intercept_rate_factor,
            "l1": solution.scene.model.l1,
            "l2": solution.scene.model.l2,
        }
        self._rate_factors = np.ones(self.run.objective.parameters)
        self._rate_factors[-1] = self.run.intercept_factor
        self.replays = Replays(self.run, self.run.span)
        self._inputs: tuple[bytes, Array, Array] | None = None

    @property
    def stages_key(self) -> Hashable:
        """Whatever the stages depend on. They name the start and the rate, and so last while either is dragged."""
        settings = replace(self.run.spec, start=Start(), learning_rate=1.0)
        return ref(self.run.surface), settings, self.replays.has_step, self.notation.symbols, language()

    @cached_property
    def stages(self) -> tuple[WorkedStage, ...]:
        notation = self.notation
        names_gradient = not self._rule.is_plain
        if self._regression:
            rows = RowStages(self.run, self._regression, notation, names_gradient)
            before = rows.before_update()
            after = rows.after_update()
        else:
            assert self.run.objective.formula
            before = landscape_stages(self.run.objective.formula, notation, names_gradient)
            after = []
        rule = self._rule.stages({} if self._rule.is_plain else self.values(0))
        if shrinks(self.run.objective, self.run.spec):
            rule = PenaltyTerms(self.run, notation).shrinking_stages()
        if not self.replays.has_step:  # all the room goes to the lines that show why
            return (*before, *(stage for stage in rule if stage.kind != "update"))
        return (*before, *rate_stages(self.run, notation), *rule, *after, outcome_stage(notation))

    def values(self, step: int) -> Values:
        """Every number that the stages' lines name."""
        run = self.run
        step = self.replays.leaving(step)
        updates, place = self.replays.around(step)
        rate = float(updates.rate[place])
        excess = float(run.excess[step])
        new_excess = float(run.excess[step + 1] if run.steps else run.surface.excess(updates.after[place]))
        values: dict[str, Any] = {
            **self._fixed,
            "step": step,
            "t": step + 1,
            "rate": rate,
            "intercept_rate": rate * run.intercept_factor,
            "rates": rate * self._rate_factors,
            "z": run.z[step],
            "g": updates.gradient[place],
            "effective": updates.effective_rate[place],
            "direction": updates.direction[place],
            "new_z": updates.after[place],
            "loss": run.surface.best_loss + excess,
            "new_loss": run.surface.best_loss + new_excess,
            "change": new_excess - excess,
        }
        for field in run.optimizer.memory:
            values[memory_name(field)] = updates.memory_before[field][place]
        with np.errstate(all="ignore"):
            values |= self._rule.results(values)
            if self._regression:
                values |= self._sums(self._regression, step, values)
                values |= self._in_data_units(values["new_z"])
            elif formula := run.objective.formula:
                values |= dict(zip(formula.variables, run.z[step].tolist(), strict=True))
        return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in values.items()}

    def _sums(self, objective: Regression, step: int, values: Values) -> dict[str, Any]:
        """The sums over the rows that make up the loss and the gradient, and the penalty's parts in them."""
        loss = objective.loss
        z = values["z"]
        size = len(self.run.batches.at(step)) if self.run.batches else objective.rows
        sums: dict[str, Any] = {"rows": objective.rows, "batch": size, "pull": np.zeros(len(z)), "penalty": 0.0}
        sums["total"] = values["loss"] / (loss.share(objective.rows) * (loss.squares or 1))
        if objective.model.penalties:
            root = objective.penalty_root(self.run.surface)
            costs = root @ z
            sums["pull"] = 2 * costs @ root
            sums["penalty"] = float(costs @ costs)
            sums["total"] = objective.row_total(self.run.fit(step))
        if (l1_costs := self.run.surface.l1_costs) is not None:
            sums["penalty"] += float(np.abs(l1_costs @ z).sum())
            if self.run.optimizer.is_proximal:
                sums["u"] = z - values["rates"] * values["g"]
                sums["thresholds"] = values["rates"] * l1_costs.sum(axis=0)
            else:
                sums["pull"] += np.sign(l1_costs @ z) @ l1_costs
        slope_factor = 2 * loss.squares if loss.squares else 1
        sums["sums"] = (values["g"] - sums["pull"]) / (slope_factor * loss.share(size))
        return sums

    def _in_data_units(self, new_z: Array) -> dict[str, Any]:
        surface = self.run.surface
        weights = self.run.objective.weights
        if surface.scaling == "none" or not weights:
            return {}
        theta = surface.to_data(new_z)
        return {
            "new_theta": theta,
            "new_weight": float(theta[0]),
            "divisor": surface.z_from_data.diagonal(),
            "shift": float(surface.shift[0]),
            "shifted": float(surface.shift @ theta[:weights]),
        }

    def rows_used(self, step: int, count: int) -> UsedRows:
        """The first rows that the step uses."""
        run = self.run
        objective = self._regression
        assert objective
        step = self.replays.leaving(step)
        rows = run.batches.at(step)[:count] if run.batches else np.arange(min(count, objective.rows))
        key = rows.tobytes()
        with np.errstate(all="ignore"):
            if self._inputs is None or self._inputs[0] != key:  # without batches, they are the same at every step
                self._inputs = key, *self._inputs_of(objective, rows)
            _key, design, x = self._inputs
            y = objective.dataset.y[rows]
            z = design @ run.fit(step) + objective.fixed_b
            predicted = z
            residuals = z - y
            if objective.classifies:
                predicted = sigmoid(z)
                residuals = objective.loss.on_rows(objective.loss.slope, residuals, y, objective.model.settings)
            if objective.has_corner_loss and run.surface.scaling == "none":  # the sign of a rounding error would show
                w, b = objective.w_and_b(run.z[step])
                predicted = x @ w + b
            source_rows = rows if objective.dataset.rows is None else objective.dataset.rows[rows]
            return UsedRows((source_rows + 1).tolist(), x, y, z, predicted, residuals)

    def _inputs_of(self, objective: Regression, rows: Array) -> tuple[Array, Array]:
        """These rows on the engine's basis, and as the optimizer sees them."""
        x = objective.dataset.x[rows]
        design = objective.design(x)
        if self.run.surface.scaling == "none":
            return design, features(x, objective.model.degree)
        return design, design @ self.run.surface.fit_from_z

    def first_rows(
        self, step: int, count: int, weights: list[int], values: Values
    ) -> tuple[list[int], list[RowsColumn]]:
        """The numbers of the first rows that the step uses, and their columns, with the features of these weights."""
        assert self._regression
        rows = self.rows_used(step, count)
        x = {j: rows.x[:, j] for j in weights}
        columns = [RowsColumn(self._feature_name(j), feature.tolist()) for j, feature in x.items()]
        columns.append(RowsColumn(spelling("y"), rows.y.tolist()))
        if self._regression.classifies:
            columns.append(RowsColumn(spelling("z"), rows.z.tolist()))
        columns.append(RowsColumn(Spelling(r"\hat{y}", "ŷ"), rows.predicted.tolist()))
        with np.errstate(all="ignore"):
            columns += self._loss_columns(self._regression, rows, x, values)
        return rows.numbers, columns

    def _loss_columns(
        self, objective: Regression, rows: UsedRows, x: dict[int, Array], values: Values
    ) -> list[RowsColumn]:
        """The residuals, and the columns whose sums make the gradient and the loss."""
        loss = objective.loss
        r = rows.residuals
        on_rows = partial(loss.on_rows, residuals=rows.z - rows.y, y=rows.y, settings=objective.model.settings)
        columns = []
        pull_name = spelling("r")
        pulls = r
        if not (loss.squares or loss.classifies):
            columns.append(RowsColumn(spelling("r"), r.tolist(), importance=2))
            pull_name = Spelling(r"\ell'", "ℓ′")
            pulls = on_rows(loss.slope)
        loss_name = Spelling("r^2", "r²") if loss.squares else Spelling(r"\ell", "ℓ")
        losses = r * r if loss.squares else on_rows(loss.value)
        total = values["sums"][-1] if objective.has_intercept else None
        columns.append(RowsColumn(pull_name, pulls.tolist(), total, importance=3))
        for j, feature in x.items():
            own = self._feature_name(j)
            name = Spelling(rf"{pull_name.latex} \cdot {own.latex}", f"{pull_name.text} · {own.text}")
            columns.append(RowsColumn(name, (pulls * feature).tolist(), values["sums"][j], importance=3))
        total = None if self.run.batches else values["total"]
        return [*columns, RowsColumn(loss_name, losses.tolist(), total, importance=0)]

    def _feature_name(self, weight: int) -> Spelling:
        if self.notation.products:
            return self.notation.products[weight]
        name = spelling(f"x{weight + 1}" if self.notation.has_many_weights else "x")
        return Spelling(name.latex + self.notation.tick, name.text + self.run.surface.prime)
