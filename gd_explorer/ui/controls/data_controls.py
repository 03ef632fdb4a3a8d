"""The controls for the data and the model, each as a row in a table."""

from functools import partial

from gd_explorer.analysis.model_changes import following, with_degree, with_loss, with_penalty
from gd_explorer.analysis.new_formula import with_formula
from gd_explorer.base import limits
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.landscapes import LANDSCAPES, LossFormula
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.scene.edits import read
from gd_explorer.scene.schema import Classes, File, Generated, Landscape, Points
from gd_explorer.scene.terms import term_count
from gd_explorer.scene.validation import feature_count
from gd_explorer.ui.controls import data_changes
from gd_explorer.ui.controls.control import (
    Control,
    Test,
    between,
    choice,
    has_rows,
    numbers_field,
    setting_control,
    whole_field,
)
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_number, parse_numbers
from gd_explorer.ui.widgets.formula_field import FormulaField
from gd_explorer.ui.widgets.sliders import CountSlider, LogSlider, Slider


def data_is(*kinds: type) -> Test:
    return lambda solution: isinstance(solution.scene.data, kinds)


def _features(solution: Solution) -> int:
    return feature_count(solution.scene.data)


def _truth_is(*truths: str) -> Test:
    return lambda solution: isinstance(solution.scene.data, Generated) and solution.scene.data.truth in truths


def _several_generated(solution: Solution) -> bool:
    return isinstance(solution.scene.data, Generated) and _features(solution) > 1


def _columns(solution: Solution) -> dict[str, str]:
    assert solution.regression
    return {name: name for name in solution.regression.dataset.offered}


def _chosen_columns(solution: Solution) -> tuple[tuple[str, ...], str]:
    """The columns by name, even if the scene numbers them or leaves them to be suggested."""
    assert solution.regression
    return solution.regression.dataset.columns


def _highest_degree(solution: Solution) -> int:
    """The highest that does not need too many weights."""
    features = _features(solution)
    return next(degree for degree in range(limits.DEGREE, -1, -1) if term_count(features, degree) <= limits.WEIGHTS)


def _landscape(solution: Solution) -> LossFormula:
    assert solution.objective.formula
    return solution.objective.formula


def _landscapes(solution: Solution) -> dict[str | None, str]:
    titles: dict[str | None, str] = {name: _(formula.title) for name, formula in LANDSCAPES.items()}
    return {**titles, None: _("Your own")} if _landscape(solution).is_typed else titles


_generated = data_is(Generated)
_drawn = data_is(Generated, Classes)

_TRUTHS = {
    "line": N_("Line"),
    "sine": "sin πx",
    "polynomial": N_("Polynomial"),
    "clouds": N_("Classes: two clouds"),
    "rings": N_("Classes: two rings"),
}

