"""The letters that a course writes. One choice, `view.notation`, reaches every label."""

from dataclasses import dataclass
from functools import cached_property

from gd_explorer.rules.expression.symbols import Spelling, spelling


@dataclass(frozen=True)
class Letters:
    """One way of writing the five quantities that courses name differently."""

    weight: str  # without an index
    intercept: str
    loss: str
    rate: str
    rows: str


class Symbols(Letters):
    """A notation's letters as plain text. A sentence takes them as placeholders: `"{s.rate} = 1".format(s=symbols)`."""

    def __init__(self, *names: str) -> None:
        super().__init__(*(spelling(name).text for name in names))
        self.names = Letters(*names)  # as formulas and code spell them

    @cached_property
    def latex(self) -> Letters:
        return Letters(**{key: spelling(name).latex for key, name in vars(self.names).items()})

    def parameter_names(self, weights: int, has_intercept: bool) -> tuple[str, ...]:
        """The parameters' names as a formula has them, such as w1 or theta0."""
        names = [f"{self.names.weight}{index + 1}" for index in range(weights)]
        if weights == 1 and self.names.intercept == "b":  # beside θ₀, even a lone weight has its index
            names = [self.names.weight]
        if has_intercept:
            names.append(self.names.intercept)
        return tuple(names)

    def for_letters(self, letters: tuple[str, ...]) -> tuple[str, ...]:
        """The names of a formula's variables. Those typed as weights follow the notation, and others stay as typed."""
        if letters == ("w", "b"):
            return self.parameter_names(1, has_intercept=True)
        if letters in (("w",), ("w1", "w2")):
            return self.parameter_names(len(letters), has_intercept=False)
        return letters

    def parameters(self, weights: int, has_intercept: bool) -> tuple[str, ...]:
        """The same as plain text, such as w₁ or θ₀."""
        return tuple(spelling(name).text for name in self.parameter_names(weights, has_intercept))

    @property
    def slope(self) -> str:
        """The weight of a line that has only one: w or θ₁."""
        return self.parameters(1, has_intercept=False)[0]

    @property
    def momentum(self) -> str:
        """An optimizer's momentum is m, unless that counts the rows."""
        return "p" if self.rows == "m" else "m"

    @cached_property
    def spellings(self) -> dict[str, Spelling]:
        """Every letter that a lecture may ask for, by its name here."""
        names = vars(self.names) | {"slope": self.parameter_names(1, has_intercept=False)[0], "momentum": self.momentum}
        return {key: spelling(name) for key, name in names.items()}


USUAL = Symbols("w", "b", "L", "eta", "n")
NOTATIONS = {
    "w": USUAL,
    "ng": Symbols("w", "b", "J", "alpha", "m"),
    "theta": Symbols("theta", "theta0", "J", "alpha", "m"),
}
