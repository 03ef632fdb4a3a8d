"""`gd-explorer run`."""

import argparse
import json
from typing import Any

from gd_explorer.base.i18n import _
from gd_explorer.cli.parsing import Parser, add_source, scene_of
from gd_explorer.scene.schema import SCALINGS


def add_arguments(parser: Parser) -> None:
    add_source(parser)
    parser.add_argument("--json", action="store_true", help=_("print strict JSON"))


def run(options: argparse.Namespace) -> None:
    from gd_explorer.files.sources import solve

    summary = solve(scene_of(options)).summary()
    if options.json:
        print(json.dumps(summary, allow_nan=False, indent=1))
        return
    if summary["rows"]:
        names = {"y": summary["y"], "x": ", ".join(summary["x"])}
        print(_("Fitting {y} against {x}. Training rows: {rows:,}.").format(rows=summary["rows"], **names))
    for note in summary["notes"]:
        print(note)
    if summary["optimum"]:
        print(f"\n{_('Exact optimum')}\n  {_figures(summary['optimum'])}")
    for result in summary["runs"]:
        method = _(SCALINGS[result["scaling"]]).lower()
        scaling = "" if result["scaling"] == "none" else f" ({_('Scaling: {scaling}').format(scaling=method)})"
        print(f"\n{result['name']}{scaling}\n  {_figures(result)}\n  {result['explanation']}")


def _figures(result: dict[str, Any]) -> str:
    def shown(value: float | None) -> str:
        return "—" if value is None else f"{value:.9g}"

    labels = {"b": "b", "loss": _("loss"), "r2": "R²", "test_mse": _("test MSE")}
    others = (f"{label} = {shown(result[key])}" for key, label in labels.items() if key in result)
    return "   ".join([f"w = [{', '.join(map(shown, result['w']))}]", *others])
