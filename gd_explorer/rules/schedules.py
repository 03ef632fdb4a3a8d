"""How the learning rate changes. A schedule gives the factor on η at the updates t = 0, 1, …

Exported scripts quote these functions, so they use only numpy.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gd_explorer.base.i18n import N_

Updates = Any  # one t, or an array of them
Factor = Any  # likewise
Settings = Any  # the run's settings and its max_steps, as attributes


SCHEDULE_SETTINGS = {"decay": "γ", "period": "k"}  # their keys in a run, with their symbols


def constant(t: Updates, s: Settings) -> Factor:
    return 1.0


def inverse_sqrt(t: Updates, s: Settings) -> Factor:
    return 1 / np.sqrt(t + 1)


def exponential(t: Updates, s: Settings) -> Factor:
    return s.decay**t


def step(t: Updates, s: Settings) -> Factor:
    return s.decay ** (t // s.period)


def cosine(t: Updates, s: Settings) -> Factor:
    return (1 + np.cos(np.pi * t / s.max_steps)) / 2


def warm_up(t: Updates, s: Settings) -> Factor:
    return np.minimum(1, (t + 1) / s.warmup)


@dataclass(frozen=True)
class Schedule:
    title: str
    factor: Callable[[Updates, Settings], Factor]
    formula: str  # LaTeX for the rate at update t
    settings: Mapping[str, float] = field(default_factory=dict)


SCHEDULES = {
    "constant": Schedule(N_("Constant"), constant, r"\eta"),
    "inverse-sqrt": Schedule("η / √(t + 1)", inverse_sqrt, r"\frac{\eta}{\sqrt{t + 1}}"),
    "exponential": Schedule(N_("Exponential"), exponential, r"\eta\, \gamma^t", {"decay": 0.99}),
    "step": Schedule(N_("In steps"), step, r"\eta\, \gamma^{\lfloor t / k \rfloor}", {"decay": 0.5, "period": 100}),
    "cosine": Schedule(N_("Cosine"), cosine, r"\eta\, \frac{1 + \cos(\pi t / T)}{2}"),
}
