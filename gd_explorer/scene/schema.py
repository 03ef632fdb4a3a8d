"""A scene: everything the user chose, frozen. `validation.py` builds one from a file's plain values."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from gd_explorer.base import limits
from gd_explorer.base.i18n import N_
from gd_explorer.base.showing import ShowsItself
from gd_explorer.rules.expression.symbols import Spelling, spelling
from gd_explorer.rules.landscapes import LANDSCAPES, LossFormula, typed_formula
from gd_explorer.rules.losses import LOSS_SETTINGS, LOSSES
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.scene.array_likes import as_tuple, frozen_rows, is_frozen, names_of
from gd_explorer.scene.fields import (
    Fraction,
    Name,
    NonNegative,
    Positive,
    Real,
    Rows,
    Section,
    Seed,
    Steps,
)
from gd_explorer.scene.own_path import OwnPath
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.rule_keys import filled_in, with_rule_keys
from gd_explorer.scene.view import View

FORMAT = 1

SCALINGS = {
    "none": N_("None"),
    "center": N_("Center"),
    "standardize": N_("Standardize"),
    "min-max": N_("Min-max"),
    "whiten": N_("Whiten"),
}
if TYPE_CHECKING:
    OptimizerName = str
    ScheduleName = str
    LandscapeName = str
    LossName = str
    ScalingName = str
else:  # the tables say which names a file may use
    OptimizerName = Literal[tuple(OPTIMIZERS)]
    ScheduleName = Literal[tuple(SCHEDULES)]
    LandscapeName = Literal[tuple(LANDSCAPES)]
    LossName = Literal[tuple(LOSSES)]
    ScalingName = Literal[tuple(SCALINGS)]


class Generated(Section, frozen=True, tag_field="kind", tag="generated"):
    """Points drawn round a known truth."""

    truth: Literal["line", "sine", "polynomial"] = "line"
    w: Annotated[tuple[Real, ...], Meta(min_length=1, max_length=limits.FEATURES)] = (3.0,)
    b: Real = 4.0
    n: Annotated[int, Meta(ge=1, le=limits.ROWS)] = 100
    noise: NonNegative = 1.0
    x_range: tuple[Real, Real] = (0.0, 2.0)
    spacing: Literal["random", "even"] = "random"
    n_test: Rows = 0
    seed: Seed = 666
    scales: tuple[Positive, ...] = ()  # one factor per feature
    correlation: Annotated[float, Meta(ge=0, le=1)] = 0.0  # between any two features

    def __post_init__(self) -> None:
        force_setattr(self, "w", as_tuple(self.w))


class Classes(Section, frozen=True, tag_field="kind", tag="classes"):
    """Points of two classes, drawn as two clouds or as one ring inside another."""

    shape: Literal["clouds", "rings"] = "clouds"
    features: Annotated[int, Meta(ge=1, le=2)] = 2
    overlap: Annotated[float, Meta(ge=0, le=1)] = 0.25  # the true boundary gets half this share of the points wrong
    n: Annotated[int, Meta(ge=2, le=limits.ROWS)] = 100
    n_test: Rows = 0
    seed: Seed = 0


class Points(Section, frozen=True, tag_field="kind", tag="points"):
    """Rows that the scene holds itself. x and y may be lists, arrays, data frames or series, whose names are kept."""

    x: Annotated[tuple[Real | tuple[Real, ...], ...], Meta(max_length=limits.ROWS)] = ()
    y: Annotated[tuple[Real | Name | bool, ...], Meta(max_length=limits.ROWS)] = ()  # words only for two classes
    x_names: tuple[Name, ...] = ()
    y_name: Name = "y"
    test_fraction: Fraction = 0.0
    seed: Seed = 0  # of the split
    test_x: Annotated[tuple[Real | tuple[Real, ...], ...], Meta(max_length=limits.ROWS)] = ()  # in place of a split
    test_y: Annotated[tuple[Real, ...], Meta(max_length=limits.ROWS)] = ()

    def __post_init__(self) -> None:
        for name in ("test_x", "test_y"):
            if not is_frozen(getattr(self, name)):
                force_setattr(self, name, frozen_rows(getattr(self, name), name))
        if not is_frozen(self.x):
            force_setattr(self, "x_names", as_tuple(self.x_names) or names_of(self.x))
            force_setattr(self, "x", frozen_rows(self.x, "x"))
        if not is_frozen(self.y):
            if self.y_name == "y" and names_of(self.y):
                force_setattr(self, "y_name", names_of(self.y)[0])
            force_setattr(self, "y", frozen_rows(self.y, "y"))


class File(Section, frozen=True, tag_field="kind", tag="file"):
    """Columns of a table on disk."""

    path: str = ""
    x: Annotated[tuple[Name | int, ...], Meta(max_length=limits.FEATURES)] = ()  # empty: the suggested column
    y: Name | int | None = None
    reading: Reading = Reading()
    sha256: str | None = None  # of the table when the scene was made
    test_fraction: Fraction = 0.0
    seed: Seed = 0  # of the split


class Landscape(Section, frozen=True, tag_field="kind", tag="landscape"):
    """A loss that is a formula, with no data."""

    name: LandscapeName = "double-well"
    formula: str | None = None  # typed, in place of a name

    @property
    def loss(self) -> LossFormula:
        """Raises FormulaError."""
        return LANDSCAPES[self.name] if self.formula is None else typed_formula(self.formula)


Data = Generated | Classes | Points | File | Landscape


@with_rule_keys(LOSS_SETTINGS)
class Model(Section, frozen=True):
    """What is fitted, and by which loss. A loss's own settings, such as `delta`, are keys too."""

    degree: Annotated[int, Meta(ge=0, le=limits.DEGREE)] = 1
    loss: LossName = "mse"
    l2: NonNegative = 0.0
    penalize: Literal["weights", "standardized-weights"] = "weights"
    fixed_b: Real | None = None
    l1: NonNegative = 0.0

    @property
    def penalties(self) -> dict[str, float]:
        """The strengths that are not zero, by key."""
        return {key: strength for key, strength in (("l1", self.l1), ("l2", self.l2)) if strength}

    def penalty_symbol(self, key: str) -> Spelling:
        """Either strength is λ, unless the other is in use: then they are λ₁ and λ₂."""
        return spelling("lambda" + key[1] if self.penalties.keys() - {key} else "lambda")

    def with_penalty(self, key: str, strength: float) -> Self:
        """The model with another "l1" or "l2"."""
        return replace(self, **{key: strength})

    @property
    def has_intercept(self) -> bool:
        """Whether b is a parameter. A fixed b is not one."""
        return self.fixed_b is None

    @property
    def settings(self) -> dict[str, float]:
        """The keys that this loss uses, defaults filled in."""
        return filled_in(self, LOSSES[self.loss].settings)


