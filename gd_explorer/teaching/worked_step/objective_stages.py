"""The stages that the objective decides: the loss and its gradient, and the way back to the data's units."""

from fractions import Fraction

from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.expression.pieces import latex_terms
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.rules.expression.tree import Apply, Expression, apply, size_of
from gd_explorer.rules.expression.writing import as_latex
from gd_explorer.rules.landscapes import LossFormula
from gd_explorer.rules.losses import Loss
from gd_explorer.teaching.worked_step.lines import Line, WorkedStage
from gd_explorer.teaching.worked_step.notation import Notation
from gd_explorer.teaching.worked_step.penalty_terms import PenaltyTerms

_RESIDUAL = r"r_i = \hat{y}_i - y_i"
_CLASS_RESIDUAL = r"r_i = \frac{1}{1 + e^{-z_i}} - y_i"  # for where ŷ has not been defined
RESIDUALS = (_RESIDUAL, _CLASS_RESIDUAL)
_LONG_FORMULA = 40  # nodes, beyond which a sum is set term by term so that it can wrap


def landscape_stages(formula: LossFormula, notation: Notation, names_gradient: bool) -> list[WorkedStage]:
    """`names_gradient` says that the update goes on to call the gradient g."""
    symbols = {name: raw.latex for name, raw in zip(formula.variables, notation.raw, strict=True)}
    formulas: list[str] = []
    lines = []
    for index, slope in enumerate(formula.gradient):
        first, *others = _typed_terms(slope, symbols) if formula.is_typed else _terms(slope, symbols)
        formulas += [f"{notation.partial(notation.raw[index].latex)} = {first}", *others]
        lines.append(Line(notation.slope(index), slope, "g", index))
    if names_gradient:
        formulas.append(f"g = {notation.partial(notation.weight)}")
    loss = Line(Spelling(notation.loss, notation.loss), formula.loss, "loss")
    first, *others = _typed_terms(formula.loss, symbols) if formula.is_typed else [as_latex(formula.loss, symbols)]
    return [
        WorkedStage("loss", _("Loss"), (f"{notation.loss} = {first}", *others), (loss,)),
        WorkedStage("gradient", _("Gradient"), tuple(formulas), tuple(lines)),
    ]


def _typed_terms(expression: Expression, symbols: dict[str, str]) -> list[str]:
    terms = latex_terms(expression, symbols)
    return terms if size_of(expression) > _LONG_FORMULA else [" ".join(terms)]


def _terms(expression: Expression, symbols: dict[str, str]) -> list[str]:
    """Its LaTeX; for a long sum, a piece for each term."""
    terms: list[str] = []
    is_long = size_of(expression) > _LONG_FORMULA
    while is_long and isinstance(expression, Apply) and expression.operation == "add":
        expression, last = expression.arguments
        terms.insert(0, "+ " + as_latex(last, symbols))
    return [as_latex(expression, symbols), *terms]


def share_latex(loss: Loss, factor: Fraction, count: str) -> str:
    """The number before a sum over `count` rows."""
    denominator = "" if factor.denominator == 1 else str(factor.denominator)
    if loss.is_mean:
        denominator += count
    if denominator:
        return rf"\frac{{{factor.numerator}}}{{{denominator}}}"
    return "" if factor == 1 else str(factor.numerator)


