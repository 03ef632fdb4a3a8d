"""How the exact fit's training and test errors change with the degree and with the penalty."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.base.progress import Progress, part_of, unwatched
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.classifier import with_classes
from gd_explorer.engine.objectives.lasso import lasso_fits, zeroing_l1
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.schema import Model

READINGS = {
    "underfit": N_("underfit"),
    "held-back": N_("underfit, as λ is too large"),
    "about-right": N_("about right"),
    "overfit": N_("overfit"),
}
_ABOUT_RIGHT = 1.1  # times the best test error
_MOST_LOOSENINGS = 8  # of a penalty, each to a tenth
_PENALTIES = 61  # along a sweep
_WORK_AT_ONCE = 20_000_000  # predictions between chances to cancel


@dataclass(frozen=True, eq=False)
class Errors:
    """The mean squared errors of some fits, without the penalty, or else the shares of rows that they misclassify."""

    training: Array
    test: Array | None  # None when there are no test rows
    negligible: float  # differences below this are rounding, or a single row
    are_shares: bool = False
    stand_ins: tuple[int, ...] = ()  # the fits that only stand in for a minimum, as their model has none
    loosened: "Errors | None" = None  # of the best fit that a weaker penalty was found to give

    @property
    def best(self) -> int | None:
        """The first fit with the lowest test error."""
        return None if self.test is None else first_lowest(self.test)

    def reading(self, fit: "Errors") -> str | None:
        """The key in READINGS for one fit, beside these. It is too flexible if it beats the best one in training."""
        if self.test is None or fit.test is None:
            return None
        if fit.test <= _ABOUT_RIGHT * self.test[self.best] + self.negligible:
            return "about-right"
        return "overfit" if fit.training <= self.training[self.best] * (1 + 1e-9) else "underfit"

    def is_held_back(self, fit: "Errors") -> bool:
        """Whether a weaker penalty beats this fit clearly in the test, and in training too."""
        if self.loosened is None or self.loosened.test is None or fit.test is None:
            return False
        is_beaten = fit.test > _ABOUT_RIGHT * self.loosened.test + self.negligible
        return bool(is_beaten and fit.training > self.loosened.training)


def first_lowest(values: Array) -> int:
    """Values that differ only by rounding tie."""
    return int(np.argmax(values <= values.min() * (1 + 1e-9)))


def errors_of(objective: Regression, fits: Array) -> Errors:
    if classifier := with_classes(objective):
        missed = np.asarray(1 - classifier.test_accuracy(fits)) if classifier.has_test else None
        one_row = 1 / max(len(classifier.dataset.test_y), 1)
        return Errors(np.asarray(1 - classifier.accuracy(fits)), missed, 1.5 * one_row, are_shares=True)
    factored = objective.factored
    magnitude = factored.y_variance + factored.y_mean**2 + objective.fixed_b**2
    spread = float(objective.mse(objective.level))
    negligible = 1e-24 * (spread or magnitude) + 1e-27 * magnitude

    def cleaned(errors: Array) -> Array:
        return np.where(errors < negligible, 0.0, np.fmin(errors, np.inf))  # which makes NaN infinite

    test = cleaned(objective.test_mse(fits)) if objective.has_test else None
    return Errors(cleaned(objective.mse(fits)), test, negligible)


def errors_along(objective: Regression, runs: tuple[SolvedRun, ...], progress: Progress) -> list[Errors]:
    """Each run's errors at every step."""
    found = []
    at_once = max(_WORK_AT_ONCE // work_per_fit(objective), 1)
    for index, run in enumerate(runs):
        parts = []
        for first in range(0, run.steps + 1, at_once):
            progress((index + first / (run.steps + 1)) / len(runs))
            parts.append(errors_of(objective, run.fit(slice(first, first + at_once))))
        training = np.concatenate([part.training for part in parts])
        test = np.concatenate([part.test for part in parts if part.test is not None]) if objective.has_test else None
        found.append(dataclasses.replace(parts[0], training=training, test=test))
    return found


def work_per_fit(objective: Regression) -> int:
    """How many predictions one fit's errors cost. Squared errors need none."""
    return objective.dataset.all_rows if objective.classifies else 1


def highest_degree(reach: float, rows: int) -> int:
    """The last degree that the limits allow, for so many rows with x within ±reach."""
    decades = abs(np.log10(reach or 1.0)) + 0.01
    return max(min(limits.DEGREE, int(np.log10(limits.MAGNITUDE) / decades), limits.CELLS // rows), 1)


def polynomials(dataset: Dataset, degree: int, fixed_b: float | None, progress: Progress = unwatched) -> Regression:
    """One reading of the rows, from which every least-squares fit up to this degree follows."""
    return regression_of(dataset, Model(degree=degree, fixed_b=fixed_b), progress)


def fits_by_degree(
    family: Regression, model: Model, degrees: Iterable[int] | Array, progress: Progress = unwatched
) -> Array:
    """(degrees, parameters), under the model's loss and penalty."""
    models = [replace(model, degree=int(degree)) for degree in degrees]
    fits = [family.exact(each, None, part_of(progress, index, len(models)))[0] for index, each in enumerate(models)]
    return np.array(fits)


def errors_of_family(
    family: Regression, model: Model, degrees: Sequence[int], progress: Progress = unwatched
) -> Errors:
    """The errors at each degree. A penalty may hold all of them back, so weaker ones are tried while they help."""
    errors = errors_of(family, fits_by_degree(family, model, degrees, progress))
    if errors.test is None or errors.best is None or not (model.l1 or model.l2):
        return errors
    lowest = errors.test[errors.best]
    model = replace(model, degree=degrees[errors.best] or max(degrees))
    for _attempt in range(_MOST_LOOSENINGS):
        model = replace(model, l1=model.l1 / 10, l2=model.l2 / 10)
        tried = errors_of(family, family.exact(model, None, lambda _share: progress(1.0))[0])
        if tried.test is None or tried.test > _ABOUT_RIGHT * lowest + errors.negligible:
            break
        if tried.test < lowest:
            lowest = tried.test
            errors = dataclasses.replace(errors, loosened=tried)
    return errors


def swept_penalty(model: Model) -> str:
    """The key of the penalty that a sweep over λ varies: "l1" if that is in use, or else "l2"."""
    return "l1" if model.l1 else "l2"


def _l1_penalties(objective: Regression) -> tuple[float, ...]:
    """They lie closer, as the paths have corners."""
    top = zeroing_l1(objective) or 1.0
    varies = objective.basis.std > 0
    bargains = objective.basis.std[varies] / objective.penalized[varies]  # how far a weight moves ŷ for its price
    bottom = top * bargains.min() / bargains.max() * (1e-6 if objective.model.degree > 1 else 1e-2)
    powers = np.log10(np.clip([bottom, 1.2 * top, objective.model.l1], 1e-99, 1e99))
    return tuple(np.logspace(np.floor(powers.min()), np.ceil(powers.max()), 2 * _PENALTIES - 1).tolist())


def penalties_for(objective: Regression) -> tuple[float, ...]:
    """Penalties from a negligible one to one that flattens the fit, stretched to take in the current one."""
    if objective.model.l1:
        return _l1_penalties(objective)
    design = objective.steepest_design
    telling = objective.factored.solver(objective.model.penalize).telling_range(design)
    powers = np.log10(np.clip(telling, 1e-98, 1e98)) + np.array([-2, 2])
    if objective.model.l2:
        powers = np.append(powers, np.log10(objective.model.l2))
    return tuple(np.logspace(max(np.floor(powers.min()), -300), np.ceil(powers.max()), _PENALTIES).tolist())


def errors_by_degree(dataset: Dataset, model: Model, degrees: tuple[int, ...], progress: Progress) -> Errors:
    """The errors of the exact fit at each of these degrees, under any loss."""
    family = regression_of(dataset, replace(model, degree=max(degrees), l1=0.0), part_of(progress, 0, 2))
    errors = errors_of_family(family, model, degrees, part_of(progress, 1, 2))
    if classifier := with_classes(family):
        separable = [classifier.parted(replace(model, degree=degree)).any() for degree in degrees]
        return dataclasses.replace(errors, stand_ins=tuple(np.flatnonzero(separable).tolist()))
    return errors


def fits_at_penalties(
    dataset: Dataset, model: Model, penalties: tuple[float, ...], progress: Progress
) -> tuple[Array, Array]:
    """The exact fit at each of these λ: its coefficients as (penalties, parameters), and its weights."""
    objective = regression_of(dataset, replace(model, l1=0.0), part_of(progress, 0, len(penalties)))
    if model.l1:
        return lasso_fits(objective, [model.with_penalty("l1", each) for each in penalties], progress)
    return objective.exact(model, np.array(penalties), progress)
