"""Every control of the side bar, as a row in a table: what it edits, how, and when it applies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from gd_explorer.analysis.model_changes import following, with_degree, with_penalty
from gd_explorer.base import limits
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.rules.settings import Setting
from gd_explorer.scene.edits import Changes, read
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.schema import SCALINGS, File, Generated, Landscape, Points
from gd_explorer.scene.validation import feature_count
from gd_explorer.ui.controls import data_changes
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_number, parse_numbers, parse_whole
from gd_explorer.ui.widgets.sliders import LogSlider, Slider

Test = Callable[[Solution], object]


@dataclass(frozen=True)
class Control:
    key: str  # the scene's key; with `get` and `put`, just a name. Lessons ask for controls by it
    label: str
    tip: str
    field: Callable[[], Any] | None = TextField  # None: a switch
    applies: Test = lambda solution: True
    slider: Callable[[], Slider] | None = None
    half: bool = False  # shares its row
    more: bool = False  # folded away until asked for, or until it is changed from its default
    get: Callable[[Solution], Any] | None = None
    put: Callable[[Solution, Any], Changes] | None = None

    def value(self, solution: Solution) -> Any:
        return self.get(solution) if self.get else read(solution.scene, self.key)

    def changes(self, solution: Solution, value: Any) -> Changes:
        return self.put(solution, value) if self.put else {self.key: value}


def choice(texts: Mapping[Any, str]) -> Callable[[], Choice]:
    return lambda: Choice(lambda solution: {value: _(text) for value, text in texts.items()})


_whole = partial(TextField, parse_whole)
_numbers = partial(TextField, parse_numbers)


def data_is(*kinds: type) -> Test:
    return lambda solution: isinstance(solution.scene.data, kinds)


def has_rows(solution: Solution) -> bool:
    return solution.regression is not None


def _features(solution: Solution) -> int:
    return feature_count(solution.scene.data)


def _truth_is(*truths: str) -> Test:
    return lambda solution: isinstance(solution.scene.data, Generated) and solution.scene.data.truth in truths


def _several_generated(solution: Solution) -> bool:
    return isinstance(solution.scene.data, Generated) and _features(solution) > 1


def _has_one_feature(solution: Solution) -> bool:
    return has_rows(solution) and _features(solution) == 1


def _has_intercept(solution: Solution) -> bool:
    return solution.objective.has_intercept


def _columns(solution: Solution) -> dict[str, str]:
    assert solution.regression
    return {name: name for name in solution.regression.dataset.offered}


def _chosen_columns(solution: Solution) -> tuple[tuple[str, ...], str]:
    """By name, even if the scene numbers them or leaves them to be suggested."""
    assert solution.regression
    return solution.regression.dataset.columns


def _setting(section: str, setting: Setting) -> Control:
    """The control for a key that only some losses, optimizers or schedules have. `section` is "model" or "run"."""

    def in_use(solution: Solution) -> dict[str, float]:
        return dict(read(solution.scene, section).settings)

    return Control(
        key=f"{section}.{setting.key}",
        label=setting.label or setting.symbol.text,
        tip=setting.tip or N_("A setting of this optimizer, as PyTorch defines it"),
        field=_whole if isinstance(setting.default, int) else TextField,
        applies=lambda solution: setting.key in in_use(solution),
        more=setting.folded,
        get=lambda solution: in_use(solution)[setting.key],
    )


_generated = data_is(Generated)

DATA = (
    Control(
        "data.name",
        N_("Landscape"),
        N_("The formula of the loss"),
        field=choice({name: terrain.title for name, terrain in LANDSCAPES.items()}),
        applies=data_is(Landscape),
        put=data_changes.on_landscape,
    ),
    Control(
        "data.x",
        "x",
        N_("The column to predict from"),
        field=lambda: Choice(_columns),
        applies=lambda solution: data_is(File)(solution) and _features(solution) == 1,
        get=lambda solution: _chosen_columns(solution)[0][0],
        put=lambda solution, name: {"data.x": (name,)},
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
        field=_numbers,
        applies=lambda solution: _truth_is("line")(solution) and _features(solution) == 1,
        half=True,
        put=data_changes.with_weights,
    ),
    Control(
        "data.weights",
        N_("True weights"),
        N_("One for each feature, or for each power of x"),
        field=_numbers,
        applies=lambda solution: _truth_is("polynomial")(solution) or _several_generated(solution),
        get=lambda solution: read(solution.scene, "data.w"),
        put=data_changes.with_weights,
    ),
    Control("data.b", N_("Intercept"), N_("The true intercept"), applies=_truth_is("line", "polynomial"), half=True),
    Control("data.noise", N_("Noise"), N_("The standard deviation of the noise in y"), applies=_generated, half=True),
    Control(
        "data.n", N_("Points"), N_("How many training points there are"), field=_whole, applies=_generated, half=True
    ),
    Control(
        "data.x_range", N_("x range"), N_("The lowest and the highest x"), field=_numbers, applies=_generated, half=True
    ),
    Control(
        "data.seed",
        N_("Seed"),
        N_("The same seed always draws the same points"),
        field=_whole,
        applies=lambda solution: _generated(solution) or getattr(solution.scene.data, "test_fraction", 0),
        half=True,
    ),
    Control(
        "data.scales",
        N_("Scales"),
        N_("What each feature is multiplied by"),
        field=partial(TextField, parse_numbers, N_("all 1"), ()),
        applies=_several_generated,
    ),
    Control(
        "data.correlation", N_("Correlation"), N_("Between any two features, from 0 to 1"), applies=_several_generated
    ),
    Control(
        "data.truth",
        N_("Truth"),
        N_("The function that the points scatter around"),
        field=choice({"line": N_("Line"), "sine": "sin πx", "polynomial": N_("Polynomial")}),
        applies=_generated,
        more=True,
        put=data_changes.with_truth,
    ),
    Control(
        "data.features",
        N_("Features"),
        N_("How many columns x has"),
        field=_whole,
        applies=_truth_is("line"),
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
        field=_whole,
        applies=_generated,
        more=True,
    ),
    Control(
        "data.test_fraction",
        N_("Test share"),
        N_("The share of rows held back for testing, from 0 to below 1"),
        applies=data_is(Points, File),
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
        put=partial(following, "model.loss"),
    ),
    *(_setting("model", setting) for setting in LOSS_SETTINGS.values()),
    Control(
        "model.degree",
        N_("Degree"),
        N_("The highest power of x"),
        field=_whole,
        applies=_has_one_feature,
        slider=lambda: Slider(0, limits.DEGREE),
        put=with_degree,
    ),
    Control(
        "model.l2",
        N_("Penalty λ"),
        N_("Adds λ times the sum of the squared weights to the loss"),
        applies=has_rows,
        slider=lambda: LogSlider(lambda solution: (1e-7, 1e3), zero=True),
        more=True,
        put=with_penalty,
    ),
    Control(
        "model.penalize",
        N_("Penalize"),
        N_("Standardized weights make the penalty blind to the features' units"),
        field=choice({"weights": N_("Weights"), "standardized-weights": N_("Standardized weights")}),
        applies=lambda solution: solution.scene.model.l2,
        more=True,
    ),
    Control(
        "model.fixed_b",
        N_("Hold b at"),
        N_("Fit only the weights; 0 fits through the origin"),
        field=partial(TextField, parse_number, N_("free")),
        applies=lambda solution: has_rows(solution) and solution.scene.model.degree,
        more=True,
        put=partial(following, "model.fixed_b"),
    ),
)


def _rate_span(solution: Solution) -> tuple[float, float]:
    limit = solution.run.rate_limit or solution.run.settling_limit
    return (limit / 2000, limit * 3) if limit and limit < 1e90 else (1e-4, 100.0)


def _rate_mark(solution: Solution) -> float | None:
    return solution.run.rate_limit if "limit" in solution.scene.view.layers else None


def _start_w(solution: Solution) -> tuple[float, ...]:
    return solution.objective.start_at(solution.objective.point(solution.scene.run.start)).w


RUN = (
    Control(
        "run.name",
        N_("Name"),
        N_("What this run is called in the plots"),
        field=partial(TextField, str, N_("automatic"), ""),
        applies=lambda solution: len(solution.runs) > 1 or solution.scene.run.name,
    ),
    Control(
        "run.optimizer",
        N_("Optimizer"),
        N_("The rule that turns a gradient into a step"),
        field=choice({name: optimizer.title for name, optimizer in OPTIMIZERS.items()}),
        put=partial(following, "run.optimizer"),
    ),
    Control(
        "run.learning_rate",
        N_("Learning rate η"),
        N_("The size of each step. Below the red mark, descent is stable"),
        slider=lambda: LogSlider(_rate_span, _rate_mark),
    ),
    *(_setting("run", setting) for setting in OPTIMIZER_SETTINGS.values()),
    Control(
        "run.scaling", N_("Scaling"), N_("Changes the path, never the answer"), field=choice(SCALINGS), applies=has_rows
    ),
    Control(
        "run.schedule",
        N_("Decay"),
        N_("How the rate changes from step to step"),
        field=choice({name: schedule.title for name, schedule in SCHEDULES.items()}),
        more=True,
    ),
    *(_setting("run", setting) for setting in SCHEDULE_SETTINGS.values()),
    Control(
        "run.warmup",
        N_("Warm-up steps"),
        N_("The rate climbs to its full size over this many steps"),
        field=partial(TextField, parse_whole, N_("none"), 0),
        more=True,
    ),
    Control(
        "run.batch_size",
        N_("Batch size"),
        N_("How many rows each step looks at"),
        field=partial(TextField, parse_whole, N_("all rows"), 0),
        applies=has_rows,
        more=True,
    ),
    Control(
        "run.seed",
        N_("Shuffle seed"),
        N_("Decides the order of the mini-batches"),
        field=_whole,
        applies=lambda solution: solution.run.batches,
        more=True,
    ),
    Control(
        "run.start.w",
        N_("Start w"),
        N_("The weights at step 0, in the data's units"),
        field=_numbers,
        applies=lambda solution: solution.objective.weights,
        more=True,
        get=_start_w,
    ),
    Control("run.start.b", N_("Start b"), N_("The intercept at step 0"), applies=_has_intercept, more=True),
    Control("run.max_steps", N_("Most steps"), N_("The run ends here at the latest"), field=_whole, more=True),
    Control(
        "run.tolerance",
        N_("Tolerance"),
        N_("Stop once a step changes the loss by less than this. Empty: stop at the minimum. 0: never stop early"),
        field=partial(TextField, parse_number, N_("at the minimum")),
        more=True,
    ),
    Control(
        "run.intercept_rate_factor",
        N_("Rate factor for b"),
        N_("The intercept's rate is η times this"),
        applies=_has_intercept,
        more=True,
    ),
)


# Folded controls that shape the picture, and the values at which they do not.
_NEUTRAL = {
    "model.l2": 0.0,
    "model.fixed_b": None,
    "data.truth": "line",
    "data.n_test": 0,
    "data.test_fraction": 0.0,
    "run.schedule": "constant",
    "run.warmup": 0,
    "run.batch_size": 0,
    "run.tolerance": None,
    "run.intercept_rate_factor": 1.0,
}


def is_telling(control: Control, solution: Solution) -> bool:
    """Whether a folded control shapes the picture, or is the subject of a panel, and so should be in sight."""
    if any(control.key in PANELS[name].subjects for name in solution.scene.view.panels):
        return True
    return control.key in _NEUTRAL and control.value(solution) != _NEUTRAL[control.key]