class RowStages:
    """A squared error is written with its residuals, as textbooks do. Any other loss is called ℓ.

    For classes, ŷ is the probability. The loss's slope is then the residual, as it is for half a square.
    """

    def __init__(self, run: Trajectory, objective: Regression, notation: Notation, names_gradient: bool) -> None:
        self._run = run
        self._objective = objective
        self._notation = notation
        self._names_gradient = names_gradient
        self.penalties = PenaltyTerms(run, notation)
        self._squares = objective.loss.squares
        self._sum_of_weights = r"\sum " if notation.has_many_weights else ""
        self._j = "_j" if notation.has_many_weights else ""
        self._pulls_by_residual = bool(self._squares) or objective.classifies
        self._definitions: tuple[str, ...] = ()
        if notation.products:
            self._feature = r"\phi_{ij}"
            first, second, *_others, last = (name.latex for name in notation.products)
            self._definitions = (rf"\phi = ({first}, {second}, \dots, {last})",)
        elif objective.model.degree > 1 and not notation.tick:
            self._feature = "x_i^j"
        else:
            self._feature = f"x{notation.tick}_{{{'ij' if notation.has_many_weights else 'i'}}}"

    def before_update(self) -> list[WorkedStage]:
        return [self._predictions(), self._loss(), self._gradient()]

    def _predictions(self) -> WorkedStage:
        notation = self._notation
        terms = []
        if self._objective.weights:
            over_weights = r"\sum_j " if notation.has_many_weights else ""
            terms.append(rf"{over_weights}{notation.weight}{notation.tick}\, {self._feature}")
        terms.append(notation.intercept + (notation.tick if self._objective.has_intercept else ""))
        linear = " + ".join(terms)
        formulas = [rf"\hat{{y}}_i = {linear}"]
        if self._objective.classifies:
            formulas = [f"z_i = {linear}", r"\hat{y}_i = 1 / (1 + e^{-z_i})"]
        return WorkedStage("rows", _("Predict"), (*formulas, _RESIDUAL, *self._definitions))

    def _loss(self) -> WorkedStage:
        objective = self._objective
        notation = self._notation
        factor = Fraction(self._squares or 1)
        of_row = "r_i^2" if self._squares else r"\ell(r_i)"
        if objective.classifies:
            of_row = r"\ell_i"
        formulas = [rf"{notation.loss} = {share_latex(objective.loss, factor, notation.count)} \sum {of_row}"]
        working = "total" if factor.numerator == 1 else f"{factor.numerator} * total"
        if divisor := self._divisor(factor, "rows"):
            working += f" / ({divisor})"
        if self.penalties.keys:
            formulas[0] += " + P"
            formulas.append(self.penalties.formula(self._sum_of_weights, notation.weight, rf"\sigma{self._j}"))
            working += " + penalty"
        if objective.classifies:
            formulas.append(r"\ell = " + as_latex(parse(objective.loss.by_probability), {"p": r"\hat{y}"}))
        elif not self._squares:
            formulas.append(r"\ell(r) = " + as_latex(objective.loss.value))
        line = Line(Spelling(notation.loss, notation.loss), None if working == "total" else parse(working), "loss")
        return WorkedStage("loss", _("Loss"), tuple(formulas), (line,))

    def _divisor(self, factor: Fraction, count: str) -> str:
        """The denominator of `share_latex` as a formula, or nothing if it is 1."""
        parts = [] if factor.denominator == 1 else [str(factor.denominator)]
        if self._objective.loss.is_mean:
            parts.append(count)
        return " * ".join(parts)

    def _gradient(self) -> WorkedStage:
        objective = self._objective
        notation = self._notation
        is_batched = self._run.batches is not None
        factor = Fraction(2 * self._squares if self._squares else 1)
        total = share_latex(objective.loss, factor, "|B|" if is_batched else notation.count)
        total += r" \sum\nolimits_B" if is_batched else r" \sum"
        total += " r_i" if self._pulls_by_residual else r" \ell'(r_i)"
        pull_latex, pull = self.penalties.pull()
        formulas = []
        shrinks = self.penalties.shrinks  # then a weight's g leaves the L1 penalty out, and is not the loss's slope
        if objective.weights:
            name = "g" if shrinks else notation.partial(notation.weight)
            formulas.append(rf"{name} = {total}\, {self._feature}{pull_latex}")
        if objective.has_intercept:
            formulas.append(f"{notation.partial(notation.intercept)} = {total}")
        if self._names_gradient:
            formulas[0] = "g = " + formulas[0]
        if not self._pulls_by_residual:
            formulas.append(r"\ell'(r) = " + as_latex(objective.loss.slope))
        divisor = self._divisor(factor, "batch")
        from_rows = parse(f"{factor.numerator} / ({divisor}) * sums" if divisor else f"{factor.numerator} * sums")
        lines = []
        for index in range(objective.parameters):
            working = apply("add", from_rows, pull) if pull and index < objective.weights else from_rows
            is_partial = shrinks and index < objective.weights
            label = notation.of_parameter(spelling("g"), index) if is_partial else notation.slope(index)
            lines.append(Line(label, working, "g", index))
        caption = _("Batch gradient") if is_batched else _("Gradient")
        residual = _CLASS_RESIDUAL if objective.classifies else _RESIDUAL
        return WorkedStage("gradient", caption, (*formulas, residual), tuple(lines))

    def after_update(self) -> list[WorkedStage]:
        """The new point in the data's units, if the run has others."""
        objective = self._objective
        notation = self._notation
        scaling = self._run.spec.scaling
        if scaling == "none" or not objective.weights:
            return []
        if objective.centered and objective.centered.is_needed:  # rounded, those weights would be another curve
            return []
        weight = notation.weight
        j = self._j
        middle, size = ("c", "h") if scaling == "min-max" else (r"\mu", r"\sigma")
        working = None
        if scaling == "whiten":
            shifted = f"x - {middle}" if objective.has_intercept else "x"
            feature = f"x' = A^T ({shifted})"
            back = f"{notation.letter} = A {notation.letter}'"
        else:
            shifted = f"x{j} - {middle}{j}" if objective.has_intercept else f"x{j}"
            feature = f"x'{j} = {shifted}"
            back = f"{weight} = {weight}'"
        if scaling in ("standardize", "min-max"):
            feature = f"x'{j} = ({shifted}) / {size}{j}"
            back += f" / {size}{j}"
            working = parse("new_z / divisor")
        formulas = [back]
        lines = [Line(notation.raw[index], working, "new_theta", index) for index in range(objective.weights)]
        if objective.has_intercept:
            intercept = notation.intercept
            formulas.append(rf"{intercept} = {intercept}' - {self._sum_of_weights}{middle}{j}\, {weight}")
            working = parse("new_z - shifted" if notation.has_many_weights else "new_z - shift * new_weight")
            lines.append(Line(notation.raw[-1], working, "new_theta", objective.weights))
        return [WorkedStage("units", _("Data's units"), (*formulas, feature), tuple(lines))]
