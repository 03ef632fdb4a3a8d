"""The changes that a cure is made of, and the words for each. `cures.py` finds out which of them work."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.rates import tidy_rate
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import Run, Start


@dataclass(frozen=True)
class Remedy:
    """A new value for one key of a run, or of the model."""

    key: str
    value: Any
    template: str  # a command in lower case, marked with N_
    numbers: dict[str, str] = field(default_factory=dict, compare=False)
    title: str = ""  # of the value, if that is a name; marked with N_
    size: int = 1  # how many changes it counts as
    section: str = "run"

    @property
    def ends_hops(self) -> bool:
        """Whether it is a decay, or the step that lands on zero."""
        if self.key == "optimizer":
            return OPTIMIZERS[self.value].is_proximal
        return self.key == "schedule" and SCHEDULES[self.value].varies

    def words(self, symbols: Symbols) -> str:
        return _(self.template).format(s=symbols, title=_(self.title), **self.numbers)


@dataclass(frozen=True)
class _StartAt(Remedy):
    """A start whose words name each parameter."""

    has_intercept: bool = False
    letters: tuple[str, ...] = ()  # of a formula

    def words(self, symbols: Symbols) -> str:
        start: Start = self.value
        values = (*start.w, start.b) if self.has_intercept else start.w
        names = symbols.for_letters(self.letters) or symbols.parameter_names(len(start.w), self.has_intercept)
        pairs = zip((spelling(name).text for name in names), values, strict=True)
        return _(self.template).format(point=", ".join(f"{name} = {number(value)}" for name, value in pairs))


def new_rate(run: Trajectory, rate: float) -> Remedy:
    template = N_("raise {s.rate} to {rate}") if rate > run.spec.learning_rate else N_("lower {s.rate} to {rate}")
    if not run.spec.has_rate:
        template = N_("set {s.rate} to {rate}")
    return Remedy("learning_rate", rate, template, {"rate": number(rate)})


def more_steps(steps: int) -> Remedy:
    return Remedy("max_steps", steps, N_("allow {count} steps"), {"count": f"{steps:,}"})


def other_optimizers(run: Trajectory) -> list[Remedy]:
    """The default one, which always has a step, and those that no canyon slows."""
    names = [Run().optimizer, *(name for name, optimizer in OPTIMIZERS.items() if optimizer.own_limit)]
    template = N_("switch the optimizer to {title}")
    others = (name for name in names if name != run.spec.optimizer)
    return [Remedy("optimizer", name, template, title=OPTIMIZERS[name].title) for name in others]


def for_a_lasso_canyon(run: Trajectory, most_steps: int) -> list[tuple[Remedy, ...]]:
    """Whitening magnifies an L1 penalty's pull, so momentum must cross what standardizing leaves of the canyon."""
    regression = run.regression
    if not regression or not regression.penalty.l1 or regression.has_corner_loss or run.batches:
        return []
    momentum = Remedy(
        "optimizer", "momentum", N_("switch the optimizer to {title}"), title=OPTIMIZERS["momentum"].title
    )
    needed = tuple(remedy for remedy in (momentum, _STANDARDIZE) if getattr(run.spec, remedy.key) != remedy.value)
    if most_steps > run.spec.max_steps:
        return [needed, (*needed, more_steps(most_steps))]
    return [needed]


def for_a_long_walk(run: Trajectory) -> tuple[Remedy, ...]:
    """A bounded slope keeps plain steps short however far there is to go. Adam's can begin as long as the way."""
    distance = float(np.linalg.norm(run.z[0] - run.surface.optimum))
    setting = N_("set {name} to {value}")
    remedies = (
        Remedy("optimizer", "adam", N_("switch the optimizer to {title}"), title=OPTIMIZERS["adam"].title),
        Remedy("beta2", 0.99, setting, {"name": OPTIMIZER_SETTINGS["beta2"].symbol.text, "value": "0.99"}),
        new_rate(run, tidy_rate(0.1 * distance)),
        _EXPONENTIAL,
        Remedy("decay", 0.997, setting, {"name": SCHEDULE_SETTINGS["decay"].symbol.text, "value": "0.997"}),
    )
    return tuple(remedy for remedy in remedies if getattr(run.spec, remedy.key) != remedy.value)


_PLAIN_SETTINGS = (
    Remedy("tolerance", None, N_("clear the tolerance")),
    Remedy("intercept_rate_factor", 1.0, N_("give the intercept the same rate")),
    Remedy("warmup", 0, N_("drop the warm-up")),
)
_CONSTANT = Remedy("schedule", "constant", N_("keep {s.rate} constant"))
_HALVING = Remedy("schedule", "step", N_("halve {s.rate} every 100 steps"))
_COSINE = Remedy("schedule", "cosine", N_("decay {s.rate} along a cosine"))
_EXPONENTIAL = Remedy("schedule", "exponential", N_("decay {s.rate} exponentially"))
_PROXIMAL = Remedy("optimizer", "proximal", N_("take proximal steps"))
_STANDARDIZE = Remedy("scaling", "standardize", N_("standardize"))
_WHITEN = Remedy("scaling", "whiten", N_("whiten"))
_SHUFFLE = Remedy("shuffle", True, N_("shuffle the rows"))
_NO_WEIGHT_DECAY = Remedy("weight_decay", 0.0, N_("drop the weight decay"))
_FULL_BATCH = Remedy("batch_size", 0, N_("use the full batch"), size=2)  # it gives up what was being tried


