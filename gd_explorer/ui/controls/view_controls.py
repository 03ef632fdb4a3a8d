"""The controls for what the panels show. Each is in the menus of the panels that it affects."""

from dataclasses import replace
from functools import partial

from gd_explorer.base.i18n import N_
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.main.fits.fit_parts import can_threshold, shows_classes
from gd_explorer.figures.turning import TurningFigure
from gd_explorer.scene.edits import Changes, read, with_layer
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.schema import Generated
from gd_explorer.scene.validation import feature_count
from gd_explorer.ui.controls.control import Control, Test, between, choice, has_rows, whole_field
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_number
from gd_explorer.ui.widgets.sliders import Slider


def _beside(panels: set[str], when: Test) -> Test:
    def applies(solution: Solution) -> object:
        chosen = panels.intersection(solution.scene.view.panels)
        return any(figure_for(name, solution) for name in chosen) and when(solution)

    return applies


def _always(solution: Solution) -> bool:
    return True


def _offered(key: str, when: Test = _always) -> Test:
    """The test for a control that appears beside the panels whose records list its key."""
    return _beside({name for name, record in PANELS.items() if key in record.controls}, when)


def _drawn(layer: str, when: Test = _always) -> Test:
    """The test for a switch that appears beside the panels that draw its layer."""
    return _beside({name for name, record in PANELS.items() if layer in record.layers}, when)


def _layer(name: str, tip: str, applies: Test | None = None, more: bool = True) -> Control:
    return Control(
        f"layer.{name}",
        LAYERS[name],
        tip,
        field=None,
        applies=applies or _drawn(name),
        more=more,
        get=lambda solution: name in solution.scene.view.layers,
        put=lambda solution, shown: {"view.layers": with_layer(solution.scene, name, shown).view.layers},
    )


def _switch(key: str, label: str, tip: str, when: Test = _always) -> Control:
    return Control(key, label, tip, field=None, applies=_offered(key, when))


def _either(key: str, label: str, tip: str, off: str, on: str) -> Control:
    """A switch for a key that has two values."""
    return Control(
        key,
        label,
        tip,
        field=None,
        get=lambda solution: read(solution.scene, key) == on,
        put=lambda solution, checked: {key: on if checked else off},
    )


def _number(key: str, label: str, tip: str, when_empty: str) -> Control:
    return Control(key, label, tip, partial(TextField, parse_number, when_empty), _offered(key))


def _axis(position: int, label: str) -> Control:
    def put(solution: Solution, chosen: int) -> Changes:
        pair = solution.pair
        if pair[1 - position] == chosen:
            pair.reverse()
        pair[position] = chosen
        return {"view.parameters": tuple(pair)}

    def symbols(solution: Solution) -> dict[int, str]:
        return dict(enumerate(solution.objective.symbols(solution.scene.view.notation)))

    return Control(
        f"view.parameters.{position}",
        label,
        N_("The parameter on this axis of the contour"),
        field=lambda: Choice(symbols),
        applies=_offered("view.parameters", _has_other_parameters),
        get=lambda solution: solution.pair[position],
        put=put,
    )


def _has_one_feature(solution: Solution) -> bool:
    return feature_count(solution.scene.data) == 1


def _has_residuals(solution: Solution) -> bool:
    return solution.classifier is None or _has_one_feature(solution)


def _has_lines(solution: Solution) -> bool:
    """Whether a fit is drawn as a line: a curve over one feature, or a boundary between two."""
    return feature_count(solution.scene.data) <= (2 if solution.classifier else 1)


def _has_true_curve(solution: Solution) -> bool:
    return isinstance(solution.scene.data, Generated) and _has_one_feature(solution)


def _has_squares(solution: Solution) -> bool:
    return solution.objective.is_squared_error and _has_one_feature(solution) and not shows_classes(solution)


def _is_landscape(solution: Solution) -> bool:
    return solution.objective.formula is not None


def _has_plane(solution: Solution) -> bool:
    return solution.objective.parameters >= 2


def _has_other_parameters(solution: Solution) -> bool:
    return solution.objective.parameters > 2


def _has_ellipses(solution: Solution) -> bool:
    if not solution.objective.has_minimum:
        return False
    return _has_plane(solution) and (solution.regression is not None or solution.run.surface.bowl is not None)


def _has_bowl_axes(solution: Solution) -> bool:
    return _has_ellipses(solution) and not solution.objective.rests_on_corner


def _has_penalized_ellipses(solution: Solution) -> bool:
    return _has_ellipses(solution) and bool(solution.scene.model.penalties)


def _counts_epochs(solution: Solution) -> bool:
    return any(run.has_batches for run in solution.runs) or solution.scene.view.clock == "epochs"


def _can_turn(solution: Solution) -> bool:
    kinds = (figure_for(name, solution) for name in solution.scene.view.panels)
    return any(kind and issubclass(kind, TurningFigure) for kind in kinds)


