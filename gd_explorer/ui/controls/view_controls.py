"""The controls for what the panels show. Each appears only beside a panel that it affects."""

from functools import partial

from gd_explorer.base.i18n import N_
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.edits import Changes, with_layer
from gd_explorer.scene.panels import LAYERS
from gd_explorer.scene.schema import Generated
from gd_explorer.scene.validation import feature_count
from gd_explorer.ui.controls.catalog import Control, Test, choice, data_is, has_rows
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_number, parse_whole
from gd_explorer.ui.widgets.sliders import Slider

_TIMELINES = ("loss", "errors", "rates")
_PLANES = ("contour", "raw-contour")
_RESAMPLED = ("ghosts", "dartboard", "bias-variance", "bias-variance-lambda")


def beside(*panels: str, when: Test = lambda solution: True) -> Test:
    return lambda s: any(panel in panels and figure_for(panel, s) for panel in s.scene.view.panels) and when(s)


def _layer(name: str, tip: str, applies: Test, more: bool = True) -> Control:
    return Control(
        f"layer.{name}", LAYERS[name], tip, None, applies, half=True, more=more,
        get=lambda s: name in s.scene.view.layers,
        put=lambda s, shown: {"view.layers": with_layer(s.scene, name, shown).view.layers},
    )  # fmt: skip


def _one_feature(solution: Solution) -> bool:
    return feature_count(solution.scene.data) == 1


def _plane(solution: Solution) -> bool:
    return solution.objective.parameters >= 2


def _axis(position: int, label: str) -> Control:
    def put(solution: Solution, chosen: int) -> Changes:
        pair = solution.pair
        if pair[1 - position] == chosen:
            pair.reverse()
        pair[position] = chosen
        return {"view.parameters": tuple(pair)}

    return Control(
        f"view.parameters.{position}", label, N_("The parameter on this axis of the contour"),
        lambda: Choice(lambda s: dict(enumerate(s.objective.symbols(s.scene.view.notation)))),
        beside(*_PLANES, "surface", "slices", "taylor", when=lambda s: s.objective.parameters > 2), half=True,
        get=lambda s: s.pair[position], put=put,
    )  # fmt: skip


VIEW = (
    _layer("residuals", N_("Each point's distance from the fit"), beside("fit"), more=False),
    _layer("best-fit", N_("The least-squares answer that descent is heading for"), beside("fit"), more=False),
    _layer("truth", N_("The function that the points were drawn from"),
           beside("fit", when=lambda s: data_is(Generated)(s) and _one_feature(s)), more=False),
    Control("view.equal_axes", N_("Equal axes"), N_("Only with equal axes do steps look perpendicular to the contours"),
            None, beside(*_PLANES, when=_plane), half=True, get=lambda s: s.equal_axes(s.scene.run.scaling)),
    Control("view.log_loss", N_("Log loss"), N_("A logarithmic axis for the loss"), None, beside("loss"), half=True),
    Control("view.log_steps", N_("Log steps"), N_("A logarithmic axis for the steps"), None, beside(*_TIMELINES),
            half=True, get=lambda s: s.log_steps),
    _layer("basins", N_("Color each start by the minimum that it leads to"),
           beside("contour", when=lambda s: not has_rows(s)), more=False),
    _layer("penalty", N_("The penalty's circles against the data's ellipses"),
           beside(*_PLANES, when=lambda s: s.scene.model.l2 and _plane(s)), more=False),
    Control("view.clock", N_("By epochs"), N_("Race by passes over the data rather than by steps"), None,
            lambda s: any(run.batches for run in s.runs) or s.scene.view.clock == "epochs", half=True,
            get=lambda s: s.scene.view.clock == "epochs",
            put=lambda s, on: {"view.clock": "epochs" if on else "steps"}),
    _axis(0, N_("Across")),
    _axis(1, N_("Up")),
    Control("view.others", N_("The others"), N_("What the contour does with the remaining parameters"),
            choice({"best": N_("At their best"), "current": N_("Where the run is")}),
            beside(*_PLANES, when=lambda s: s.objective.parameters > 2)),
    Control("view.taylor_radius", N_("Radius"), N_("The radius of the Taylor circle"),
            partial(TextField, parse_number, N_("automatic")), beside("taylor"), half=True),
    Control("view.taylor_angle", N_("Angle"), N_("The direction to try, in degrees"),
            partial(TextField, parse_number, N_("downhill")), beside("taylor"), half=True),
    Control("view.data_sets", N_("Data sets"), N_("How many data sets to draw; the Up key draws one more"),
            partial(TextField, parse_whole), beside(*_RESAMPLED), lambda: Slider(1, 500)),
    Control("view.redraw_x", N_("Redraw x too"), N_("Draw new x for each data set, and not only new noise"), None,
            beside(*_RESAMPLED), half=True),
    Control("view.above_best", N_("Loss above best"), N_("Subtract the best possible loss"), None, beside("loss"),
            half=True, more=True),
    _layer("squares", N_("The loss as an area"), beside("fit", when=_one_feature)),
    _layer("earlier", N_("The last few fits, fading"), beside("fit", when=_one_feature)),
    _layer("ahead", N_("The rest of the run, drawn faintly"), lambda s: True),
    _layer("arrow", N_("An arrow for the step about to be taken"), beside(*_PLANES, when=_plane)),
    _layer("bowl-axes", N_("The steepest and gentlest directions, and the condition number"),
           beside(*_PLANES, when=lambda s: has_rows(s) and _plane(s))),
    _layer("limit", N_("The red mark on the learning rate's slider"), lambda s: True),
    _layer("data", N_("The points themselves"), beside("fit")),
    _layer("line", N_("The fit that descent has reached"), beside("fit")),
    _layer("contours", N_("Lines of equal loss"), beside(*_PLANES)),
    _layer("optimum", N_("Where the loss is least"),
           beside(*_PLANES, "loss", "errors", "by-degree", "by-lambda", *_RESAMPLED[2:])),
    _layer("path", N_("The way that each run takes"), lambda s: True),
    Control("view.notation", N_("θ and J"), N_("Write θ₁, θ₀ and J in place of w, b and L"), None, half=True, more=True,
            get=lambda s: s.scene.view.notation == "theta",
            put=lambda s, on: {"view.notation": "theta" if on else "w"}),
    Control("view.turn", N_("Turn"), N_("The direction that 3D views are seen from, in degrees"),
            applies=beside("surface", "fit", when=lambda s: "surface" in s.scene.view.panels or not _one_feature(s)),
            half=True, more=True),
)  # fmt: skip
