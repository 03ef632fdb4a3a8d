"""What a figure offers to be dragged. Only the window shows handles, so none reaches an export.

A handle lies at values of the figure's axes, and turns a new position into changes to the scene. A drag keeps to the
handle that it began on, so `moved` is called again and again on the figure as it was at the press.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.scene.edits import Changes

Spot = tuple[float, float]  # values of the x and the y axis
Arrows = Literal["", "up", "down", "up-down"]

REACH = 10.0  # pixels within which a handle can be taken
_CROWDED_REACH = 8.0  # the same for one of many spots, which must leave room to click between them


@dataclass(frozen=True)
class PointHandle:
    """One spot, shown as a halo. `moved(x, y)` gets its new place."""

    at: Spot
    moved: Callable[[float, float], Changes]
    colour: str
    arrows: Arrows = ""  # drawn in the halo, where the figure has no mark of its own
    inset: Canvas | None = None  # the small plot whose axes it lies on, in a panel of several


@dataclass(frozen=True)
class NearestHandle:
    """Any number of spots, of which the one under the pointer lights up. `moved(index, x, y)` gets its new place."""

    x: Array
    y: Array
    moved: Callable[[int, float, float], Changes]
    colour: str

    def index_near(self, canvas: Canvas, pixel: Array) -> int | None:
        """The spot that is nearest to a pixel, if any is within reach."""
        distances = np.hypot(*(canvas.px(self.x, self.y) - pixel).T)
        index = int(distances.argmin())
        return index if distances[index] <= _CROWDED_REACH else None


@dataclass(frozen=True)
class LineHandle:
    """The endless line through two spots, which lights up under the pointer.

    `moved(x, y)` gets the new place of the spot by which the line was taken.
    """

    through: tuple[Spot, Spot]
    moved: Callable[[float, float], Changes]
    colour: str


@dataclass(frozen=True)
class AreaHandle:
    """The whole plot, which then does not pan, or else a disc in it. It is never drawn.

    A 3D view has no axes, so `moved(press, pointer)` gets the canvas's pixels.
    """

    moved: Callable[[Array, Array], Changes]
    disc: tuple[Spot, float] | None = None  # the centre, and the radius in units of the x axis


Handle = PointHandle | NearestHandle | LineHandle | AreaHandle
