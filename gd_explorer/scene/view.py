"""The part of a scene that says what is shown. Changing it changes no run."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from gd_explorer.base import limits
from gd_explorer.scene.fields import (
    Bound,
    Index,
    Name,
    Positive,
    Real,
    Section,
    Steps,
)
from gd_explorer.scene.notation import NOTATIONS, Symbols
from gd_explorer.scene.panels import LAYERS, PANELS

if TYPE_CHECKING:
    PanelName = str
    LayerName = str
else:  # the tables say which names a file may use
    PanelName = Literal[tuple(PANELS)]
    LayerName = Literal[tuple(LAYERS)]

Panels = Annotated[tuple[PanelName, ...], Meta(min_length=1, max_length=limits.PANELS)]
AnnotationKind = Literal["text", "arrow", "highlight", "vertical", "horizontal", "prediction"]
Units = Annotated[str, Meta(max_length=1000)]  # as `units.units_of` gives them; empty: those of its own scene

TWO_ENDED: tuple[AnnotationKind, ...] = ("arrow", "highlight")


class Zoom(Section, frozen=True):
    """The ranges that the user gave one panel."""

    panel: PanelName
    x: tuple[Bound, Bound]
    y: tuple[Bound, Bound]
    yields: bool = False  # the view may pull back from it, as it was only kept from a drag


class Annotation(Section, frozen=True):
    """The user's own mark on a panel. Its spots are values of the axes, or shares of a panel that has none."""

    panel: PanelName
    at: tuple[Bound, Bound]
    text: Name = ""
    kind: AnnotationKind = "text"
    other_end: tuple[Bound, Bound] | None = None  # an arrow's tail, or a highlight's opposite corner
    from_step: Steps = 0
    made_for: Units = ""


class Titles(Section, frozen=True):
    """The user's own words on a panel. None keeps the figure's, and "" hides them."""

    panel: PanelName
    heading: Name | None = None
    x: Name | None = None
    y: Name | None = None
    made_for: Units = ""


class View(Section, frozen=True):
    """What is shown, and how."""

    panels: Panels = ("fit", "contour", "loss", "step")
    layers: tuple[LayerName, ...] = (
        "data",
        "line",
        "earlier",
        "contours",
        "optimum",
        "path",
        "ahead",
        "arrow",
        "limit",
    )
    step: Steps | None = None
    run: Annotated[int, Meta(ge=0, le=limits.RUNS - 1)] = 0  # the chosen one
    zooms: tuple[Zoom, ...] = ()
    equal_axes: bool | None = None  # None: equal unless that would hide a canyon's floor
    parameters: tuple[Index, Index] = (0, 1)  # on the contour's axes
    others: Literal["best", "current"] = "best"  # where the contour puts the remaining parameters
    log_loss: bool = False
    above_best: bool = False
    log_steps: bool | None = None  # None: logarithmic in a canyon, or when the runs' paces lie far apart
    clock: Literal["steps", "epochs"] = "steps"
    notation: Literal["w", "ng", "theta"] = "w"
    matrix_form: bool = False  # of the worked step
    taylor_radius: Positive | None = None
    taylor_angle: Real | None = None  # degrees; None: straight downhill
    turn: Real = -60.0  # of 3D views, in degrees
    tilt: Annotated[float, Meta(ge=0, le=90)] = 30.0
    data_sets: Annotated[int, Meta(ge=1, le=5000)] = 100  # drawn for bias and variance
    redraw_x: bool = False
    annotations: Annotated[tuple[Annotation, ...], Meta(max_length=limits.ANNOTATIONS)] = ()
    titles: Annotated[tuple[Titles, ...], Meta(max_length=limits.ANNOTATIONS)] = ()

    @property
    def symbols(self) -> Symbols:
        return NOTATIONS[self.notation]
