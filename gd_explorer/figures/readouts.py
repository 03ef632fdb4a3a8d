"""The few numbers of a step that stand under the board, as text."""

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.main.fits.fit_parts import accuracy_at

_DIGITS = 4


def count_at(solution: Solution, step: int) -> str:
    """Where the player stands on the timeline that all runs share."""
    last = solution.last_step
    if solution.morphs:
        return _("{share:.0%} scaled").format(share=step / last)
    if solution.scene.view.clock == "epochs":
        per_epoch = max((max(solution.runs[index].paces) for index in solution.shown), default=1)
        if per_epoch > 1:
            return _("epoch {epoch} of {last}").format(epoch=f"{step / per_epoch:,.2f}", last=number(last / per_epoch))
    return _("step {step:,} of {last:,}").format(step=step, last=last)


def numbers_at(solution: Solution, step: int) -> list[str]:
    """The parameters if they are few, and the loss. All are in the data's units."""
    run = solution.run
    own = solution.own_step(step)
    reported = ReportedParameters(solution)
    found = []
    if len(reported.symbols) <= 3:
        for name, value in zip(reported.symbols, reported.at(run, own), strict=True):
            found.append(f"{name} = {number(value, _DIGITS, zeros=True)}")
        if reported.definition:
            found.append(reported.definition)
    found.append(f"{solution.scene.view.symbols.loss} = {number(run.loss[own], _DIGITS, zeros=True)}")
    return found + accuracy_at(solution, step)
