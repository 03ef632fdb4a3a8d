"""A step of a user's own path. Its rule is not known, so there is no arithmetic: only what the points show."""

from gd_explorer.base.formatting import steady
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.teaching.worked_step.one_line import parameters_by_interest
from gd_explorer.teaching.worked_step.replays import Replays

RULE_UNKNOWN = N_("These points were given, so the rule that made the move is not known.")


def observed_table(solution: Solution, own: int, digits: int, most_parameters: int | None = None) -> list[list[str]]:
    """Rows of text for one of the chosen run's own steps: the heads, a row for each parameter, and the loss."""
    run = solution.run
    replays = Replays(run)
    first = replays.leaving(own)
    second = min(replays.reached(own), run.steps)
    names = solution.objective.symbols(solution.scene.view.notation)
    gradient = run.data_gradient(first)

    def cells(before: float, after: float) -> list[str]:
        return [steady(float(value), digits) for value in (before, after, after - before)]

    rows = [["", _("Before"), _("After"), _("Move"), _("Gradient before")]]
    for index in sorted(parameters_by_interest(solution)[:most_parameters]):
        moved = cells(run.theta[first, index], run.theta[second, index])
        rows.append([names[index], *moved, steady(float(gradient[index]), digits)])
    return [*rows, [solution.scene.view.symbols.loss, *cells(run.loss[first], run.loss[second]), ""]]
