"""The stages in which one run's step is worked out: each a formula, and lines with slots for `worked.py` to fill."""

import re
from typing import NamedTuple

from gd_explorer.base.i18n import _
from gd_explorer.engine.formula_objective import FormulaObjective
from gd_explorer.engine.regression import Regression
from gd_explorer.engine.trajectory import Trajectory
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.teaching.worked_step.arithmetic import as_latex, with_slots

_SETTINGS = {r"\beta": "beta", r"\rho": "rho", r"\beta_1": "beta1", r"\beta_2": "beta2", r"\epsilon": "epsilon"}
_SCHEDULE = {r"\eta": "first_rate", "t": "step", r"\gamma": "decay", "k": "period", "T": "max_steps", "W": "warmup"}
# What an optimizer's formula may define and the engine can tell: its slot, and its name in plain text.
_DEFINED = {
    **{letter: (letter, letter) for letter in "mvur"},
    r"\hat{m}": ("direction", "m̂"),
    r"\hat{v}": ("v_hat", "v̂"),
    "c": ("c1", "c"),
    r"\mu_t": ("mu", "μₜ"),
    r"\mu_{t+1}": ("next_mu", "μₜ₊₁"),
    r"\rho_t": ("u", "ρₜ"),
    r"\rho_\infty": ("longest", "ρ∞"),
}
_COORDINATES = {"w": "first", "w_1": "first", "w_2": "second"}


class Line(NamedTuple):
    """Read as: name sign working = result."""

    name: str
    working: str  # may be empty
    result: str  # a slot
    parameter: int | None = None
    sign: str = "="
    rectified: bool = False  # whether the working holds only once RAdam has an r


class Stage(NamedTuple):
    kind: str
    caption: str
    formulas: tuple[str, ...]  # LaTeX, with no number that an edit could change
    lines: tuple[Line, ...] = ()


