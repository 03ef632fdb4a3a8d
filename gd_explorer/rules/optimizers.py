"""The optimizers, each in one place: its rule, its settings and its formulas. They follow `torch.optim`.

A rule sees one parameter: its gradient `g`, its `memory` (all zero at first) and the run's settings `s`. It returns
`(gain, direction)`, and the parameter moves by −rate · gain · direction, so rate · gain is its effective rate.
The engine compiles the rules and exported scripts quote them, so they use only arithmetic and `sqrt`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from gd_explorer.base.i18n import N_

# c1 and c2 are the bias corrections 1 − βᵗ, carried along because a power per step is slow. t counts from 1.
# Those after t are working values, kept only for the worked step to show.
MEMORY = ("m", "v", "u", "c1", "c2", "t", "r", "mu", "next_mu", "longest")
SETTINGS = {"beta": "β", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}

Memory = Any  # a record with the fields of MEMORY
Settings = Any  # and one with those of SETTINGS
Rule = Callable[[float, Memory, Settings], tuple[float, float]]


@dataclass(frozen=True)
class Optimizer:
    title: str
    rule: Rule
    formulas: tuple[str, ...]  # LaTeX, in the order of working; \theta is the parameter and g its gradient
    settings: Mapping[str, float] = field(default_factory=dict)  # its keys in a run, with their defaults
    memory: Mapping[str, str] = field(default_factory=dict)  # the fields worth showing, with their symbols
    # Its largest stable rate over plain descent's. None for adaptive rules, which have no such limit.
    stability: Callable[[Mapping[str, float]], float] | None = None
    stride: float = 0.01  # for an adaptive rule, a rate that gets there, per unit of distance to go
    sizes_own_steps: bool = False  # its steps begin √ε long and grow by themselves, so its rate has no units

    @property
    def adaptive(self) -> bool:
        """Whether each parameter gets a rate of its own."""
        return self.stability is None


OPTIMIZERS: dict[str, Optimizer] = {}


def optimizer(title: str, *formulas: str, **details: Any) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        OPTIMIZERS[rule.__name__] = Optimizer(title, rule, formulas, **details)
        return rule

    return register


@optimizer(N_("Gradient descent"), r"\theta \leftarrow \theta - \eta\, g", stability=lambda s: 1.0)
def gd(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    return 1.0, g


_VELOCITY = r"m \leftarrow \beta\, m + g"


@optimizer(
    N_("Momentum"),
    _VELOCITY,
    r"\theta \leftarrow \theta - \eta\, m",
    settings={"beta": 0.9},
    memory={"m": "m"},
    stability=lambda s: 1 + s["beta"],
)
def momentum(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.m = s.beta * memory.m + g
    return 1.0, memory.m


@optimizer(
    "Nesterov",
    _VELOCITY,
    r"\theta \leftarrow \theta - \eta\,(g + \beta\, m)",
    settings={"beta": 0.9},
    memory={"m": "m"},
    stability=lambda s: (1 + s["beta"]) / (1 + 2 * s["beta"]),
)
def nesterov(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.m = s.beta * memory.m + g
    return 1.0, g + s.beta * memory.m


_OVER_ROOT = r"\theta \leftarrow \theta - \frac{\eta}{\sqrt{v} + \epsilon}\, g"


@optimizer("Adagrad", r"v \leftarrow v + g^2", _OVER_ROOT, settings={"epsilon": 1e-10}, memory={"v": "v"}, stride=0.1)
def adagrad(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.v += g * g
    return 1 / (sqrt(memory.v) + s.epsilon), g


_MEAN_SQUARE = r"v \leftarrow \rho\, v + (1 - \rho)\, g^2"


@optimizer("RMSprop", _MEAN_SQUARE, _OVER_ROOT, settings={"rho": 0.99, "epsilon": 1e-8}, memory={"v": "v"})
def rmsprop(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.v = s.rho * memory.v + (1 - s.rho) * g * g
    return 1 / (sqrt(memory.v) + s.epsilon), g


@optimizer(
    "Adadelta",
    _MEAN_SQUARE,
    r"r = \frac{\sqrt{u + \epsilon}}{\sqrt{v + \epsilon}}",
    r"u \leftarrow \rho\, u + (1 - \rho)\, (r\, g)^2",
    r"\theta \leftarrow \theta - \eta\, r\, g",
    settings={"rho": 0.9, "epsilon": 1e-6},
    memory={"v": "v", "u": "u"},
    stride=1.0,
    sizes_own_steps=True,
)
def adadelta(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.v = s.rho * memory.v + (1 - s.rho) * g * g
    gain = memory.r = sqrt(memory.u + s.epsilon) / sqrt(memory.v + s.epsilon)
    memory.u = s.rho * memory.u + (1 - s.rho) * (gain * g) ** 2
    return gain, g


_ADAM_SETTINGS = {"beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}
_FIRST_MOMENT = r"m \leftarrow \beta_1 m + (1 - \beta_1)\, g"
_SECOND_MOMENT = r"v \leftarrow \beta_2 v + (1 - \beta_2)\, g^2"
_M_HAT = r"\hat{m} = \frac{m}{1 - \beta_1^t}"
_V_HAT = r"\hat{v} = \frac{v}{1 - \beta_2^t}"
_ADAM_UPDATE = r"\theta \leftarrow \theta - \frac{\eta}{\sqrt{\hat{v}} + \epsilon}\, \hat{m}"


@optimizer(
    "Adam",
    _FIRST_MOMENT,
    _SECOND_MOMENT,
    _M_HAT,
    _V_HAT,
    _ADAM_UPDATE,
    settings=_ADAM_SETTINGS,
    memory={"m": "m", "v": "v", "c1": "1 − β₁ᵗ", "c2": "1 − β₂ᵗ"},
)
def adam(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g * g
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)
    return 1 / (sqrt(memory.v / memory.c2) + s.epsilon), memory.m / memory.c1


@optimizer(
    "Adamax",
    _FIRST_MOMENT,
    r"u \leftarrow \max(\beta_2 u,\; |g| + \epsilon)",
    _M_HAT,
    r"\theta \leftarrow \theta - \frac{\eta}{u}\, \hat{m}",
    settings=_ADAM_SETTINGS,
    memory={"m": "m", "u": "u", "c1": "1 − β₁ᵗ"},
)
def adamax(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.u = max(s.beta2 * memory.u, abs(g) + s.epsilon)
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)
    return 1 / memory.u, memory.m / memory.c1


@optimizer(
    "NAdam",
    _FIRST_MOMENT,
    _SECOND_MOMENT,
    r"\mu_t = \beta_1 (1 - 0.5 \cdot 0.96^{0.004\, t})",
    r"\mu_{t+1} = \beta_1 (1 - 0.5 \cdot 0.96^{0.004\, (t + 1)})",
    r"1 - \mu_1 \cdots \mu_t = c",
    r"c \leftarrow \mu_t\, c + (1 - \mu_t)",
    r"\hat{m} = \frac{\mu_{t+1}\, m}{1 - \mu_{t+1} (1 - c)} + \frac{(1 - \mu_t)\, g}{c}",
    _V_HAT,
    _ADAM_UPDATE,
    settings=_ADAM_SETTINGS,
    memory={"m": "m", "v": "v", "c1": "1 − μ₁⋯μₜ", "c2": "1 − β₂ᵗ"},
)
def nadam(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    fade = 0.5 * 0.96 ** (0.004 * memory.t)
    mu = memory.mu = s.beta1 * (1 - fade)
    next_mu = memory.next_mu = s.beta1 * (1 - fade * 0.96**0.004)
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g * g
    memory.c1 = mu * memory.c1 + (1 - mu)
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)
    m_hat = next_mu * memory.m / (next_mu * memory.c1 + (1 - next_mu)) + (1 - mu) * g / memory.c1
    return 1 / (sqrt(memory.v / memory.c2) + s.epsilon), m_hat


@optimizer(
    "RAdam",
    _FIRST_MOMENT,
    _SECOND_MOMENT,
    _M_HAT,
    r"\rho_\infty = \frac{2}{1 - \beta_2} - 1",
    r"\rho_t = \rho_\infty - \frac{2\, t\, \beta_2^t}{1 - \beta_2^t}",
    r"r = \sqrt{\frac{(\rho_t - 4)(\rho_t - 2)\,\rho_\infty}{(\rho_\infty - 4)(\rho_\infty - 2)\,\rho_t}}",
    r"\rho_t \le 5:\; \theta \leftarrow \theta - \eta\, \hat{m}",
    r"\rho_t > 5:\; \theta \leftarrow \theta - \frac{\eta\, r \sqrt{1 - \beta_2^t}}{\sqrt{v} + \epsilon}\, \hat{m}",
    settings=_ADAM_SETTINGS,
    memory={"m": "m", "v": "v", "c1": "1 − β₁ᵗ", "c2": "1 − β₂ᵗ", "u": "ρₜ"},
)
def radam(g: float, memory: Memory, s: Settings) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g * g
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)
    longest = memory.longest = 2 / (1 - s.beta2) - 1
    length = memory.u = longest - 2 * memory.t * (1 - memory.c2) / memory.c2
    if length <= 5:  # too few gradients to trust their variance
        return 1.0, memory.m / memory.c1
    r = memory.r = sqrt((length - 4) * (length - 2) * longest / ((longest - 4) * (longest - 2) * length))
    return r * sqrt(memory.c2) / (sqrt(memory.v) + s.epsilon), memory.m / memory.c1
