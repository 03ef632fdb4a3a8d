"""The stages that the schedule and the optimizer decide. Each is read from the source that the engine runs."""

from typing import Any, NamedTuple

import numpy as np

from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import Assignment, body_of, parse
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.rules.expression.tree import ONE, Apply, Expression, Symbol, apply, names_in, renamed, substituted
from gd_explorer.rules.expression.writing import as_latex, can_be_worked
from gd_explorer.rules.schedules import SCHEDULES, warm_up
from gd_explorer.teaching.worked_step.lines import Line, StageKind, Values, WorkedStage
from gd_explorer.teaching.worked_step.notation import Notation

_ETA = Symbol("eta")


def setting_name(key: str) -> str:
    """A setting's name among a step's values. With their prefixes, a rule's own names can clash with no other."""
    return f"setting.{key}"


def memory_name(field: str) -> str:
    """The name of a field of memory as it is before the update."""
    return f"memory.{field}"


def _times(left: Expression, right: Expression) -> Expression:
    """Their product as it is usually written: η/√v rather than η·(1/√v)."""
    match right:
        case Apply("divide", (top, bottom)):
            return apply("divide", _times(left, top), bottom)
        case Apply("multiply", (first, second)):
            return apply("multiply", _times(left, first), second)
        case Apply("where", (condition, then, otherwise)):
            return apply("where", condition, _times(left, then), _times(left, otherwise))
    return left if right == ONE else apply("multiply", left, right)


def rate_stages(run: Trajectory, notation: Notation) -> list[WorkedStage]:
    """The scheduled rate and the intercept's, where they are not just η."""
    spec = run.spec
    formulas = []
    lines = []
    if notation.is_scheduled:
        schedule = SCHEDULES[spec.schedule]
        rate = _times(_ETA, body_of(schedule.factor).results[0])
        if spec.warmup:
            rate = _times(rate, body_of(warm_up).results[0])
        symbols = {"eta": notation.first_rate.latex, "max_steps": "T", "warmup": "W"}
        symbols |= {each.key: each.symbol.latex for each in schedule.settings}
        formulas.append(f"{notation.rate.latex} = {as_latex(rate, symbols)}")
        if "t" in RuleWorking(run, notation).names_shown:
            formulas.append("s = t + 1")
        names = {"eta": "first_rate", "t": "step"} | {each.key: setting_name(each.key) for each in schedule.settings}
        lines.append(Line(notation.rate, renamed(rate, names), "rate"))
    if run.intercept_factor != 1:
        name = notation.of_parameter(notation.first_rate, run.objective.parameters - 1)
        lines.append(Line(name, parse("intercept_factor * rate"), "intercept_rate"))
    return [WorkedStage("rate", _("Rate"), tuple(formulas), tuple(lines))] if lines else []


class _Statement(NamedTuple):
    """A line of the rule, with the names that its symbols have among the values at that point."""

    assignment: Assignment
    names: dict[str, str]
    result: str