class Stages:
    def __init__(self, run: Trajectory, notation: str) -> None:
        self.run, self.objective, self.spec = run, run.objective, run.spec
        self.prime = run.surface.prime
        self.raw = run.objective.symbols(notation)
        self.own = [symbol + self.prime for symbol in self.raw]
        self.letter, self.loss, self.intercept = ("w", "L", "b") if notation == "w" else (r"\theta", "J", r"\theta_0")
        self.count = "m" if notation != "w" and "m" not in run.optimizer.memory else "n"
        self.plain = run.spec.optimizer == "gd"  # as a textbook writes it: the derivative in full, and no g
        self.many = run.objective.weights > 1
        # The symbols that stand for any weight, and for its feature.
        self.weight = self.letter + "_j" if self.many else as_latex(self.raw[0])
        self.tick = "'" * len(self.prime)
        polynomial = isinstance(run.objective, Regression) and run.objective.model.degree > 1
        self.feature = "x_i^j" if polynomial and not self.prime else f"x{self.tick}_{{{'ij' if self.many else 'i'}}}"

    def in_order(self) -> tuple[Stage, ...]:
        objective = self.objective
        if isinstance(objective, Regression):
            first = [self._predictions(objective), self._loss(objective), self._gradient(objective)]
        else:
            assert isinstance(objective, FormulaObjective)
            first = self._landscape(objective.formula)
        outcome = Stage("outcome", _("Result"), (), (Line(self.loss, "{loss} → {new_loss}", "change", sign=":"),))
        return (*first, *self._schedule(), *self._optimizer(), *self._conversion(), outcome)

    def _each(self, name: str, working: str, result: str, sign: str = "=") -> tuple[Line, ...]:
        return tuple(Line(name.format(symbol), working, result, index, sign) for index, symbol in enumerate(self.own))

    @property
    def _slope(self) -> str:
        return f"∂{self.loss}/∂{{}}"

    def _partial(self, symbol: str) -> str:
        return rf"\frac{{\partial {self.loss}}}{{\partial {symbol}{self.tick}}}"

    def _landscape(self, terrain: LossFormula) -> list[Stage]:
        def renamed(formula: str) -> str:
            return formula.replace("w", self.letter if self.many else self.weight)

        formulas, lines = [], []
        for index, (symbol, formula) in enumerate(zip(self.own, terrain.gradient, strict=True)):
            formulas += f"{self._partial(as_latex(symbol))} = {renamed(formula)}".splitlines()
            lines.append(Line(self._slope.format(symbol), with_slots(formula, _COORDINATES), "g", index))
        if not self.plain:
            formulas.append(f"g = {self._partial(self.weight)}")
        loss = Line(self.loss, with_slots(terrain.formula, _COORDINATES), "loss")
        return [
            Stage("loss", _("Loss"), (f"{self.loss} = {renamed(terrain.formula)}",), (loss,)),
            Stage("gradient", _("Gradient"), tuple(formulas), tuple(lines)),
        ]

    def _predictions(self, objective: Regression) -> Stage:
        terms = [r"\sum_j " * self.many + rf"{self.weight}{self.tick}\, {self.feature}"] * bool(objective.weights)
        terms += [self.intercept + self.tick * objective.has_intercept]
        return Stage("rows", _("Predict"), (r"\hat{y}_i = " + " + ".join(terms), r"r_i = \hat{y}_i - y_i"))

    def _loss(self, objective: Regression) -> Stage:
        factor, working = {
            "sse": ("", "{squares}"),
            "mse": (rf"\frac{{1}}{{{self.count}}}", "{squares} / {rows}"),
            "half-mse": (rf"\frac{{1}}{{2{self.count}}}", "{squares} / (2 · {rows})"),
        }[objective.model.loss]
        formulas = [rf"{self.loss} = {factor} \sum r_i^2"]
        if objective.model.l2 and objective.weights:
            spread = r"\sigma" + "_j" * self.many + " " if objective.model.penalize != "weights" else ""
            term = f"({spread}{self.weight})^2" if spread else self.weight + "^2"
            formulas = [formulas[0] + " + P", r"P = \lambda " + r"\sum " * self.many + term]
            working += " + {penalty}"
        line = Line(self.loss, "" if working == "{squares}" else working, "loss")
        return Stage("loss", _("Loss"), tuple(formulas), (line,))

    def _gradient(self, objective: Regression) -> Stage:
        count = "|B|" if self.run.batches else self.count
        factor, working = {
            "sse": ("2", "2 · {sums}"),
            "mse": (rf"\frac{{2}}{{{count}}}", "2/{batch} · {sums}"),
            "half-mse": (rf"\frac{{1}}{{{count}}}", "1/{batch} · {sums}"),
        }[objective.model.loss]
        total = factor + (r" \sum\nolimits_B" if self.run.batches else r" \sum")
        pull, pulled = "", ""
        if objective.model.l2 and (self.prime or objective.model.penalize != "weights"):
            pull, pulled = rf" + \frac{{\partial P}}{{\partial {self.weight}{self.tick}}}", " + {pull}"
        elif objective.model.l2:
            pull, pulled = rf" + 2 \lambda {self.weight}", " + 2 · {l2} · {z}"
        formulas = [rf"{self._partial(self.weight)} = {total} r_i\, {self.feature}{pull}"] * bool(objective.weights)
        formulas += [rf"{self._partial(self.intercept)} = {total} r_i"] * objective.has_intercept
        if not self.plain:
            formulas[0] = "g = " + formulas[0]
        lines = self._each(self._slope, working, "g")
        weights = [line._replace(working=working + pulled) for line in lines[: objective.weights]]
        caption = _("Batch gradient") if self.run.batches else _("Gradient")
        return Stage(
            "gradient", caption, (*formulas, r"r_i = \hat{y}_i - y_i"), (*weights, *lines[objective.weights :])
        )

    @property
    def _scheduled(self) -> bool:
        return self.spec.schedule != "constant" or self.spec.warmup > 0

    def _schedule(self) -> list[Stage]:
        formulas: list[str] = []
        lines = []
        if self._scheduled:
            formula = SCHEDULES[self.spec.schedule].formula + r"\, \min(1, \frac{t + 1}{W})" * bool(self.spec.warmup)
            formulas, lines = [r"\eta_t = " + formula], [Line("ηₜ", with_slots(formula, _SCHEDULE), "rate")]
            formulas += ["s = t + 1"] * any(self._retimed(each) != each for each in self.run.optimizer.formulas)
        if self.run.intercept_factor != 1:
            lines.append(Line(f"η({self.own[-1]})", "{intercept_factor} · {rate}", "intercept_rate"))
        return [Stage("rate", _("Rate"), tuple(formulas), tuple(lines))] if lines else []

    def _optimizer(self) -> list[Stage]:
        slots = {**_SETTINGS, r"\theta": "z", r"\eta": "rates", "g": "g", "t": "t", "c": "old_c1"}
        slots |= {letter: f"old_{letter}" for letter in "mvu"}
        differing = {"g"}  # the slots that are not the same for every parameter
        updates = [formula for formula in self.run.optimizer.formulas if r"\theta" in formula]
        stages: list[Stage] = []
        waiting: tuple[str, ...] = ()  # formulas that only explain the next
        for formula in (formula for formula in self.run.optimizer.formulas if formula not in updates):
            left, sign, right = re.split(r" (=|\\leftarrow) ", formula, maxsplit=1)
            waiting += (self._retimed(formula),)
            if left in _DEFINED:
                (slot, name), working = _DEFINED[left], with_slots(right, slots)
                kind, caption, sign = ("derived", _("Derived"), "=") if sign == "=" else ("memory", _("Memory"), "←")
                if any(f"{{{each}}}" in working for each in differing):
                    differing.add(slot)
                    lines = self._each(name + "({})", working, slot, sign)
                else:
                    name = name.replace("ₜ", "ₛ") if self._scheduled else name
                    lines = (Line(name, working, slot, sign=sign, rectified=slot == "r"),)
                stages.append(Stage(kind, caption, waiting, lines))
                slots[left], waiting = slot, ()
        working = with_slots(updates[0].partition(r"\leftarrow")[2], slots)
        if self.run.optimizer.adaptive:
            stages.append(self._effective_rate(updates, slots))
            working = "{z} − {effective} · {direction}"
        written = [self._update_of(self.weight, formula) for formula in updates]
        if self.plain and self.objective.has_intercept and self.objective.weights:
            written.append(self._update_of(self.intercept, updates[0]))
        return [*stages, Stage("update", _("Update"), tuple(written), self._each("{}", working, "new_z", "←"))]

    def _effective_rate(self, updates: list[str], slots: dict[str, str]) -> Stage:
        """Whatever multiplies the direction in each case of the update. The last case is the usual one."""
        cases = [formula.rpartition(r"\,")[0].split(r"\theta \leftarrow \theta - ") for formula in updates]
        formulas = (self._rated(self._retimed(rf"{when}\eta_{{\mathrm{{eff}}}} = {rate}")) for when, rate in cases)
        lines = self._each("η({})", with_slots(cases[-1][1], slots), "effective")
        lines = tuple(line._replace(rectified=len(cases) > 1) for line in lines)
        return Stage("effective", _("Effective rate"), tuple(formulas), lines)

    def _retimed(self, formula: str) -> str:
        """An optimizer counts t from 1 and a schedule from 0, so beside a schedule the optimizer's is called s."""
        return re.sub(r"(?<![a-z\\])t(?![a-z])", "s", formula) if self._scheduled else formula

    def _rated(self, formula: str) -> str:
        return re.sub(r"\\eta(?!_)", r"\\eta_t", formula) if self._scheduled else formula

    def _update_of(self, symbol: str, formula: str) -> str:
        formula = self._rated(self._retimed(formula)).replace(r"\theta", symbol + self.tick)
        if symbol == self.intercept and self.run.intercept_factor != 1:
            formula = re.sub(r"\\eta(_t)?", lambda found: rf"\eta({symbol}{self.tick})", formula)
        return formula.removesuffix("g") + self._partial(symbol) if self.plain else formula

    def _conversion(self) -> list[Stage]:
        objective, scaling = self.objective, self.spec.scaling
        if scaling == "none" or not objective.weights:
            return []
        j, weight = "_j" * self.many, self.weight
        middle, size = (letter + j for letter in (("c", "h") if scaling == "min-max" else (r"\mu", r"\sigma")))
        shifted = f"x{j} - {middle}" if objective.has_intercept else f"x{j}"
        feature, back, working = {
            "center": (f"x'{j} = {shifted}", f"{weight} = {weight}'", ""),
            "whiten": (rf"x' = A^T ({shifted.replace('_j', '')})", rf"{self.letter} = A {self.letter}'", ""),
        }.get(scaling, (f"x'{j} = ({shifted}) / {size}", f"{weight} = {weight}' / {size}", "{new_z} / {divisor}"))
        formulas, lines = [back], [Line(self.raw[i], working, "new_theta", i) for i in range(objective.weights)]
        if objective.has_intercept:
            formulas.append(
                rf"{self.intercept} = {self.intercept}' - " + r"\sum " * self.many + rf"{middle}\, {weight}"
            )
            working = "{new_z} − {shifted}" if self.many else "{new_z} − {shift} · {new_weight}"
            lines.append(Line(self.raw[-1], working, "new_theta", objective.weights))
        return [Stage("units", _("Data's units"), (*formulas, feature), tuple(lines))]
