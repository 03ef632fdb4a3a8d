"""The panels that a view can show, and the layers on them. Whatever is known about a panel is in its record here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from gd_explorer.base.i18n import N_

LAYERS = {
    "data": N_("Data points"),
    "line": N_("Current fit"),
    "earlier": N_("Earlier fits"),
    "residuals": N_("Residuals"),
    "squares": N_("Residual squares"),
    "best-fit": N_("Exact fit"),
    "truth": N_("True curve"),
    "mistakes": N_("Misclassified points"),
    "threshold": N_("Threshold at 0.5"),
    "contours": N_("Contours"),
    "gradients": N_("Field of gradients"),
    "optimum": N_("Optimum"),
    "path": N_("Path"),
    "ahead": N_("Path ahead"),
    "arrow": N_("Next step"),
    "bowl-axes": N_("Axes of the bowl"),
    "penalty": N_("Shape of the penalty"),
    "basins": N_("Basins"),
    "limit": N_("Stability limit"),
}

PanelGroup = Literal["main", "descent", "model"]

_FRAMED_ON_LOSS = ("data", "model.loss", "view.log_loss", "view.above_best", "view.log_steps", "view.clock")
_FRAMED_ON_START = ("data", "model.degree", "model.has_intercept", "run.scaling", "run.start", "view.parameters")
_FRAMED_ON_RATES = ("data", "model", "run.scaling", "run.optimizer")

_LOSS_UNITS = ("model.loss", "view.above_best", "view.clock")
_RAW_PLANE_UNITS = ("model.degree", "model.has_intercept", "view.parameters")
_PLANE_UNITS = (*_RAW_PLANE_UNITS, "run.scaling")
_RATE_UNITS = ("model.loss", "run.scaling")
_ALL_UNITS = (*_PLANE_UNITS, *_LOSS_UNITS)

TitlePart = Literal["heading", "x", "y"]
Quantities = dict[TitlePart, tuple[str, ...]]

_CLOCK = ("view.clock",)
_LOSS_OR_EXCESS = ("view.above_best", "view.log_loss")
_COLUMNS: Quantities = {"x": ("data.x",), "y": ("data.y",)}
_FIXED: Quantities = {"x": (), "y": ()}

_PATHS = ("path", "ahead")
_BOWL = ("contours", "gradients", "optimum", "bowl-axes", "penalty")
_PLANE = ("view.equal_axes", "view.parameters", "view.others")
_TEST_ROWS = ("data.n_test", "data.test_fraction")
_PENALTY = ("model.l1", "model.l2")
_DATA_SETS = ("view.data_sets", "view.redraw_x")


@dataclass(frozen=True)
class PanelRecord:
    name: str  # in scene files and on the command line
    title: str  # untranslated
    group: PanelGroup  # where the Views menu lists it
    layers: tuple[str, ...] = ()  # those that it can draw
    controls: tuple[str, ...] = ()  # the keys of the view whose controls appear beside it
    subjects: tuple[str, ...] = ()  # the keys that it is about, whose controls are not folded away
    framing: tuple[str, ...] = _FRAMED_ON_LOSS  # a zoom outlives any edit that leaves these keys alone
    units: tuple[str, ...] = _ALL_UNITS  # with the data's columns, these keys decide what its axes measure
    # Those of them that decide which quantity a title names. Left out, they are all for an axis and none for a heading.
    quantities: Quantities = field(default_factory=dict)
    holds_still: bool = False  # while the start or a point is dragged, so that the motion shows
    edits_points: bool = False  # the data's points can be added, moved and removed on it
    needs_test_rows: bool = False  # without them it has little to say
    tells_outcome: bool = False  # it gives away how the runs end, at any step
    commands: tuple[str, ...] = ("fit-to-view",)  # in its own menu


_RECORDS = (
    PanelRecord(
        "fit",
        N_("Fit"),
        "main",
        layers=(
            "data",
            "line",
            "earlier",
            "residuals",
            "squares",
            "best-fit",
            "truth",
            "mistakes",
            "threshold",
            "ahead",
        ),
        controls=("view.turn",),
        framing=("data",),
        units=(),
        quantities=_COLUMNS,
        holds_still=True,
        edits_points=True,
    ),
    PanelRecord(
        "contour",
        N_("Loss contours"),
        "main",
        layers=(*_BOWL, *_PATHS, "arrow", "basins"),
        controls=_PLANE,
        framing=_FRAMED_ON_START,
        units=_PLANE_UNITS,
        holds_still=True,
    ),
    PanelRecord(
        "loss",
        N_("Loss by step"),
        "main",
        layers=(*_PATHS, "optimum"),
        controls=("view.log_loss", "view.log_steps", "view.above_best"),
        units=_LOSS_UNITS,
        quantities={"heading": _LOSS_OR_EXCESS, "x": _CLOCK, "y": _LOSS_OR_EXCESS},
    ),
    PanelRecord(
        "step", N_("Worked step"), "main", controls=("view.matrix_form",), commands=("copy-step", "copy-latex")
    ),
    PanelRecord("results", N_("Results"), "main", tells_outcome=True),
    PanelRecord(
        "raw-contour",
        N_("Contours in the data's units"),
        "descent",
        layers=(*_BOWL, *_PATHS, "arrow"),
        controls=_PLANE,
        framing=_FRAMED_ON_START,
        units=_RAW_PLANE_UNITS,
        holds_still=True,
    ),
    PanelRecord(
        "race",
        N_("A map for each run"),
        "descent",
        layers=("contours", "gradients", "optimum", *_PATHS),
        framing=_FRAMED_ON_START,
        holds_still=True,
    ),
    PanelRecord("morph", N_("From canyon to bowl"), "descent", controls=("view.parameters",), commands=()),
    PanelRecord("pile", N_("Each parameter's own rate"), "descent", controls=("view.parameters",), commands=()),
    PanelRecord("along-step", N_("Loss along this step"), "descent"),
    PanelRecord("slices", N_("Slices of the loss"), "descent", controls=("view.parameters",)),
    PanelRecord(
        "taylor",
        N_("Taylor circle"),
        "descent",
        layers=(*_BOWL, *_PATHS),
        controls=("view.parameters", "view.taylor_radius", "view.taylor_angle"),
        framing=_FRAMED_ON_START,
        units=_PLANE_UNITS,
    ),
    PanelRecord(
        "rates",
        N_("Effective rates"),
        "descent",
        layers=_PATHS,
        controls=("view.log_steps",),
        units=("view.clock", "run.scaling"),
        quantities={"x": _CLOCK, "y": ("run.scaling",)},
    ),
    PanelRecord("sweep", N_("Rate sweep"), "descent", framing=_FRAMED_ON_RATES, units=_RATE_UNITS, quantities=_FIXED),
    PanelRecord(
        "momentum-map", N_("Momentum map"), "descent", framing=_FRAMED_ON_RATES, units=_RATE_UNITS, quantities=_FIXED
    ),
    PanelRecord(
        "surface",
        N_("Loss surface"),
        "descent",
        layers=(*_PATHS, "contours", "optimum"),
        controls=("view.turn",),
        units=_PLANE_UNITS,
    ),
    PanelRecord(
        "row-loss",
        N_("Loss of one point"),
        "model",
        layers=("line", "best-fit"),
        framing=("data", "model.loss"),
        units=("model.loss",),
    ),
    PanelRecord("weights", N_("Weights"), "model"),
    PanelRecord(
        "errors",
        N_("Errors by step"),
        "model",
        layers=(*_PATHS, "optimum"),
        controls=("view.log_steps",),
        subjects=_TEST_ROWS,
        units=_CLOCK,
        quantities={"x": _CLOCK, "y": ()},
    ),
    PanelRecord(
        "by-degree",
        N_("Errors by degree"),
        "model",
        layers=("optimum",),
        subjects=_TEST_ROWS,
        needs_test_rows=True,
        units=(),
        quantities=_FIXED,
    ),
    PanelRecord(
        "by-lambda",
        N_("Errors by λ"),
        "model",
        layers=("optimum",),
        subjects=(*_PENALTY, *_TEST_ROWS),
        needs_test_rows=True,
        units=(),
        quantities=_FIXED,
    ),
    PanelRecord(
        "weight-paths", N_("Weights by λ"), "model", subjects=_PENALTY, units=("model.penalize",), quantities={"x": ()}
    ),
    PanelRecord("ghosts", N_("Many fits"), "model", controls=_DATA_SETS, units=(), quantities=_COLUMNS),
    PanelRecord("dartboard", N_("Dartboard"), "model", controls=_DATA_SETS, units=()),
    PanelRecord(
        "bias-variance",
        N_("Bias and variance by degree"),
        "model",
        layers=("optimum",),
        controls=_DATA_SETS,
        units=(),
        quantities=_FIXED,
    ),
    PanelRecord(
        "bias-variance-lambda",
        N_("Bias and variance by λ"),
        "model",
        layers=("optimum",),
        controls=_DATA_SETS,
        subjects=("model.l2",),
        units=(),
        quantities=_FIXED,
    ),
)
PANELS = {record.name: record for record in _RECORDS}


def panels_in(group: PanelGroup) -> tuple[str, ...]:
    """The names of a group's panels, in the order of the menu."""
    return tuple(name for name, record in PANELS.items() if record.group == group)


def layers_drawn_by(panels: Iterable[str]) -> set[str]:
    return {layer for name in panels for layer in PANELS[name].layers}


def framing_keys(panel: str) -> tuple[str, ...]:
    """The keys of a scene that a panel is framed on."""
    return PANELS[panel].framing