DATA = (
    Control(
        "data.name",
        N_("Landscape"),
        N_("The formula of the loss"),
        field=lambda: Choice(_landscapes),
        applies=data_is(Landscape),
        get=lambda solution: None if _landscape(solution).is_typed else read(solution.scene, "data.name"),
        put=data_changes.on_landscape,
    ),
    Control(
        "data.formula",
        N_("Formula"),
        N_("Type a loss in x, or in x and y, such as x^2 + 10y^2 + sin 3x"),
        field=FormulaField,
        applies=data_is(Landscape),
        get=lambda solution: _landscape(solution).text,
        put=lambda solution, text: with_formula(solution.scene, text),
    ),
    Control(
        "data.x",
        "x",
        N_("The column to predict from"),
        field=lambda: Choice(_columns),
        applies=lambda solution: data_is(File)(solution) and _features(solution) == 1,
        get=lambda solution: _chosen_columns(solution)[0][0],
        put=lambda solution, name: following("data.x", solution, (name,)),
    ),
    Control(
        "data.y",
        "y",
        N_("The column to predict"),
        field=lambda: Choice(_columns),
        applies=data_is(File),
        get=lambda solution: _chosen_columns(solution)[1],
    ),
    Control(
        "data.w",
        N_("True slope"),
        N_("The true slope; several numbers make several features"),
        field=numbers_field,
        applies=lambda solution: _truth_is("line")(solution) and _features(solution) == 1,
        slider=between(-10, 10),
        put=data_changes.with_weights,
    ),
    Control(
        "data.weights",
        N_("True weights"),
        N_("One for each feature, or for each power of x"),
        field=numbers_field,
        applies=lambda solution: _truth_is("polynomial")(solution) or _several_generated(solution),
        get=lambda solution: read(solution.scene, "data.w"),
        put=data_changes.with_weights,
    ),
    Control(
        "data.b",
        N_("Intercept"),
        N_("The true intercept"),
        applies=_truth_is("line", "polynomial"),
        slider=between(-10, 10),
        more=True,
    ),
    Control(
        "data.noise",
        N_("Noise"),
        N_("The standard deviation of the noise in y"),
        applies=_generated,
        slider=between(0, 4),
    ),
    Control(
        "data.overlap",
        N_("Overlap"),
        N_("How far the classes run into each other. At 0 a boundary can separate them"),
        applies=data_is(Classes),
        slider=between(0, 1),
    ),
    Control(
        "data.n",
        N_("Points {s.rows}"),
        N_("How many training points there are"),
        field=whole_field,
        applies=_drawn,
        slider=lambda: CountSlider(lambda solution: (2, 5000)),
    ),
    Control(
        "data.x_range",
        N_("x range"),
        N_("The lowest and the highest x"),
        field=numbers_field,
        applies=_generated,
        more=True,
    ),
    Control(
        "data.seed",
        N_("Seed"),
        N_("The same seed always draws the same points"),
        field=whole_field,
        applies=lambda solution: _drawn(solution) or getattr(solution.scene.data, "test_fraction", 0),
        more=True,
    ),
    Control(
        "data.scales",
        N_("Scales"),
        N_("What each feature is multiplied by"),
        field=partial(TextField, parse_numbers, N_("all 1"), ()),
        applies=_several_generated,
    ),
    Control(
        "data.correlation",
        N_("Correlation"),
        N_("Between any two features, from 0 to 1"),
        applies=_several_generated,
        slider=between(0, 1),
    ),
    Control(
        "data.truth",
        N_("Truth"),
        N_("The function that the points scatter around"),
        field=choice(_TRUTHS),
        applies=_drawn,
        more=True,
        get=data_changes.truth_of,
        put=data_changes.with_truth,
    ),
    Control(
        "data.features",
        N_("Features"),
        N_("How many columns x has"),
        field=whole_field,
        applies=lambda solution: _truth_is("line")(solution) or data_is(Classes)(solution),
        more=True,
        get=_features,
        put=data_changes.with_features,
    ),
    Control(
        "data.spacing",
        N_("Spacing"),
        N_("How the x are placed"),
        field=choice({"random": N_("Random"), "even": N_("Even")}),
        applies=lambda solution: _generated(solution) and _features(solution) == 1,
        more=True,
    ),
    Control(
        "data.n_test",
        N_("Test points"),
        N_("Fresh points that the fit never sees"),
        field=whole_field,
        applies=_drawn,
        more=True,
    ),
    Control(
        "data.test_fraction",
        N_("Test share"),
        N_("The share of rows held back for testing, from 0 to below 1"),
        applies=lambda solution: data_is(Points, File)(solution) and not getattr(solution.scene.data, "test_y", ()),
        slider=between(0, 0.5),
        more=True,
    ),
)

MODEL = (
    Control(
        "model.loss",
        N_("Loss"),
        N_("What a residual costs"),
        field=choice({name: loss.title for name, loss in LOSSES.items()}),
        applies=has_rows,
        put=with_loss,
    ),
    *(setting_control("model", setting) for setting in LOSS_SETTINGS.values()),
    Control(
        "model.degree",
        N_("Degree"),
        N_("The highest power of x, or the most features in one product"),
        field=whole_field,
        applies=lambda solution: has_rows(solution) and _highest_degree(solution) > 1,
        slider=lambda: Slider(0, limits.DEGREE),
        put=with_degree,
    ),
    Control(
        "model.l2",
        N_("L2 penalty λ"),
        N_("Adds λ times the sum of the squared weights to the loss"),
        applies=has_rows,
        slider=lambda: LogSlider(lambda solution: (1e-7, 1e3), zero=True),
        more=True,
        put=with_penalty,
    ),
    Control(
        "model.l1",
        N_("L1 penalty λ"),
        N_("Adds λ times the sum of the weights' sizes to the loss, which sets some to exactly zero"),
        applies=has_rows,
        slider=lambda: LogSlider(lambda solution: (1e-5, 1e3), zero=True),
        more=True,
        put=partial(with_penalty, key="l1"),
    ),
    Control(
        "model.penalize",
        N_("Penalize"),
        N_("Standardized weights make the penalty blind to the features' units"),
        field=choice({"weights": N_("Weights"), "standardized-weights": N_("Standardized weights")}),
        applies=lambda solution: solution.scene.model.penalties,
        more=True,
    ),
    Control(
        "model.fixed_b",
        N_("Hold {s.intercept} at"),
        N_("Fit only the weights; 0 fits through the origin"),
        field=partial(TextField, parse_number, N_("free")),
        applies=lambda solution: has_rows(solution) and solution.scene.model.degree,
        more=True,
        put=partial(following, "model.fixed_b"),
    ),
)
