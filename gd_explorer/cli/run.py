"""`gd-explorer run`."""

import argparse
import json
import sys
from typing import TYPE_CHECKING, Any

from gd_explorer.base.i18n import _
from gd_explorer.cli.parsing import Parser, add_source, scene_of
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import SCALINGS

if TYPE_CHECKING:
    from gd_explorer.engine.objectives.regression import Regression
    from gd_explorer.engine.solution import Solution

_DIGITS = 9


def add_arguments(parser: Parser) -> None:
    add_source(parser)
    parser.add_argument("--json", action="store_true", help=_("print strict JSON"))


def run(options: argparse.Namespace) -> None:
    from gd_explorer.engine.objectives.notes import name_of_optimum
    from gd_explorer.files.sources import solve

    solution = solve(scene_of(options))
    summary = solution.summary()
    regression = solution.regression
    if regression and not regression.classifies and regression.dataset.suggests_classes:
        hint = _("“{name}” has only two values. To fit them as classes, add --loss logistic.")
        print(hint.format(name=regression.dataset.y_name), file=sys.stderr)
    if options.json:
        print(json.dumps(summary, allow_nan=False, indent=1))
        return
    if regression:
        heading = _("Fitting {y} against {x}. Training rows: {rows:,}.")
        print(heading.format(y=summary["y"], x=", ".join(summary["x"]), rows=summary["rows"]))
    for note in summary["notes"]:
        print(note)
    if regression and regression.centered and regression.centered.is_needed:
        print(f"{'z' if regression.classifies else 'ŷ'} = c₀ + c₁u + c₂u² + …, {regression.centered.variable}")
    elif regression and regression.product_names:
        names = [name.text for name in regression.product_names]
        print(_("The weights multiply {terms}.").format(terms=", ".join(names)))
    if summary["optimum"]:
        print(f"\n{name_of_optimum(solution.objective)}\n  {_figures(summary['optimum'], solution)}")
    for result in summary["runs"]:
        print(f"\n{_title(result)}\n  {_figures(result, solution)}\n  {result['explanation']}")


def _title(result: dict[str, Any]) -> str:
    if result["scaling"] == "none":
        return str(result["name"])
    scaling = _("Scaling: {scaling}").format(scaling=_(SCALINGS[result["scaling"]]).lower())
    return f"{result['name']} ({scaling})"


def _figures(result: dict[str, Any], solution: "Solution") -> str:
    labels = {
        "loss": _("loss"),
        "r2": "R²",
        "test_mse": _("test MSE"),
        "accuracy": _("accuracy"),
        "test_loss": _("test loss"),
        "test_accuracy": _("test accuracy"),
    }
    others = [f"{label} = {_shown(result[key])}" for key, label in labels.items() if key in result]
    view = solution.scene.view
    if solution.objective.is_typed:
        pairs = zip(solution.objective.symbols(view.notation), result["w"], strict=True)
        return "   ".join([*(f"{name} = {_shown(value)}" for name, value in pairs), *others])
    return "   ".join([_parameters(result, solution.regression, view.symbols), *others])


def _parameters(result: dict[str, Any], regression: "Regression | None", symbols: Symbols) -> str:
    """A polynomial is given in a form, and with the digits, that evaluate rightly."""
    import numpy as np

    from gd_explorer.engine.objectives.polynomial import digits_for

    w_name = symbols.weight
    b_name = symbols.intercept
    digits = _DIGITS
    if regression and regression.centered:
        if regression.centered.is_needed:
            result = result["centered"]
            w_name = "c₁…"
            b_name = "c₀"
        digits = digits_for(np.array([*result["w"], result["b"]], float), regression.y_variance**0.5, _DIGITS)
    weights = ", ".join(_shown(value, digits) for value in result["w"])
    return f"{w_name} = [{weights}]   {b_name} = {_shown(result['b'], digits)}"


def _shown(value: float | None, digits: int = _DIGITS) -> str:
    return "—" if value is None else f"{value:.{digits}g}"
