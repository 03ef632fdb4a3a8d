"""The symbols in which one run's step is written."""

from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.scene.notation import Symbols


class Notation:
    """Attributes are LaTeX, unless they are Spellings."""

    def __init__(self, run: Trajectory, symbols: Symbols) -> None:
        objective = run.objective
        self.symbols = symbols
        self.letter = symbols.latex.weight
        self.loss = symbols.latex.loss
        self.intercept = symbols.latex.intercept
        self.count = symbols.latex.rows
        self.tick = "'" if run.surface.prime else ""
        names = symbols.parameter_names(objective.weights, objective.has_intercept)
        if objective.formula:
            names = symbols.for_letters(objective.formula.letters)
        self.raw = [spelling(name) for name in names]
        self.own = [Spelling(raw.latex + self.tick, raw.text + run.surface.prime) for raw in self.raw]
        self.has_many_weights = objective.weights > 1
        self.weight = self.letter + "_j" if self.has_many_weights else self.raw[0].latex  # any one of them
        # The names of the features, if they are products of several columns and are not scaled.
        self.products = run.regression.product_names if run.regression and not self.tick else ()
        if self.has_many_weights and not names[-1].startswith(symbols.names.weight):  # typed, such as x and y
            self.weight = self.raw[0].latex
        # An optimizer counts updates from 1 and a schedule from 0, so beside a schedule the optimizer's count is s.
        self.is_scheduled = not run.spec.has_steady_rate
        self.time = "s" if self.is_scheduled else "t"
        self.first_rate = Spelling(symbols.latex.rate, symbols.rate)
        self.scheduled_rate = Spelling(symbols.latex.rate + "_t", symbols.rate + "ₜ")
        self.rate = self.scheduled_rate if self.is_scheduled else self.first_rate
        self.renamed = {"m": symbols.momentum, "m_hat": f"{symbols.momentum}_hat"}

    def partial(self, symbol: str) -> str:
        """The loss's derivative by a parameter, as a fraction."""
        return rf"\frac{{\partial {self.loss}}}{{\partial {symbol}{self.tick}}}"

    def slope(self, parameter: int) -> Spelling:
        """The same on one line."""
        own = self.own[parameter]
        return Spelling(rf"\partial {self.loss}/\partial {own.latex}", f"∂{self.loss}/∂{own.text}")

    def of_parameter(self, name: Spelling, parameter: int) -> Spelling:
        """Such as m(w)."""
        own = self.own[parameter]
        return Spelling(f"{name.latex}({own.latex})", f"{name.text}({own.text})")
