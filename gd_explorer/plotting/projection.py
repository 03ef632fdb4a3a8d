"""Three axes seen through a parallel camera, drawn on a flat canvas: no OpenGL, and vectors in every export."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.axes import Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import text_width
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.schema import View

_HEIGHT = 0.8  # of the box, whose floor is 1 by 1
_WIDEST = 1.6  # how much the picture may be stretched to fill a wide panel
_DEGREES_PER_PIXEL = 0.4
_GRAZE = 0.004  # of the box's height: a line of sight that dips no deeper into a surface only touches it


class Camera:
    """A box with these three axes (the last is upright), fitted into `rect` with room for its labels.

    `cube` turns values into points of the unit cube, which `project` takes. The size does not depend on
    `view.turn`, so the box does not breathe while it is turned.
    """

    def __init__(self, rect: QRectF, axes: tuple[Axis, Axis, Axis], view: View) -> None:
        self.axes, self._turn, self._tilt = axes, view.turn, view.tilt
        turn, tilt = np.radians(view.turn), np.radians(view.tilt)
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        self.towards = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])  # the eye
        up, shape = np.cross(self.towards, right), np.array([1, 1, _HEIGHT])
        widest = max(text_width(text) for _value, text in (*axes[2].marks(200, lambda text: 2 * LINE), (0, "0")))
        room = rect.adjusted(widest + 12, LINE / 2, -24, -1.5 * LINE)
        across = max(room.width(), 10) / np.sqrt(2)
        down = max(room.height(), 10) / (np.sqrt(2) * np.sin(tilt) + _HEIGHT * np.cos(tilt))
        across, down = min(across, _WIDEST * down), min(down, 1.15 * across)
        self._matrix = np.column_stack([right * shape * across, -up * shape * down])
        self._centre = np.array([room.center().x(), room.center().y()])

    def cube(self, x: Any, y: Any, z: Any) -> Array:
        """(..., 3), from 0 to 1 along each axis, for numbers or arrays that broadcast together."""
        with np.errstate(all="ignore"):
            shares = [_share(axis, values) for axis, values in zip(self.axes, (x, y, z), strict=True)]
        return np.stack(np.broadcast_arrays(*shares), axis=-1)

    def project(self, points: Array) -> Array:
        """(..., 2) pixels."""
        with np.errstate(all="ignore"):
            return np.einsum("...i,ij->...j", points - 0.5, self._matrix) + self._centre  # @ is slow on thin arrays

    def hidden(self, heights: Array) -> Array:
        """Where a sheet hides itself, given its (n, n) heights in the cube over an even grid on the floor.

        It may be seen from above or from below, so a spot is hidden if the way to the eye runs on both sides of it.
        """
        main = int(abs(self.towards[1]) > abs(self.towards[0]))
        ahead = abs(self.towards[main])
        drift, rise = self.towards[1 - main] / ahead, self.towards[2] / _HEIGHT / ahead / (len(heights) - 1)
        hidden, columns = np.ones(heights.shape, bool), np.arange(len(heights))
        nearest_first = slice(None, None, -1 if self.towards[main] > 0 else 1)
        rows, flags = (np.moveaxis(grid, main, 0)[nearest_first] for grid in (heights, hidden))
        for side in (1, -1):
            horizon = np.full(len(columns), -np.inf)
            for row, flag in zip(side * rows, flags, strict=True):
                flag &= horizon > row + _GRAZE
                horizon = np.interp(columns + drift, columns, np.maximum(horizon, row), -np.inf, -np.inf) - side * rise
        return hidden

    def turning(self, start: Array) -> Callable[[Array], dict[str, float]]:
        """The drag that begins at this pixel and carries the box round."""

        def drag(position: Array) -> Changes:
            across, down = (position - start) * _DEGREES_PER_PIXEL
            turn, tilt = (self._turn - across + 180) % 360 - 180, min(max(self._tilt + down, 0), 90)
            return {"view.turn": round(float(turn), 1), "view.tilt": round(float(tilt), 1)}

        return drag

    def draw_walls(self, canvas: Canvas) -> None:
        """The floor and the two far walls, with a grid, ticks and the axes' labels."""
        theme, far = canvas.theme, (self.towards < 0) * np.array([1.0, 1.0, 0.0])
        for normal in range(3):
            corners = np.insert(np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]), normal, far[normal], axis=1)
            fill = None if theme.transparent else theme.faint(theme.grid, 0.3)
            canvas.polygon(self.project(corners), fill, theme.faint(theme.rule, 0.5))
        near = np.array([1 - far[0], 1 - far[1], 0])
        leftmost = min((np.array([x, y, 0.0]) for x, y in product((0, 1), repeat=2)), key=lambda p: self.project(p)[0])
        for index in (2, 0, 1):
            self._draw_axis(canvas, index, leftmost if index == 2 else near, far)

    def _draw_axis(self, canvas: Canvas, index: int, corner: Array, far: Array) -> None:
        """Along the edge through `corner`."""
        axis, theme = self.axes[index], canvas.theme

        def along(point: Array, share: float) -> Array:
            return self.project(np.where(np.arange(3) == index, share, point))

        start, end = along(corner, 0), along(corner, 1)
        length = float(np.hypot(*(end - start)))
        if length < 2 * LINE:  # seen end on
            return
        direction = (end - start) / length
        outward = np.array([direction[1], -direction[0]])
        outward *= 1 if outward @ (along(corner, 0.5) - self._centre) > 0 else -1
        anchor = tuple(0.5 - 0.5 * np.clip(1.6 * outward, -1, 1))

        def room(text: str) -> float:
            return 1.3 * min((text_width(text) + 8) / (abs(direction[0]) + 1e-9), LINE / (abs(direction[1]) + 1e-9))

        canvas.line(start, end, theme.rule)
        ticks = axis.marks(length, room)
        for value, text in ticks:
            share = _share(axis, value)
            for other in {0, 1, 2} - {index}:
                across = np.where(np.arange(3) == other, 1 - far, far)
                canvas.line(along(far, share), along(across, share), theme.grid)
            spot = along(corner, share)
            canvas.line(spot, spot + 4 * outward, theme.rule)
            canvas.label(text, [spot + 4 * outward], theme.muted, anchor, "#00000000")
        name = elided(axis.label, canvas.rect.width() / 3)
        half = np.array([text_width(name) + 6, LINE]) / 2
        if index == 2:
            places = [end + np.array([shift, -LINE]) for shift in (8 - half[0], 0, half[0] - 12, half[0] + 4)]
        else:
            widest = max((text_width(text) for _value, text in ticks), default=0)
            clear = np.abs(outward) @ (half + np.array([widest + 6, LINE])) + 4
            places = [(start + end) / 2 + (clear + extra) * outward for extra in (0, 8, 16, 28, -8)]
        low, high = np.array([canvas.left, canvas.top]) + half + 1, np.array([canvas.right, canvas.bottom]) - half - 1
        places = [np.minimum(np.maximum(place, low), high) for place in places]
        aside = [places[0] + (shift, 0) for shift in (20, -20, 40, -40, 70, -70)]
        canvas.label(name, [*places, *aside], theme.ink, paper="#00000000")


def _share(axis: Axis, values: Any) -> Any:
    low, high = axis.span
    return (axis.warp(values) - low) / (high - low)
