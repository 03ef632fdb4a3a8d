"""How the learning rate changes. A schedule gives the factor on η at the updates t = 0, 1, …

Each is one line of numpy, which the engine runs, exported scripts quote and the worked step reads as a formula.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Meta

from gd_explorer.base import limits
from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.rules.settings import Setting, by_key
from gd_explorer.rules.update_rule import Numbers

Factor = Any  # an array with one for each t, or one number for all


def constant(t: Array, s: Numbers) -> Factor:
    return 1.0


def inverse_sqrt(t: Array, s: Numbers) -> Factor:
    return 1 / np.sqrt(t + 1)


def exponential(t: Array, s: Numbers) -> Factor:
    return s.decay**t


def step(t: Array, s: Numbers) -> Factor:
    return s.decay ** (t // s.period)


def cosine(t: Array, s: Numbers) -> Factor:
    return (1 + np.cos(np.pi * t / s.max_steps)) / 2


def warm_up(t: Array, s: Numbers) -> Factor:
    return np.minimum(1, (t + 1) / s.warmup)


@dataclass(frozen=True)
class Schedule:
    title: str
    factor: Callable[[Array, Numbers], Factor]  # `s` has its settings, and the run's max_steps and warmup
    settings: tuple[Setting, ...] = ()

    @property
    def varies(self) -> bool:
        return self.factor is not constant

    @property
    def spans_run(self) -> bool:
        """Whether its factors depend on max_steps, so that a run which is allowed more steps takes another path."""
        return "max_steps" in self.factor.__code__.co_names


def _decay(default: float) -> Setting:
    tip = N_("What the rate is multiplied by each time")
    return Setting("decay", default, Meta(gt=0, le=1), letter="gamma", label=N_("Factor γ"), tip=tip)


_PERIOD = Setting(
    "period",
    100,
    Meta(ge=1, le=limits.STEPS),
    letter="k",
    label=N_("Every k steps"),
    tip=N_("How many steps pass between two cuts in the rate"),
)

SCHEDULES = {
    "constant": Schedule(N_("Constant"), constant),
    "inverse-sqrt": Schedule("1 / √(t + 1)", inverse_sqrt),
    "exponential": Schedule(N_("Exponential"), exponential, (_decay(0.99),)),
    "step": Schedule(N_("In steps"), step, (_decay(0.5), _PERIOD)),
    "cosine": Schedule(N_("Cosine"), cosine),
}
SCHEDULE_SETTINGS = by_key(each.settings for each in SCHEDULES.values())
