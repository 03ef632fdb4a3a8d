"""The optimizers as other libraries and courses define them, for `check` to try. Each returns a whole move."""

from math import sqrt

from gd_explorer.rules.update_rule import MovingRule, Numbers


def rate_in_velocity(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.m = s.beta * memory.m + rate * g
    return float(memory.m)


def rate_in_velocity_ahead(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.m = s.beta * memory.m + rate * g
    return float(s.beta * memory.m + rate * g)


def adagrad_in_root(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.v += g * g
    return rate * g / sqrt(memory.v + s.epsilon)


def adagrad_from_a_tenth(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.v += g * g
    return rate * g / sqrt(0.1 + memory.v + s.epsilon)


def rmsprop_in_root(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.v = s.rho * memory.v + (1 - s.rho) * g * g
    return rate * g / sqrt(memory.v + s.epsilon)


def adam_corrected_last(g: float, rate: float, memory: Numbers, s: Numbers) -> float:
    memory.m = s.beta1 * memory.m + (1 - s.beta1) * g
    memory.v = s.beta2 * memory.v + (1 - s.beta2) * g * g
    correction = sqrt(1 - s.beta2**memory.t) / (1 - s.beta1**memory.t)
    return float(rate * correction * memory.m / (sqrt(memory.v) + s.epsilon))


# By the optimizer whose settings and memory they use.
VARIANTS: dict[str, tuple[MovingRule, ...]] = {
    "momentum": (rate_in_velocity,),
    "nesterov": (rate_in_velocity_ahead,),
    "adagrad": (adagrad_in_root, adagrad_from_a_tenth),
    "rmsprop": (rmsprop_in_root,),
    "adam": (adam_corrected_last,),
}
