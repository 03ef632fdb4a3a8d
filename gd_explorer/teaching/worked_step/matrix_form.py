"""The worked step with matrices, as textbooks and numpy have it: the intercept first, and X with a column of ones."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gd_explorer.base.formatting import steady
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.rules.expression.writing import as_code, as_latex
from gd_explorer.teaching.worked_step.lines import Values
from gd_explorer.teaching.worked_step.objective_stages import share_latex
from gd_explorer.teaching.worked_step.penalty_terms import PenaltyTerms
from gd_explorer.teaching.worked_step.worked import Worked

_NO_NAME = Spelling("", "")
_RATE_DIGITS = 8
_MOST_NAMED = 4  # parameters, in the definition of θ


class Matrix(NamedTuple):
    """The top left corner of a matrix or a column, after the sign that joins it to the term before."""

    sign: str
    name: Spelling
    cells: list[list[float | str]]  # text for a number that no step changes
    has_more_rows: bool = False
    has_more_columns: bool = False
    has_ones: bool = False  # as its first column
    is_scalar: bool = False


class Equation(NamedTuple):
    caption: str
    formulas: tuple[str, ...]  # LaTeX, with no number that an edit could change
    terms: tuple[Matrix, ...]


def shows_matrices(solution: Solution) -> bool:
    """A landscape has no rows, and so no matrix form."""
    return solution.scene.view.matrix_form and solution.regression is not None


def _scalar(sign: str, name: Spelling, value: float | str) -> Matrix:
    return Matrix(sign, name, [[value]], is_scalar=True)


class MatrixForm:
    """A step in matrices, for an objective with rows. Under a scaling, X and θ are the run's own, and are primed."""

    def __init__(self, worked: Worked) -> None:
        assert worked.run.regression
        self._worked = worked
        self._run = run = worked.run
        self._objective = objective = worked.run.regression
        self._notation = notation = worked.notation
        self._order = [*range(objective.weights, objective.parameters), *range(objective.weights)]
        self._factor = Fraction(2 * objective.loss.squares if objective.loss.squares else 1)
        self._penalties = PenaltyTerms(run, notation)
        self._is_plain = run.optimizer.is_plain or run.optimizer.is_proximal
        self._has_one_rate = run.intercept_factor == 1 and all(stage.kind != "effective" for stage in worked.stages)
        batch = "_B" if run.batches else ""
        self._x = Spelling(f"X{notation.tick}{batch}", f"X{run.surface.prime}")
        self._x_transposed = Spelling(f"{{{self._x.latex}}}^T", f"{self._x.text}ᵀ")
        self._y = Spelling(f"y{batch}", "y")
        self._theta = Spelling(rf"\theta{notation.tick}", f"θ{run.surface.prime}")
        self._gradient = Spelling(rf"\nabla {notation.loss}", f"∇{notation.loss}")
        if self._penalties.shrinks:  # it leaves the L1 penalty out
            self._gradient = spelling("g")
        self._pull = Spelling(rf"\nabla {self._penalties.pulling_name}", "∇P₂" if self._penalties.shrinks else "∇P")
        self._linear = f"{self._x.latex} {self._theta.latex}"
        if objective.fixed_b:
            self._linear += f" + {notation.intercept}"
        predicted = r"\hat{y}" if objective.classifies else self._linear
        self._residuals = f"{predicted} - {self._y.latex}"
        self._pulls_by_residual = bool(objective.loss.squares) or objective.classifies
        self._formulas = self._residual_formulas(), self._gradient_formulas()

    def equations(self, step: int, rows: int, parameters: int) -> list[Equation]:
        """The equations, with at most so many rows and parameters. The step is the run's own."""
        values = self._worked.values(step)
        shown = self._order[:parameters]
        return [
            Equation(_("Residuals"), self._formulas[0], self._residual_terms(step, values, rows, shown)),
            Equation(_("Gradient"), self._formulas[1], self._gradient_terms(values, shown)),
            self._update(values, shown),
        ]

    def _column(self, sign: str, name: Spelling, entries: list[float], shown: list[int]) -> Matrix:
        return Matrix(sign, name, [[entries[index]] for index in shown], has_more_rows=len(shown) < len(entries))

    def _residual_formulas(self) -> tuple[str, ...]:
        names = [self._notation.own[index].latex for index in self._order]
        if len(names) > _MOST_NAMED:
            names = [*names[:2], r"\dots", names[-1]]
        formulas = f"r = {self._residuals}", f"{self._theta.latex} = ({', '.join(names)})"
        if self._objective.classifies:
            return f"z = {self._linear}", r"\hat{y} = 1 / (1 + e^{-z})", *formulas
        return formulas

    def _residual_terms(self, step: int, values: Values, count: int, shown: list[int]) -> tuple[Matrix, ...]:
        objective = self._objective
        rows = self._worked.rows_used(step, count)
        has_more = len(rows.y) < values["batch"]
        x = np.column_stack([rows.x[:, : objective.weights], np.ones(len(rows.y))])[:, shown]
        is_cut = len(shown) < objective.parameters
        terms = [
            Matrix("", self._x, x.tolist(), has_more, has_more_columns=is_cut, has_ones=objective.has_intercept),
            self._column("·", self._theta, values["z"], shown),
        ]
        if objective.fixed_b:
            name = Spelling(self._notation.intercept, self._notation.symbols.intercept)
            terms.append(_scalar("+", name, objective.fixed_b))
        if objective.classifies:
            terms.append(Matrix("=", spelling("z"), rows.z[:, None].tolist(), has_more))
            terms.append(Matrix("→", spelling("y_hat"), rows.predicted[:, None].tolist(), has_more))
        terms.append(Matrix("−", self._y, rows.y[:, None].tolist(), has_more))
        terms.append(Matrix("=", spelling("r"), rows.residuals[:, None].tolist(), has_more))
        return tuple(terms)

    def _gradient_formulas(self) -> tuple[str, ...]:
        loss = self._objective.loss
        share = share_latex(loss, self._factor, "|B|" if self._run.batches else self._notation.count)
        pulls = f"({self._residuals})" if self._pulls_by_residual else r"\ell'(r)"
        formulas = [f"{self._gradient.latex} = {share} {self._x_transposed.latex} {pulls}"]
        if self._penalties.pulling:
            formulas[0] += f" + {self._pull.latex}"
        if self._penalties.keys:
            weight = f"{self._notation.letter}_j"
            formulas.append(self._penalties.formula(r"\sum\nolimits_{j \ge 1} ", weight, r"\sigma_j"))
        if not self._pulls_by_residual:
            formulas.append(r"\ell'(r) = " + as_latex(loss.slope))
        return tuple(formulas)

    def _gradient_terms(self, values: Values, shown: list[int]) -> tuple[Matrix, ...]:
        loss = self._objective.loss
        divisor = self._factor.denominator * (values["batch"] if loss.is_mean else 1)
        share = f"{self._factor.numerator}/{divisor}" if divisor > 1 else str(self._factor.numerator)
        pulls = spelling("r") if self._pulls_by_residual else Spelling(r"\ell'(r)", "ℓ′(r)")
        sums = Spelling(f"{self._x_transposed.latex} {pulls.latex}", self._x_transposed.text + pulls.text)
        terms = [_scalar("", _NO_NAME, share), self._column("·", sums, values["sums"], shown)]
        if self._penalties.pulling:
            terms.append(self._column("+", self._pull, values["pull"], shown))
        return (*terms, self._column("=", self._gradient, values["g"], shown))

    def _update(self, values: Values, shown: list[int]) -> Equation:
        direction = self._gradient if self._is_plain else spelling("d")
        if self._has_one_rate:
            value = values["rate"] if self._notation.is_scheduled else steady(values["rate"], _RATE_DIGITS)
            rate = _scalar("−", self._notation.rate, value)
            times = Spelling(r"\,", "·")
        else:
            letter = self._notation.first_rate
            name = Spelling(rf"{letter.latex}_{{\mathrm{{eff}}}}", f"{letter.text} eff")
            rate = self._column("−", name, values["effective"], shown)
            times = Spelling(r"\odot", "⊙")
        theta = self._theta
        plain = f"{theta.latex} - {rate.name.latex} {times.latex} {direction.latex}"
        terms = [
            self._column("", theta, values["z"], shown),
            rate,
            self._column(times.text, direction, values["g" if self._is_plain else "direction"], shown),
        ]
        if not self._penalties.shrinks:
            terms.append(self._column("=", theta, values["new_z"], shown))
            return Equation(_("Update"), (rf"{theta.latex} \leftarrow {plain}",), tuple(terms))
        terms += [
            self._column("=", spelling("u"), values["u"], shown),
            self._column("→", theta, values["new_z"], shown),
        ]
        shrinking = self._penalties.shrinking_stages()[-1].formulas
        return Equation(_("Update"), (f"u = {plain}", *shrinking), tuple(terms))

    def code(self) -> list[str]:
        """The same in numpy. What another optimizer does with the gradient is left to a comment."""
        objective = self._objective
        symbols = self._notation.symbols
        x, y, count = ("X[B]", "y[B]", "len(B)") if self._run.batches else ("X", "y", symbols.rows)
        intercept = f" + {symbols.names.intercept}" if objective.fixed_b else ""
        residuals = f"{x} @ theta{intercept} - {y}"
        lines = []
        pulls = f"({residuals})"
        if objective.classifies:
            lines.append(f"y_hat = 1 / (1 + np.exp(-({x} @ theta{intercept})))")
            pulls = f"(y_hat - {y})"
        elif not objective.loss.squares:
            lines.append(f"r = {residuals}")
            pulls = as_code(objective.loss.slope)
        share = f"{self._factor} / {count}" if objective.loss.is_mean else str(self._factor)
        lines.append(f"g = {share} * {x}.T @ {pulls}{self._penalty_code()}")
        rate = symbols.names.rate if self._has_one_rate else f"{symbols.names.rate}_eff"
        if self._penalties.shrinks:
            weights = "[1:]" if objective.has_intercept else "[:]"
            cut = f"{rate} * {self._lam('l1')}" if self._penalties.is_plain and self._has_one_rate else "thresholds"
            shrunk = f"np.sign(theta{weights}) * np.maximum(abs(theta{weights}) - {cut}, 0)"
            return [*lines, f"theta -= {rate} * g", f"theta{weights} = {shrunk}"]
        if self._is_plain:
            return [*lines, f"theta -= {rate} * g"]
        comment = _("{optimizer} makes d from g").format(optimizer=_(self._run.optimizer.title))
        return [*lines, f"theta -= {rate} * d  # {comment}"]

    def _lam(self, key: str) -> str:
        return f"lam{key[1]}" if len(self._penalties.keys) > 1 else "lam"

    def _penalty_code(self) -> str:
        if self._penalties.pulling and not self._penalties.is_plain:
            return " + grad_P"
        weights = "np.r_[0, theta[1:]]" if self._objective.has_intercept else "theta"
        pulls = {"l1": f" + {self._lam('l1')} * np.sign({weights})", "l2": f" + 2 * {self._lam('l2')} * {weights}"}
        return "".join(pulls[key] for key in self._penalties.pulling)