class Start(Section, frozen=True):
    """Where a run begins, in the data's units."""

    w: tuple[Real, ...] = ()  # empty: zeros, or a landscape's own start
    b: Real = 0.0

    def __post_init__(self) -> None:
        force_setattr(self, "w", as_tuple(self.w))


@with_rule_keys(OPTIMIZER_SETTINGS | SCHEDULE_SETTINGS)
class Change(Section, frozen=True):
    """Settings that replace a run's, from the update that leaves a step. What is None stays as it was."""

    step: Steps
    optimizer: OptimizerName | None = None
    learning_rate: Positive | None = None
    intercept_rate_factor: NonNegative | None = None
    schedule: ScheduleName | None = None
    warmup: Steps | None = None
    batch_size: Rows | None = None
    shuffle: bool | None = None
    seed: Seed | None = None


@with_rule_keys(OPTIMIZER_SETTINGS | SCHEDULE_SETTINGS)
class Run(Section, frozen=True):
    """One descent. The settings of its optimizer and schedule, such as `beta`, are keys too."""

    name: Name = ""  # empty: named after what sets it apart
    optimizer: OptimizerName = "gd"
    learning_rate: Positive = 0.01
    intercept_rate_factor: NonNegative = 1.0
    schedule: ScheduleName = "constant"
    warmup: Steps = 0
    batch_size: Rows = 0
    shuffle: bool = True  # else batches take the rows in their order
    seed: Seed = 0
    scaling: ScalingName = "none"
    start: Start = Start()
    max_steps: Steps = 10_000
    tolerance: NonNegative | None = None
    hidden: bool = False
    later: Annotated[tuple[Change, ...], Meta(max_length=limits.CHANGES)] = ()
    path: OwnPath | None = None  # the user's own points in the data's units, in place of an optimizer
    path_steps: Annotated[int, Meta(ge=1, le=limits.STEPS)] | tuple[Steps, ...] = 1  # between its rows, or of each

    def __post_init__(self) -> None:
        force_setattr(self, "later", as_tuple(self.later))
        if self.path is not None and not isinstance(self.path, OwnPath):
            force_setattr(self, "path", OwnPath(self.path))

    @property
    def most_steps(self) -> int:
        """The step at which it ends at the latest."""
        if self.path is None:
            return self.max_steps
        return (len(self.path) - 1) * self.path_steps if isinstance(self.path_steps, int) else self.path_steps[-1]

    @property
    def settings(self) -> dict[str, float]:
        """The keys that this optimizer and schedule use, defaults filled in."""
        return filled_in(self, (*OPTIMIZERS[self.optimizer].settings, *SCHEDULES[self.schedule].settings))

    @property
    def has_rate(self) -> bool:
        """Whether `learning_rate`, and the keys that vary it, have any effect."""
        return self.path is None and OPTIMIZERS[self.optimizer].has_rate

    @property
    def has_schedule(self) -> bool:
        return SCHEDULES[self.schedule].varies

    @property
    def rates_follow_max_steps(self) -> bool:
        return SCHEDULES[self.schedule].spans_run

    @property
    def has_steady_rate(self) -> bool:
        return not (self.has_rate and (self.has_schedule or self.warmup))


class Scene(Section, ShowsItself, frozen=True):
    """All that the user chose: data, a model, one run or several, and a view. In a notebook it plays."""

    data: Data = Generated()
    model: Model = Model()
    runs: Annotated[tuple[Run, ...], Meta(max_length=limits.RUNS)] = (Run(),)
    view: View = View()

    def __post_init__(self) -> None:
        force_setattr(self, "runs", as_tuple(self.runs))

    @property
    def run(self) -> Run:
        """The chosen run."""
        return self.runs[self.view.run]
