"""The first minimum of the loss along a ray, to the last digit. The engine compiles it, and scripts quote it."""

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.rules.update_rule import SeenObjective, helper


@helper(r"\arg\min_{{s \geq 0}} {0}({1} - s\,{2})")
def first_minimum(objective: SeenObjective, theta: Array, g: Array) -> float:
    """The least s at which the loss at theta - s * g stops falling. NaN if it falls for ever."""
    longest = 0.0
    size = 0.0
    for j in range(len(g)):
        longest = max(longest, abs(g[j]))
        size = max(size, abs(theta[j]))
    if not longest > 0:
        return longest
    way = g / -longest  # so that distances along it neither overflow nor vanish

    near = 0.0
    first_slope = objective.slope(theta, way, near)
    if not first_slope < 0:  # a batch's gradient can point uphill
        return 0.0
    near_slope = first_slope
    # A convex loss has one valley. Any other is crossed in short strides, and may also leap at a pole.
    growth = 8.0 if objective.is_convex else 1.05
    ceiling = np.inf
    if not objective.is_convex:
        height = objective.loss(theta)
        ceiling = height + 1e-9 * (1 + abs(height))

    far = 1e-3 * max(size, 1.0)
    far_slope = np.nan
    is_bracketed = False
    repeats = 0  # how often in a row the same end has moved: the near one if negative
    here = far
    for _attempt in range(3000):
        slope = objective.slope(theta, way, here)
        if ceiling < np.inf and not objective.loss(theta + here * way) <= ceiling and not slope > 0:
            slope = np.nan
        if abs(slope) <= -1e-14 * first_slope and is_bracketed:
            return here / longest
        if slope < 0:
            near = here
            near_slope = slope
            repeats = min(repeats, 0) - 1
        else:
            far = here
            far_slope = slope
            repeats = max(repeats, 0) + 1 if is_bracketed else 1
            is_bracketed = True
        if not is_bracketed:
            here *= growth if here < 1e3 * max(size, 1.0) else 8.0
            if here > 1e150:
                return np.nan
            continue
        if far - near <= 4e-16 * (size + far):
            break
        here = near + (far - near) * near_slope / (near_slope - far_slope)  # exact for a parabola
        if abs(repeats) > 1 or not near < here < far:
            here = (near + far) / 2
    return near / longest
