"""The optimizers that cannot work on some models."""

from gd_explorer.base.i18n import N_
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Model, Run


def lacks_curvature(model: Model, optimizer: str) -> bool:
    """Whether the optimizer divides by a curvature that the loss does not have."""
    return LOSSES[model.loss].has_corner and "hessian" in OPTIMIZERS[optimizer].asks_objective


def mixes_thresholds(model: Model, run: Run, weights: int) -> bool:
    """Whether the run must shrink each weight by itself, in coordinates that each stand for several."""
    return bool(model.l1) and weights > 1 and run.scaling == "whiten" and OPTIMIZERS[run.optimizer].is_proximal


def mismatch(model: Model, run: Run, weights: int) -> str:
    """Why the run cannot work on the model, untranslated; or nothing if it can."""
    if lacks_curvature(model, run.optimizer):
        return N_("Newton's method divides by the curvature, and the absolute loss (mae) has none.")
    if mixes_thresholds(model, run, weights):
        return N_("The proximal step shrinks each weight by itself, and whitening mixes them. Standardize instead.")
    return ""
