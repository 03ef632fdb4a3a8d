"""What is odd about the data, in a sentence each. Odd data is explained, never refused."""

import numpy as np

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.dataset import coding_sentence
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import Regression


def what_was_found(objective: Objective) -> str:
    """What the search of a typed formula came to, in a few words."""
    if objective.has_minimum:
        return _("★ lowest minimum found")
    return _("no lowest point found; ☆ only local") if len(objective.surface("none").minima) else _("no minimum found")


def best_in_words(objective: Objective, digits: int = 6) -> str:
    """The best loss, which of a typed formula is only the lowest that was found."""
    text = _("lowest found {loss}") if objective.is_typed else _("best possible {loss}")
    return text.format(loss=number(objective.best_loss, digits))


def name_of_optimum(objective: Objective) -> str:
    return _("Lowest minimum found") if objective.is_typed else _("Exact optimum")


def notes_on(objective: Regression) -> list[str]:
    dataset = objective.dataset
    degree = objective.model.degree
    notes = [dataset.report] if dataset.report else []
    if dataset.labels and dataset.labels != (0, 1):
        notes.append(coding_sentence(dataset.y_name, dataset.labels))
    unsettled = objective.has_minimum and objective.rank < objective.parameters
    flat = [name for name, column in zip(dataset.x_names, dataset.x.T, strict=True) if unsettled and not np.ptp(column)]
    if unsettled and objective.rows == 1:
        notes.append(_("There is one point, and every line through it fits exactly: the start decides which is found."))
    elif flat:
        message = _("Every {name} is the same, so the data cannot tell its weight: many fits are equally good.")
        notes.append(message.format(name=flat[0]))
    elif unsettled and ((degree > 1 and len(dataset.x_names) == 1) or objective.rows < objective.parameters):
        notes.append(_("There are more parameters than distinct points, so many fits are equally good."))
    elif unsettled:
        notes.append(
            _("Some features repeat others, so only their combined weight is settled: many fits are equally good.")
        )
    fits_numbers = objective.rows > 1 and not objective.classifies
    if fits_numbers and not objective.y_variance:
        message = _("Every {name} is the same, so there is nothing to explain and R² is undefined.")
        notes.append(message.format(name=dataset.y_name))
    elif fits_numbers and objective.best_loss <= 1e-24 * objective.spread + objective.rounding:
        notes.append(_("The fit can be perfect: the best possible loss is zero."))
    sizes = [max(-low, high) for low, high in dataset.extent]
    if any(size and not 1e-8 < size < 1e8 for size in sizes[:-1]):
        notes.append(_("The values of x are far from 1 in size, and so is the loss's curvature along their weights."))
    elif sizes[-1] and not 1e-8 < sizes[-1] < 1e8:
        notes.append(_("The values of y are far from 1 in size, and so is the loss: a fixed tolerance means little."))
    return notes
