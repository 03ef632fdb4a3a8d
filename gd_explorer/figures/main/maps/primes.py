"""What scaled features and parameters are, in terms of the data's own and in its numbers."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, subscript, superscript
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.solution import Solution

_DIGITS = 4


def _weights_in_pair(solution: Solution) -> list[int]:
    return [index for index in solution.pair if index < solution.objective.weights]


def primed_features(solution: Solution, shift: Array, divisor: Array) -> list[str]:
    """Such as x′ = (x − 3) / 2, for each weight on the map's axes."""
    objective = solution.objective
    lines = []
    for index in _weights_in_pair(solution):
        scaled = "x" + (subscript(index + 1) if objective.weights > 1 else "")
        raw = scaled
        if solution.regression and solution.regression.product_names:
            raw = solution.regression.product_names[index].text
        elif solution.scene.model.degree > 1:
            raw = "x" + (superscript(index + 1) if index else "")
        if objective.has_intercept:
            raw = f"({raw} {_signed('−', shift[index], divisor[index])})"
        lines.append(f"{scaled}′ = {raw} / {number(divisor[index], _DIGITS)}")
    return lines


def primed_parameters(solution: Solution, shift: Array, divisor: Array) -> list[str]:
    """Such as w′ = 2·w and b′ = b + 3·w, for the parameters on the map's axes."""
    symbols = solution.objective.symbols(solution.scene.view.notation)
    weights = _weights_in_pair(solution)
    lines = [f"{symbols[index]}′ = {number(divisor[index], _DIGITS)}·{symbols[index]}" for index in weights]
    if len(weights) < 2:
        terms = [f"{_signed('+', shift[index], divisor[index])}·{symbols[index]}" for index in weights]
        if solution.objective.weights > 1:
            terms.append("+ …")
        lines.append(" ".join([f"{symbols[-1]}′ = {symbols[-1]}", *terms]))
    return lines


def primes_of(solution: Solution, surface: Surface) -> list[str]:
    """The same for a run's scaling. Empty if there is none, or if it mixes the features, as whitening does."""
    weights = solution.objective.weights
    stretch = surface.z_from_data[:weights, :weights]
    divisor = np.diag(stretch)
    if surface.scaling == "none" or (stretch != np.diag(divisor)).any():
        return []
    return primed_parameters(solution, surface.shift, divisor)


def _signed(sign: str, shift: float, divisor: float) -> str:
    """A shift after a sign, which a negative one turns round. One that is only rounding is 0."""
    if abs(shift) < 1e-14 * divisor:
        return f"{sign} 0"
    if shift < 0:
        sign = "+" if sign == "−" else "−"
    return f"{sign} {number(abs(shift), _DIGITS)}"
