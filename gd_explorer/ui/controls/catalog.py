"""Every control of the side bar, as a row in a table: what it edits, how, and when it applies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.rules.settings import Setting
from gd_explorer.scene.edits import Changes, read
from gd_explorer.scene.schema import SCALINGS, File, Generated, Landscape, Points, Scene, Start
from gd_explorer.scene.validation import feature_count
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


_whole, _numbers = partial(TextField, parse_whole), partial(TextField, parse_numbers)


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


def _with_weights(solution: Solution, weights: tuple[float, ...], truth: str | None = None) -> Changes:
    """Drop the settings that the new number of features has no use for."""
    data = solution.scene.data
    assert isinstance(data, Generated)
    count = len(weights) if (truth or data.truth) == "line" else 1
    changes: Changes = {"data.w": weights, "data.truth": truth or data.truth}
    if count != feature_count(data):
        changes["data.scales"] = (*data.scales, *[1.0] * count)[:count] if data.scales and count > 1 else ()
        changes |= {"data.spacing": "random"} if count > 1 else {"data.correlation": 0.0}
    return changes


def _with_truth(solution: Solution, truth: str) -> Changes:
    kept = 1 if truth == "line" else limits.DEGREE
    return _with_weights(solution, read(solution.scene, "data.w")[:kept], truth)


def _with_features(solution: Solution, count: int) -> Changes:
    if not 1 <= count <= limits.FEATURES:
        raise InputError(_("There may be 1 to {limit} features.").format(limit=limits.FEATURES))
    return _with_weights(solution, (*read(solution.scene, "data.w"), *[1.0] * count)[:count])


def _columns(solution: Solution) -> dict[str, str]:
    assert solution.regression
    return {name: name for name in solution.regression.dataset.offered}


def _chosen_columns(solution: Solution) -> tuple[tuple[str, ...], str]:
    """By name, even if the scene numbers them or leaves them to be suggested."""
    assert solution.regression
    return solution.regression.dataset.columns


def _with_degree(solution: Solution, degree: int) -> Changes:
    """Raw powers of x make a canyon that no rate gets down, so a line that becomes a polynomial is whitened."""
    scene = solution.scene
    whiten = degree > 1 >= scene.model.degree and len(scene.runs) == 1 and scene.run.max_steps and not scene.model.l2
    return {"model.degree": degree} | ({"run.scaling": "whiten"} if whiten else {})


def _on_landscape(solution: Solution, name: str) -> Changes:
    return {"data.name": name, "every_run.start": Start(), "every_run.learning_rate": LANDSCAPES[name].rate}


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
    Control("data.name", N_("Landscape"), N_("The formula of the loss"),
            choice({name: terrain.title for name, terrain in LANDSCAPES.items()}), data_is(Landscape),
            put=_on_landscape),
    Control("data.x", "x", N_("The column to predict from"), lambda: Choice(_columns),
            lambda s: data_is(File)(s) and _features(s) == 1,
            get=lambda s: _chosen_columns(s)[0][0], put=lambda s, name: {"data.x": (name,)}),
    Control("data.y", "y", N_("The column to predict"), lambda: Choice(_columns), data_is(File),
            get=lambda s: _chosen_columns(s)[1]),
    Control("data.w", N_("True slope"), N_("The true slope; several numbers make several features"), _numbers,
            lambda s: _truth_is("line")(s) and _features(s) == 1, half=True, put=_with_weights),
    Control("data.weights", N_("True weights"), N_("One for each feature, or for each power of x"), _numbers,
            lambda s: _truth_is("polynomial")(s) or _several_generated(s),
            get=lambda s: read(s.scene, "data.w"), put=_with_weights),
    Control("data.b", N_("Intercept"), N_("The true intercept"), applies=_truth_is("line", "polynomial"), half=True),
    Control("data.noise", N_("Noise"), N_("The standard deviation of the noise in y"), applies=_generated, half=True),
    Control("data.n", N_("Points"), N_("How many training points there are"), _whole, _generated, half=True),
    Control("data.x_range", N_("x range"), N_("The lowest and the highest x"), _numbers, _generated, half=True),
    Control("data.seed", N_("Seed"), N_("The same seed always draws the same points"), _whole,
            lambda s: _generated(s) or getattr(s.scene.data, "test_fraction", 0), half=True),
    Control("data.scales", N_("Scales"), N_("What each feature is multiplied by"),
            partial(TextField, parse_numbers, N_("all 1"), ()), _several_generated),
    Control("data.correlation", N_("Correlation"), N_("Between any two features, from 0 to 1"),
            applies=_several_generated),
    Control("data.truth", N_("Truth"), N_("The function that the points scatter around"),
            choice({"line": N_("Line"), "sine": "sin πx", "polynomial": N_("Polynomial")}), _generated, more=True,
            put=_with_truth),
    Control("data.features", N_("Features"), N_("How many columns x has"), _whole, _truth_is("line"), more=True,
            get=_features, put=_with_features),
    Control("data.spacing", N_("Spacing"), N_("How the x are placed"),
            choice({"random": N_("Random"), "even": N_("Even")}),
            lambda s: _generated(s) and _features(s) == 1, more=True),
    Control("data.n_test", N_("Test points"), N_("Fresh points that the fit never sees"), _whole, _generated,
            more=True),
    Control("data.test_fraction", N_("Test share"), N_("The share of rows held back for testing, from 0 to below 1"),
            applies=data_is(Points, File), more=True),
)  # fmt: skip

MODEL = (
    Control("model.loss", N_("Loss"), N_("What a residual costs"),
            choice({name: loss.title for name, loss in LOSSES.items()}), has_rows),
    *(_setting("model", setting) for setting in LOSS_SETTINGS.values()),
    Control("model.degree", N_("Degree"), N_("The highest power of x"), _whole,
            lambda s: has_rows(s) and _features(s) == 1, lambda: Slider(0, limits.DEGREE), put=_with_degree),
    Control("model.l2", N_("Penalty λ"), N_("Adds λ times the sum of the squared weights to the loss"),
            applies=has_rows,
            slider=lambda: LogSlider(lambda s: (1e-7, 1e3), zero=True), more=True),
    Control("model.penalize", N_("Penalize"), N_("Standardized weights make the penalty blind to the features' units"),
            choice({"weights": N_("Weights"), "standardized-weights": N_("Standardized weights")}),
            lambda s: s.scene.model.l2, more=True),
    Control("model.fixed_b", N_("Hold b at"), N_("Fit only the weights; 0 fits through the origin"),
            partial(TextField, parse_number, N_("free")), lambda s: has_rows(s) and s.scene.model.degree, more=True),
)  # fmt: skip


def _rate_span(solution: Solution) -> tuple[float, float]:
    limit = solution.run.rate_limit
    return (limit / 2000, limit * 3) if limit and limit < 1e90 else (1e-4, 100.0)


def _start_w(solution: Solution) -> tuple[float, ...]:
    return solution.objective.start_at(solution.objective.point(solution.scene.run.start)).w


RUN = (
    Control("run.name", N_("Name"), N_("What this run is called in the plots"),
            partial(TextField, str, N_("automatic"), ""),
            lambda s: len(s.runs) > 1 or s.scene.run.name),
    Control("run.optimizer", N_("Optimizer"), N_("The rule that turns a gradient into a step"),
            choice({name: optimizer.title for name, optimizer in OPTIMIZERS.items()})),
    Control("run.learning_rate", N_("Learning rate η"),
            N_("The size of each step. Below the red mark, descent is stable"),
            slider=lambda: LogSlider(_rate_span,
                                     lambda s: s.run.rate_limit if "limit" in s.scene.view.layers else None)),
    *(_setting("run", setting) for setting in OPTIMIZER_SETTINGS.values()),
    Control("run.scaling", N_("Scaling"), N_("Changes the path, never the answer"), choice(SCALINGS), has_rows),
    Control("run.schedule", N_("Decay"), N_("How the rate changes from step to step"),
            choice({name: schedule.title for name, schedule in SCHEDULES.items()}), more=True),
    *(_setting("run", setting) for setting in SCHEDULE_SETTINGS.values()),
    Control("run.warmup", N_("Warm-up steps"), N_("The rate climbs to its full size over this many steps"),
            partial(TextField, parse_whole, N_("none"), 0), more=True),
    Control("run.batch_size", N_("Batch size"), N_("How many rows each step looks at"),
            partial(TextField, parse_whole, N_("all rows"), 0), has_rows, more=True),
    Control("run.seed", N_("Shuffle seed"), N_("Decides the order of the mini-batches"), _whole,
            lambda s: s.run.batches, more=True),
    Control("run.start.w", N_("Start w"), N_("The weights at step 0, in the data's units"), _numbers,
            lambda s: s.objective.weights, more=True, get=_start_w),
    Control("run.start.b", N_("Start b"), N_("The intercept at step 0"), applies=lambda s: s.objective.has_intercept,
            more=True),
    Control("run.max_steps", N_("Most steps"), N_("The run ends here at the latest"), _whole, more=True),
    Control("run.tolerance", N_("Tolerance"),
            N_("Stop once a step changes the loss by less than this. Empty: stop at the minimum. 0: never stop early"),
            partial(TextField, parse_number, N_("at the minimum")), more=True),
    Control("run.intercept_rate_factor", N_("Rate factor for b"), N_("The intercept's rate is η times this"),
            applies=lambda s: s.objective.has_intercept, more=True),
)  # fmt: skip


_TELLING = {
    key: read(Scene(), key)
    for key in (
        "model.l2",
        "model.fixed_b",
        "data.truth",
        "data.n_test",
        "run.schedule",
        "run.warmup",
        "run.batch_size",
        "run.tolerance",
        "run.intercept_rate_factor",
    )
} | {"data.test_fraction": 0.0}


_TESTED = ("errors", "by-degree", "by-lambda")
_WANTED_BY = {
    "model.l2": ("by-lambda", "weight-paths", "bias-variance-lambda"),
    "data.n_test": _TESTED,
    "data.test_fraction": _TESTED,
}


def is_telling(control: Control, solution: Solution) -> bool:
    """Whether a folded control shapes the picture, or is the subject of a panel, and so should be in sight."""
    if set(_WANTED_BY.get(control.key, ())) & set(solution.scene.view.panels):
        return True
    return control.key in _TELLING and control.value(solution) != _TELLING[control.key]