def remedies_for(run: Trajectory, most_steps: int) -> list[Remedy]:
    """All that may help, but for the rate and the optimizer. The less that one alters the experiment, the earlier."""
    remedies = [more_steps(most_steps)] if most_steps > run.spec.max_steps else []
    remedies += [*_PLAIN_SETTINGS, _CONSTANT]
    if run.hops_on_corner and not run.objective.has_corner_loss:
        remedies.append(_PROXIMAL)
    has_default_pace = all(getattr(run.spec, key) is None for key in SCHEDULE_SETTINGS)
    if run.batches and has_default_pace:  # or the words would not be true
        remedies.append(_HALVING)
    if run.batches or run.optimizer.adaptive or not run.objective.is_quadratic:  # others settle at a constant rate
        remedies.append(_COSINE)
    if run.hops_on_corner and has_default_pace:  # it gets down to short steps from a first rate of any size
        remedies.append(_EXPONENTIAL)
    if run.objective.rows:
        remedies.append(_STANDARDIZE)
        if run.objective.weights > 1:
            remedies.append(_WHITEN)
    if run.batches:
        remedies.append(_FULL_BATCH)
    if run.batches and not run.spec.shuffle:
        remedies.append(_SHUFFLE)
    if run.spec.settings.get("weight_decay"):
        remedies.append(_NO_WEIGHT_DECAY)
    remedies += _default_settings(run.spec)
    remedies += _other_starts(run)
    return [remedy for remedy in remedies if getattr(run.spec, remedy.key) != remedy.value]


def _default_settings(spec: Run) -> Iterator[Remedy]:
    for setting in OPTIMIZERS[spec.optimizer].settings:
        if spec.settings[setting.key] != setting.default:
            numbers = {"name": setting.symbol.text, "value": number(setting.default)}
            yield Remedy(setting.key, setting.default, N_("set {name} to {value}"), numbers)


def _other_starts(run: Trajectory) -> Iterator[Remedy]:
    """Starting nearer makes any run look good, so it is offered only where the start decides what is found."""
    objective = run.objective
    start = run.theta[0]
    points = []
    if not objective.is_convex:
        points.append(start + 0.1)  # off a ridge
    elif start.any():
        yield Remedy("start", Start(), N_("start from zero"))
    needs_bowl = run.optimizer.without_step and not objective.is_quadratic and not objective.rests_on_corner
    if not objective.is_convex or needs_bowl:
        points += [objective.optimum + share_left * (start - objective.optimum) for share_left in (0.5, 0.1, 0.01)]
    for point in points:
        if objective.is_defined_at(point):
            yield _start_at(run, point)


def _start_at(run: Trajectory, point: Array) -> Remedy:
    """A start near the point, with as few digits as keep the loss there about the same."""
    surface = run.objective.surface("none")
    height = surface.excess(point)
    for digits in count(2):
        rounded = np.array([round_to(value, digits) for value in point])
        if digits == 17 or abs(surface.excess(rounded) - height) <= 0.2 * height:
            break
    start = run.objective.start_at(rounded)
    if len(point) > 3 or digits > 6:
        return Remedy("start", start, N_("start nearer the minimum"))
    letters = run.objective.formula.letters if run.objective.formula else ()
    return _StartAt("start", start, N_("start at {point}"), has_intercept=run.objective.has_intercept, letters=letters)


def highest_rate(run: Trajectory, limit: float | None) -> float | None:
    """The limit, or else a generous rate for a formula whose minimum has no curvature to set one."""
    formula = run.objective.formula
    return 30 * formula.rate if formula and limit == np.inf else limit


def rates_to_try(at_start: Trajectory) -> list[float]:
    """Round rates for a run's other settings, falling from the largest that could work."""
    limit = highest_rate(at_start, at_start.rate_limit or at_start.settling_limit)
    if at_start.optimizer.own_limit:
        top = (limit or 2.0) / 2  # a whole step
    elif limit:
        top = 0.95 * limit
    else:
        top = 100 * at_start.adaptive_rate
    top = tidy_rate(top)
    decade = int(np.floor(np.log10(top)))
    ladder = [float(f"{digit}e{power}") for power in range(decade, decade - 7, -1) for digit in (3, 1)]
    return [top, *(rate for rate in ladder if rate < top)]
