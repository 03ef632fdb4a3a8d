"""Three axes seen through a parallel camera, drawn on a flat canvas: no OpenGL, and vectors in every export."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.plotting.axes import Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.sightlines import screened
from gd_explorer.plotting.text import LINE, elided
from gd_explorer.plotting.theme import text_width

_HEIGHT = 0.7  # of the box, whose floor is 1 by 1
_WIDEST = 1.7  # how much the picture may be stretched to fill a wide panel
_TALLEST = 1.5  # and a tall one
_DEGREES_PER_PIXEL = 0.4
_NOTHING = 1e3  # a depth at which a sheet hides nothing
_ENDS_AND_MIDDLE = np.array([0, 0.5, 1])
_NO_PAPER = "#00000000"
SQUARE = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])  # the corners of a face of the unit cube, in turn
_FACES = [np.insert(SQUARE, normal, 0, axis=1) for normal in range(3)]  # those that meet at the origin


class Viewpoint(NamedTuple):
    """Where the eye is, in degrees."""

    turn: float
    tilt: float  # above the floor

    def dragged(self, press: Array, pointer: Array) -> "Viewpoint":
        """The viewpoint after a drag between these pixels has carried the box round."""
        across, down = (pointer - press) * _DEGREES_PER_PIXEL
        turn = (self.turn - across + 180) % 360 - 180
        tilt = min(max(self.tilt + down, 0), 90)
        return Viewpoint(round(float(turn), 1), round(float(tilt), 1))


def in_cube(axes: tuple[Axis, Axis, Axis], spots: Array, heights: Array, lift: float) -> Array:
    """What `Camera.cube` gives, which does not depend on the viewpoint."""
    x, y, z = axes
    with np.errstate(all="ignore"):
        shares = x.share(spots[..., 0]), y.share(spots[..., 1]), lift + (1 - lift) * z.share(heights)
    return np.stack(np.broadcast_arrays(*shares), axis=-1)


class Camera:
    """A box with these three axes (the last is upright), fitted into `rect` with room for its labels.

    `cube` turns values into points of the unit cube, which `project` takes. The size does not depend on
    the turn, so the box does not breathe while it is turned. The upright axis begins at the height `lift`.
    """

    def __init__(self, rect: QRectF, axes: tuple[Axis, Axis, Axis], viewpoint: Viewpoint, lift: float = 0.0) -> None:
        self.axes = axes
        self._lift = lift
        turn, tilt = np.radians(viewpoint)
        self.towards = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])  # the eye
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        up = np.array([-np.cos(turn) * np.sin(tilt), -np.sin(turn) * np.sin(tilt), np.cos(tilt)])
        heights = [text for _value, text in axes[2].marks(200, lambda text: 2 * LINE)]
        room = rect.adjusted(max(map(text_width, [*heights, "0"])) + 12, LINE / 2, -24, -1.5 * LINE)
        across = max(room.width(), 10) / np.sqrt(2)
        down = max(room.height(), 10) / (np.sqrt(2) * np.sin(tilt) + _HEIGHT * np.cos(tilt))
        across, down = min(across, _WIDEST * down), min(down, _TALLEST * across)
        shape = np.array([1, 1, _HEIGHT])
        self._matrix = np.column_stack([right * shape * across, -up * shape * down])
        self._centre = np.array([room.center().x(), room.center().y()])

    def cube(self, spots: Array, heights: Array) -> Array:
        """(..., 3), from 0 to 1 along each axis, for (..., 2) spots on the floor and heights that broadcast to them."""
        return in_cube(self.axes, spots, heights, self._lift)

    def project(self, points: Array) -> Array:
        """(..., 2) pixels of points in the cube."""
        with np.errstate(all="ignore"):
            return np.asarray((points - 0.5) @ self._matrix + self._centre)  # np.dot would hold the GIL

    def hidden(self, heights: Array) -> Array:
        """Where a sheet hides itself, given its (n, n) heights in the cube over an even grid on the floor.

        It may be seen from above or from below, so a spot is hidden if the way to the eye runs on both sides of it.
        There is no sheet above the cube.
        """
        main = 1 if abs(self.towards[1]) > abs(self.towards[0]) else 0  # the axis that points most nearly at the eye
        ahead = abs(self.towards[main])
        # How a line of sight moves from one row to the next.
        drift = self.towards[1 - main] / ahead
        rise = self.towards[2] / _HEIGHT / ahead / (len(heights) - 1)
        hidden = np.ones(heights.shape, bool)
        nearest_first = slice(None, None, -1 if self.towards[main] > 0 else 1)
        rows = np.moveaxis(heights, main, 0)[nearest_first]
        flags = np.moveaxis(hidden, main, 0)[nearest_first]
        for side in (1, -1):
            flags &= screened(np.where(rows <= 1, side * rows, -_NOTHING), drift, side * rise)
        return hidden

    def draw_walls(self, canvas: Canvas) -> None:
        """Draw the floor and the two far walls, with a grid, ticks and the axes' labels."""
        theme = canvas.theme
        far = np.append(np.where(self.towards[:2] < 0, 1.0, 0.0), 0.0)  # the corner where the three meet
        fill = None if theme.transparent else theme.faint(theme.grid, 0.3)
        for normal in range(3):
            corners = _FACES[normal] + far[normal] * np.eye(3)[normal]
            canvas.polygon(self.project(corners), fill, theme.faint(theme.rule, 0.5))
        near = np.array([1 - far[0], 1 - far[1], 0])
        floor = np.array([(x, y, 0.0) for x, y in product((0, 1), repeat=2)])
        leftmost = floor[self.project(floor)[:, 0].argmin()]
        self._draw_axis(canvas, 2, leftmost, far)
        self._draw_axis(canvas, 0, near, far)
        self._draw_axis(canvas, 1, near, far)

    def _along(self, index: int, point: Array, shares: Array) -> Array:
        """The pixels of a point that has been slid to each of these shares of an axis."""
        pixel = np.dot(point - 0.5, self._matrix) + self._centre
        return np.asarray(pixel + (shares - point[index])[:, None] * self._matrix[index])

    def _draw_axis(self, canvas: Canvas, index: int, corner: Array, far: Array) -> None:
        """Draw one axis along the edge through `corner`, and its grid lines on the walls."""
        axis = self.axes[index]
        theme = canvas.theme
        start, middle, end = self._along(index, corner, _ENDS_AND_MIDDLE)
        length = float(np.hypot(*(end - start)))
        if length < 2 * LINE:  # seen end on
            return
        direction = (end - start) / length
        outward = np.array([direction[1], -direction[0]])
        if outward @ (middle - self._centre) <= 0:
            outward = -outward
        anchor = tuple((0.5 - 0.5 * np.clip(1.6 * outward, -1, 1)).tolist())

        across_share, down_share = (np.abs(direction) + 1e-9).tolist()

        def room(text: str) -> float:
            """The length of axis that keeps two labels apart, side by side or one above the other."""
            return float(1.3 * min((text_width(text) + 8) / across_share, LINE / down_share))

        canvas.line(start, end, theme.rule)
        begins = self._lift if index == 2 else 0.0
        ticks = axis.marks(length * (1 - begins), room)
        shares = begins + (1 - begins) * axis.share(np.array([value for value, _text in ticks]))
        in_corner = self._along(index, far, shares)
        for other in {0, 1, 2} - {index}:
            across = np.where(np.arange(3) == other, 1 - far, far)
            canvas.segments(in_corner, self._along(index, across, shares), theme.grid)
        spots = self._along(index, corner, shares)
        canvas.segments(spots, spots + 4 * outward, theme.rule)
        for spot, (_value, text) in zip((spots + 4 * outward).tolist(), ticks, strict=True):
            canvas.label(text, [spot], theme.muted, anchor, _NO_PAPER)

        name = elided(axis.label, canvas.rect.width() / 3)
        half = np.array([text_width(name) + 6, LINE]) / 2
        if index == 2:  # above the upright axis
            places = [end + np.array([shift, -LINE]) for shift in (8 - half[0], 0, half[0] - 12, half[0] + 4)]
        else:  # beyond the ticks
            widest = max((text_width(text) for _value, text in ticks), default=0)
            clear = np.abs(outward) @ (half + np.array([widest + 6, LINE])) + 4
            places = [middle + (clear + extra) * outward for extra in (0, 8, 16, 28, -8)]
        low = np.array([canvas.left, canvas.top]) + half + 1
        high = np.array([canvas.right, canvas.bottom]) - half - 1
        inside = np.clip(places, low, high).tolist()
        x, y = inside[0]
        aside = [(x + shift, y) for shift in (20, -20, 40, -40, 70, -70)]
        canvas.label(name, [*inside, *aside], theme.ink, paper=_NO_PAPER)
