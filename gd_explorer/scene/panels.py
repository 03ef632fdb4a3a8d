"""The panels that a view can show, and the layers on them."""

from gd_explorer.base.i18n import N_

# Grouped as the Views menu lists them.
MAIN_PANELS = ("fit", "contour", "loss", "step", "results")
DESCENT_PANELS = ("raw-contour", "slices", "taylor", "rates", "sweep", "momentum-map", "surface")
MODEL_PANELS = (
    "weights",
    "errors",
    "by-degree",
    "by-lambda",
    "weight-paths",
    "ghosts",
    "dartboard",
    "bias-variance",
    "bias-variance-lambda",
)
PANELS = MAIN_PANELS + DESCENT_PANELS + MODEL_PANELS
LAYERS = {
    "data": N_("Data points"),
    "line": N_("Current fit"),
    "earlier": N_("Earlier fits"),
    "residuals": N_("Residuals"),
    "squares": N_("Residual squares"),
    "best-fit": N_("Exact fit"),
    "truth": N_("True curve"),
    "contours": N_("Contours"),
    "optimum": N_("Optimum"),
    "path": N_("Path"),
    "ahead": N_("Path ahead"),
    "arrow": N_("Next step"),
    "bowl-axes": N_("Axes of the bowl"),
    "penalty": N_("Penalty circles"),
    "basins": N_("Basins"),
    "limit": N_("Stability limit"),
}


def framing_keys(panel: str) -> tuple[str, ...]:
    """The keys of a scene that a panel is framed on. A zoom outlives any edit that leaves these alone."""
    if panel == "fit":
        return ("data",)
    if panel in ("contour", "raw-contour", "taylor"):
        return "data", "model.degree", "model.has_intercept", "run.scaling", "run.start", "view.parameters"
    if panel in ("sweep", "momentum-map"):
        return "data", "model", "run.scaling", "run.optimizer"
    return "data", "model.loss", "view.log_loss", "view.above_best", "view.log_steps", "view.clock"
