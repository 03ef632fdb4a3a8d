"""The optimizers, each in one place. Those that `torch.optim` has follow it. `update_rule.py` says what a rule is."""

from collections.abc import Callable
from math import sqrt
from typing import Any, TypeVar

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.rules.ray_search import first_minimum
from gd_explorer.rules.settings import FRACTION, NON_NEGATIVE, POSITIVE, Setting, by_key
from gd_explorer.rules.update_rule import Numbers, Optimizer, Pile, Rule, SeenObjective, helper

OPTIMIZERS: dict[str, Optimizer] = {}

_Rule = TypeVar("_Rule", bound=Rule)


def optimizer(title: str, **details: Any) -> Callable[[_Rule], _Rule]:
    """Offer a rule under its function's name. `details` are the fields of an Optimizer."""

    def register(rule: _Rule) -> _Rule:
        OPTIMIZERS[rule.__name__.replace("_", "-")] = Optimizer(title, rule, **details)
        return rule

    return register


def _epsilon(default: float) -> Setting:
    return Setting("epsilon", default, POSITIVE, folded=True)


@optimizer(N_("Gradient descent"), common=True, is_plain=True, stability=lambda s: 1.0)
def gd(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    return 1.0, g


_BETA = Setting("beta", 0.9, FRACTION)


@optimizer(
    N_("Momentum"), settings=(_BETA,), memory=("m",), common=True, coasts=True, stability=lambda s: 1 + s["beta"]
)
def momentum(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta * memory.m + g
    return 1.0, memory.m


@optimizer(
    "Nesterov",
    settings=(_BETA,),
    memory=("m",),
    coasts=True,
    stability=lambda s: (1 + s["beta"]) / (1 + 2 * s["beta"]),
)
def nesterov(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta * memory.m + g
    return 1.0, g + s.beta * memory.m


_SUM = N_("pile = sum of squared gradients")
_MEAN = N_("pile = fading mean of squared gradients")


@optimizer(
    "Adagrad",
    settings=(_epsilon(1e-10),),
    memory=("v",),
    pile=Pile("v", _SUM, is_sum=True),
    common=True,
    adaptive=True,
    stride=0.1,
)
def adagrad(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.v += g**2
    return 1 / (sqrt(memory.v) + s.epsilon), g


@optimizer(
    "RMSprop",
    settings=(Setting("rho", 0.99, FRACTION), _epsilon(1e-8)),
    memory=("v",),
    pile=Pile("v", _MEAN),
    common=True,
    adaptive=True,
)
def rmsprop(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.v = s.rho * memory.v + (1 - s.rho) * g**2
    return 1 / (sqrt(memory.v) + s.epsilon), g


@optimizer(
    "Adadelta",
    settings=(Setting("rho", 0.9, FRACTION), _epsilon(1e-6)),
    memory=("v", "u"),
    adaptive=True,
    stride=1.0,
    sizes_own_steps=True,
)
def adadelta(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.v = s.rho * memory.v + (1 - s.rho) * g**2
    r = sqrt(memory.u + s.epsilon) / sqrt(memory.v + s.epsilon)
    memory.u = s.rho * memory.u + (1 - s.rho) * (r * g) ** 2
    return r, g


_LIKE_ADAM: dict[str, Any] = {
    "settings": (
        Setting("beta1", 0.9, FRACTION, folded=True),
        Setting("beta2", 0.999, FRACTION, folded=True),
        _epsilon(1e-8),
    ),
    "shortcuts": {"c1": "1 - beta1**t", "c2": "1 - beta2**t", "1 - c2": "beta2**t"},
    "adaptive": True,
    "coasts": True,
}


@optimizer("Adam", memory=("m", "v", "c1", "c2"), pile=Pile("v / c2", _MEAN), common=True, **_LIKE_ADAM)
def adam(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g**2
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)  # 1 - beta1**t
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)  # 1 - beta2**t
    m_hat = memory.m / memory.c1
    v_hat = memory.v / memory.c2
    return 1 / (sqrt(v_hat) + s.epsilon), m_hat


_WEIGHT_DECAY = Setting(
    "weight_decay",
    0.01,
    NON_NEGATIVE,
    letter="kappa",
    label=N_("Weight decay κ"),
    tip=N_("Each step also shrinks every parameter by {s.rate} times this share of it"),
)


@optimizer(
    "AdamW",
    memory=("m", "v", "c1", "c2"),
    picture="decay",
    sits_out=N_("AdamW sits out: its weight decay pulls towards zero, and without that it is Adam."),
    **{**_LIKE_ADAM, "settings": (_WEIGHT_DECAY, *_LIKE_ADAM["settings"])},
)
def adamw(theta: float, g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g**2
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)  # 1 - beta1**t
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)  # 1 - beta2**t
    m_hat = memory.m / memory.c1
    v_hat = memory.v / memory.c2
    a = m_hat / (sqrt(v_hat) + s.epsilon)
    return 1.0, a + s.weight_decay * theta


@optimizer("Adamax", memory=("m", "u", "c1"), **_LIKE_ADAM)
def adamax(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.u = max(s.beta2 * memory.u, abs(g) + s.epsilon)
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)  # 1 - beta1**t
    m_hat = memory.m / memory.c1
    return 1 / memory.u, m_hat


@optimizer(
    "NAdam",
    memory=("m", "v", "c", "c2"),
    pile=Pile("v / c2", _MEAN),
    meanings={"c": r"1 - \mu_1 \cdots \mu_{t}"},
    **_LIKE_ADAM,
)
def nadam(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g**2
    f = 0.5 * 0.96 ** (0.004 * memory.t)
    mu_t = s.beta1 * (1 - f)
    mu_next = s.beta1 * (1 - f * 0.96**0.004)
    memory.c = mu_t * memory.c + (1 - mu_t)
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)  # 1 - beta2**t
    m_hat = mu_next * memory.m / (mu_next * memory.c + (1 - mu_next)) + (1 - mu_t) * g / memory.c
    v_hat = memory.v / memory.c2
    return 1 / (sqrt(v_hat) + s.epsilon), m_hat


@optimizer("RAdam", memory=("m", "v", "c1", "c2"), **_LIKE_ADAM)
def radam(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g**2
    memory.c1 = s.beta1 * memory.c1 + (1 - s.beta1)  # 1 - beta1**t
    memory.c2 = s.beta2 * memory.c2 + (1 - s.beta2)  # 1 - beta2**t
    m_hat = memory.m / memory.c1
    rho_inf = 2 / (1 - s.beta2) - 1
    rho_t = rho_inf - 2 * memory.t * (1 - memory.c2) / memory.c2
    if rho_t <= 5:  # too few gradients to trust their variance
        return 1.0, m_hat
    r = sqrt((rho_t - 4) * (rho_t - 2) * rho_inf / ((rho_inf - 4) * (rho_inf - 2) * rho_t))
    return r * sqrt(memory.c2) / (sqrt(memory.v) + s.epsilon), m_hat


@helper(r"{0}^{{-1}} {1}")
def solve(matrix: Array, vector: Array) -> Array:
    """x with matrix @ x = vector. An unknown that has no say is 0, and if there is no such x, all are NaN."""
    # In loops, because numba takes seconds to compile the same in numpy's whole-array functions.
    size = len(vector)
    units = np.empty(size)  # so that no parameter's unit makes it look flat
    right = np.empty(size)
    negligible = 0.0
    for row in range(size):
        units[row] = sqrt(abs(matrix[row, row])) or 1.0
        right[row] = vector[row] / units[row]
        negligible = max(negligible, 1e-5 * abs(right[row]))
    left = np.empty((size, size))
    for row in range(size):
        for column in range(size):
            left[row, column] = matrix[row, column] / (units[row] * units[column])
            if np.isnan(left[row, column]):
                return np.full(size, np.nan)

    settles = np.full(size, -1)  # the column that each row is the pivot of
    for column in range(size):
        pivot = -1
        largest = 1e-13
        for row in range(size):
            if settles[row] < 0 and abs(left[row, column]) > largest:
                pivot = row
                largest = abs(left[row, column])
        if pivot < 0:
            continue
        settles[pivot] = column
        for row in range(size):
            if row != pivot:
                factor = left[row, column] / left[pivot, column]
                right[row] -= factor * right[pivot]
                for k in range(size):
                    left[row, k] -= factor * left[pivot, k]

    x = np.zeros(size)
    for row in range(size):
        column = settles[row]
        if column >= 0:
            x[column] = right[row] / left[row, column] / units[column]
        elif abs(right[row]) > negligible:
            return np.full(size, np.nan)
    return x


@optimizer(
    N_("Newton's method"),
    own_limit=2.0,
    picture="bowl",
    without_step=N_("Stalled after {steps}: the loss slopes there but does not curve, so Newton's step is undefined."),
)
def newton(theta: Array, g: Array, objective: SeenObjective, memory: Numbers, s: Numbers) -> tuple[float, Array]:
    H = objective.hessian(theta)
    d = solve(H, g)
    return 1.0, d


@optimizer(
    N_("Exact line search"),
    has_rate=False,
    picture="ray",
    without_step=N_("Stalled after {steps}: along the ray the loss falls for ever, so there is no minimum to go to."),
)
def line_search(theta: Array, g: Array, objective: SeenObjective, memory: Numbers, s: Numbers) -> tuple[float, Array]:
    eta = first_minimum(objective, theta, g)
    return eta, g


@optimizer(N_("Proximal descent"), common=True, stability=lambda s: 1.0, is_proximal=True)
def proximal(g: float, memory: Numbers, s: Numbers) -> tuple[float, float]:
    return 1.0, g  # a plain step on all but the L1 penalty, which then shrinks the weight


OPTIMIZER_SETTINGS = by_key(each.settings for each in OPTIMIZERS.values())