class RuleWorking:
    def __init__(self, run: Trajectory, notation: Notation) -> None:
        self._run = run
        self._notation = notation
        self._optimizer = optimizer = run.optimizer
        self._shortcuts = {parse(code): parse(shown) for code, shown in optimizer.shortcuts.items()}
        body = body_of(optimizer.rule)
        self._gain, self._direction = (substituted(result, self._shortcuts) for result in body.results)
        if not optimizer.has_rate:  # its gain is the η that it has worked out
            self._gain = ONE
        self._symbols = {each.key: each.symbol.latex for each in optimizer.settings} | {"objective": notation.loss}
        self._symbols |= {name: spelling(other).latex for name, other in notation.renamed.items()}
        names = {"theta": "z", "eta": "rates"}
        names |= {each.key: setting_name(each.key) for each in optimizer.settings}
        names |= {field: memory_name(field) for field in optimizer.memory}
        self._statements = []
        for index, assignment in enumerate(body.assignments):
            result = f"line{index}.{assignment.name}"
            self._statements.append(_Statement(assignment, dict(names), result))
            names[assignment.name] = result
        self._last_names = names

    @property
    def is_plain(self) -> bool:
        """Whether it is just θ − η·g, which a textbook writes with the derivative in full."""
        return not self._statements and self._gain == ONE and self._direction == Symbol("g")

    @property
    def _shown_statements(self) -> list[_Statement]:
        return [each for each in self._statements if Symbol(each.assignment.name) not in self._shortcuts]

    @property
    def names_shown(self) -> set[str]:
        formulas = [substituted(each.assignment.value, self._shortcuts) for each in self._shown_statements]
        return set().union(*map(names_in, (*formulas, self._gain, self._direction)))

    def results(self, inputs: Values) -> dict[str, Any]:
        """What each line of the rule comes to. `inputs` has arrays for the point, the gradient and the memory."""
        known = {**inputs, "objective": self._run.surface}
        for assignment, names, result in self._statements:
            if assignment.name == "eta":  # as the engine found it, since a search is long
                known[result] = inputs["effective"][0]
                continue
            own = {name: known[names.get(name, name)] for name in names_in(assignment.value) if name != "pi"}
            known[result] = np.asarray(evaluate(assignment.value, own), float)
        return {statement.result: known[statement.result] for statement in self._statements}

    def stages(self, sample: Values) -> list[WorkedStage]:
        """`sample` is any step's values, which tell a single number from one for each parameter."""
        differing = self._differing()
        stages = []
        for statement in self._shown_statements:
            is_shared = statement.assignment.name not in differing or not np.ndim(sample[statement.result])
            stages.append(self._stage_of(statement, is_shared))
        if self._gain != ONE:
            stages.append(self._effective_rate())
        return [*stages, self._update()]

    def _differing(self) -> set[str]:
        """The names whose values are not the same for every parameter."""
        differing = {"g", "theta"}
        for _pass in self._statements:  # through memory, a later line can feed an earlier one
            differing |= {each.name for each, *_rest in self._statements if names_in(each.value) & differing}
        return differing

    def _latex(self, expression: Expression, **symbols: str) -> str:
        every_symbol = {"eta": self._notation.rate.latex, **self._symbols, **symbols}
        return as_latex(expression, every_symbol, self._notation.time)

    def _stage_of(self, statement: _Statement, is_shared: bool) -> WorkedStage:
        assignment, names, result = statement
        notation = self._notation
        name = spelling(notation.renamed.get(assignment.name, assignment.name), notation.time)
        if assignment.name == "eta":
            name = notation.rate
        value = substituted(assignment.value, self._shortcuts)
        is_memory = assignment.name in self._optimizer.memory
        arrow = r"\leftarrow" if is_memory else "="
        formulas = [f"{name.latex} {arrow} {self._latex(value, theta=notation.weight + notation.tick)}"]
        if meaning := self._optimizer.meanings.get(assignment.name):
            formulas.insert(0, f"{meaning.replace('{t}', notation.time)} = {name.latex}")
        line = Line(
            name,
            working=renamed(value, names) if can_be_worked(value) else None,
            result=result,
            sign="←" if is_memory else "=",
            skipped_if=renamed(assignment.skipped_if, names) if assignment.skipped_if else None,
        )
        # What a rule with no memory derives is all that it does, so it is given room as early as memory is.
        kind: StageKind = "memory" if is_memory or not self._optimizer.memory else "derived"
        lines = (line,) if is_shared else self._for_each_parameter(line)
        return WorkedStage(kind, _("Memory") if is_memory else _("Derived"), tuple(formulas), lines)

    def _for_each_parameter(self, line: Line) -> tuple[Line, ...]:
        parameters = range(self._run.objective.parameters)
        return tuple(line._replace(name=self._notation.of_parameter(line.name, j), parameter=j) for j in parameters)

    def _cases(self) -> list[tuple[str, Expression]]:
        """The rate that multiplies the direction, for each case of the rule, after the LaTeX that names the case."""
        match _times(_ETA, self._gain):
            case Apply("where", (condition, then, otherwise)):
                return [(self._latex(condition) + r":\; ", then), (r"\text{else}:\; ", otherwise)]
            case rate:
                return [("", rate)]

    def _effective_rate(self) -> WorkedStage:
        name = self._notation.first_rate
        formulas = tuple(
            rf"{case}{name.latex}_{{\mathrm{{eff}}}} = {self._latex(rate)}" for case, rate in self._cases()
        )
        rate = _times(_ETA, self._gain)
        line = Line(name, renamed(rate, self._last_names) if can_be_worked(rate) else None, "effective")
        return WorkedStage("effective", _("Effective rate"), formulas, self._for_each_parameter(line))

    def _update(self) -> WorkedStage:
        notation = self._notation
        objective = self._run.objective
        symbols = [notation.weight]
        if self.is_plain and objective.has_intercept and objective.weights:
            symbols.append(notation.intercept)
        formulas = [case + self._update_of(symbol, rate) for symbol in symbols for case, rate in self._cases()]
        if self._gain != ONE:
            working = parse("z - effective * direction")
        elif can_be_worked(self._direction):
            working = renamed(self._moved(_ETA), self._last_names)
        else:
            working = parse("z - rates * direction")
        lines = (Line(own, working, "new_z", index, "←") for index, own in enumerate(notation.own))
        return WorkedStage("update", _("Update"), tuple(formulas), tuple(lines))

    def _moved(self, rate: Expression) -> Expression:
        return apply("subtract", Symbol("theta"), apply("multiply", rate, self._direction))

    def _update_of(self, symbol: str, rate: Expression) -> str:
        notation = self._notation
        own = symbol + notation.tick
        symbols = {"theta": own}
        if symbol == notation.intercept and self._run.intercept_factor != 1:
            symbols["eta"] = f"{notation.first_rate.latex}({own})"
        if self.is_plain:
            symbols["g"] = notation.partial(symbol)
        return rf"{own} \leftarrow {self._latex(self._moved(rate), **symbols)}"


def short_names(run: Trajectory) -> frozenset[str]:
    """The names of the values that seldom need many digits."""
    settings = (setting_name(each.key) for each in run.optimizer.settings if each.default >= 0.01)
    return frozenset({"t", "step", "rows", "batch", "rates", *settings})


def outcome_stage(notation: Notation) -> WorkedStage:
    return WorkedStage("outcome", _("Result"), (), (Line(Spelling(notation.loss, notation.loss), None, "change"),))