_DESCRIBED = (
    _layer("residuals", N_("Each point's distance from the fit"), _drawn("residuals", _has_residuals), more=False),
    _layer("mistakes", N_("Ring the points that are on the wrong side"), _drawn("mistakes", shows_classes), more=False),
    _layer("threshold", N_("Read the line as a classifier"), _drawn("threshold", can_threshold), more=False),
    _layer("best-fit", N_("The exact answer that descent is heading for"), more=False),
    _layer("truth", N_("The function that the points were drawn from"), _drawn("truth", _has_true_curve), more=False),
    replace(
        _switch(
            "view.equal_axes",
            N_("Equal axes"),
            N_("Only with equal axes do steps look perpendicular to the contours"),
            when=_has_plane,
        ),
        get=lambda solution: solution.equal_axes(solution.scene.run.scaling),
    ),
    _switch("view.log_loss", N_("Log loss"), N_("A logarithmic axis for the loss")),
    replace(
        _switch("view.log_steps", N_("Log steps"), N_("A logarithmic axis for the steps")),
        get=lambda solution: solution.log_steps,
    ),
    _layer(
        "basins", N_("Color each start by the minimum that it leads to"), _drawn("basins", _is_landscape), more=False
    ),
    _layer(
        "penalty",
        N_("The penalty's circle or diamond against the data's ellipses"),
        _drawn("penalty", _has_penalized_ellipses),
        more=False,
    ),
    replace(
        _either(
            "view.clock",
            N_("By epochs"),
            N_("Race by passes over the data rather than by steps"),
            off="steps",
            on="epochs",
        ),
        applies=_counts_epochs,
    ),
    _axis(0, N_("Across")),
    _axis(1, N_("Up")),
    Control(
        "view.others",
        N_("The others"),
        N_("What the contour does with the remaining parameters"),
        field=choice({"best": N_("Folded into the map"), "current": N_("Where the run is")}),
        applies=_offered("view.others", _has_other_parameters),
    ),
    _number("view.taylor_radius", N_("Radius"), N_("The radius of the Taylor circle"), when_empty=N_("automatic")),
    replace(
        _number("view.taylor_angle", N_("Angle"), N_("The direction to try, in degrees"), when_empty=N_("downhill")),
        slider=between(-180, 180),
    ),
    Control(
        "view.data_sets",
        N_("Data sets"),
        N_("How many data sets to draw; the Up key draws one more"),
        field=whole_field,
        applies=_offered("view.data_sets"),
        slider=lambda: Slider(1, 500),
    ),
    _switch("view.matrix_form", N_("Matrix form"), N_("Work the step with matrices and numpy"), when=has_rows),
    _switch("view.redraw_x", N_("Redraw x too"), N_("Draw new x for each data set, and not only new noise")),
    _switch("view.above_best", N_("Loss above best"), N_("Subtract the best possible loss")),
    _layer("squares", N_("The loss as an area"), _drawn("squares", _has_squares)),
    _layer("earlier", N_("The last few fits, fading"), _drawn("earlier", _has_lines)),
    _layer("ahead", N_("The rest of the run, drawn faintly"), _always),
    _layer("arrow", N_("An arrow for the step about to be taken"), _drawn("arrow", _has_plane)),
    _layer(
        "bowl-axes",
        N_("The steepest and gentlest directions, and the condition number"),
        _drawn("bowl-axes", _has_bowl_axes),
    ),
    _layer(
        "gradients",
        N_("Arrows that point downhill, longer where it is steeper"),
        _drawn("gradients", _has_plane),
        more=False,
    ),
    _layer("limit", N_("The red mark on the learning rate's slider"), _always),
    _layer("data", N_("The points themselves")),
    _layer("line", N_("The fit that descent has reached")),
    _layer("contours", N_("Lines of equal loss")),
    _layer("optimum", N_("Where the loss is least")),
    _layer("path", N_("The way that each run takes"), _always),
    Control(
        "view.turn",
        N_("Turn"),
        N_("The direction that 3D views are seen from, in degrees"),
        applies=_offered("view.turn", _can_turn),
        slider=between(-180, 180),
    ),
)

_DESCRIBED_KEYS = {control.key for control in _DESCRIBED}
VIEW = (
    *_DESCRIBED,
    *(_layer(name, title, more=False) for name, title in LAYERS.items() if f"layer.{name}" not in _DESCRIBED_KEYS),
)


_NOTATIONS = {name: ", ".join((s.slope, s.intercept, s.loss, s.rate, s.rows)) for name, s in NOTATIONS.items()}


NOTATION = Control(
    "view.notation",
    N_("Notation"),
    N_("The letters that your course uses"),
    field=lambda: Choice(lambda solution: _NOTATIONS),
)


def controls_of(panel: str, solution: Solution) -> list[Control]:
    """The controls in a panel's own menu: those that its record lists, and that apply to it now."""
    record = PANELS[panel]
    keys = {*record.controls, *(f"layer.{name}" for name in record.layers)}
    if "view.parameters" in keys:
        keys |= {"view.parameters.0", "view.parameters.1"}
    if "view.log_steps" in keys:  # it has an axis of steps
        keys.add("view.clock")
    alone = solution.with_view(panels=(panel,))
    return [control for control in VIEW if control.key in keys and control.applies(alone)]
