"""Long lines and large clouds reduced to what shows, in pixels. Compiled, because it runs on every edit."""

from math import isfinite, sqrt

import numpy as np
from numba import float64, types

from gd_explorer.base.arrays import Array
from gd_explorer.base.compiling import njit

Box = tuple[float, float, float, float]  # left, top, right, bottom

_STRAY = 0.2  # pixels that a dropped point may lie from the line that replaces it
_SPARSE = 300  # segments; below this, overdrawing costs less than looking for it
_GROUP = 16  # consecutive marks lie close together, so one look can rule them all out
_Points = types.Array(float64, 2, "A", readonly=True)
_Numbers = types.Array(float64, 1, "A", readonly=True)
_Box = types.UniTuple(float64, 4)


@njit((float64[:, ::1], float64[:, ::1]), cache=True, nogil=True)
def place(points: Array, placing: Array) -> None:
    """Turn (n, 2) values into pixels where they are. The rows of `placing` are a value, the scale, and its pixel."""
    x_low, y_low = placing[0]
    across, up = placing[1]
    left, bottom = placing[2]
    for i in range(len(points)):
        points[i, 0] = (points[i, 0] - x_low) * across + left
        points[i, 1] = (points[i, 1] - y_low) * up + bottom


@njit((_Numbers, _Numbers, float64[:, ::1], float64[:, ::1]), cache=True, nogil=True)
def place_apart(x: Array, y: Array, placing: Array, points: Array) -> None:
    """The same for values that are given apart. Their pixels fill `points`."""
    x_low, y_low = placing[0]
    across, up = placing[1]
    left, bottom = placing[2]
    for i in range(len(points)):
        points[i, 0] = (x[i] - x_low) * across + left
        points[i, 1] = (y[i] - y_low) * up + bottom


@njit((_Points, _Box), cache=True, nogil=True)
def inside(points: Array, box: Box) -> Array:
    """Which of (n, 2) points lie in the box."""
    found = np.empty(len(points), np.bool_)
    for i in range(len(points)):
        found[i] = box[0] <= points[i, 0] <= box[2] and box[1] <= points[i, 1] <= box[3]
    return found


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _clipped(ax: float, ay: float, bx: float, by: float, box: Box) -> tuple[bool, float, float, float, float]:
    left, top, right, bottom = box
    if left <= min(ax, bx) and max(ax, bx) <= right and top <= min(ay, by) and max(ay, by) <= bottom:
        return isfinite(ax + ay + bx + by), ax, ay, bx, by
    # Measure from the nearer end: from 1e20 pixels away, the crossing would be lost in rounding.
    flipped = abs(ax) + abs(ay) > abs(bx) + abs(by)
    if flipped:
        ax, ay, bx, by = bx, by, ax, ay
    dx, dy = bx - ax, by - ay
    if not (abs(ax) + abs(ay) < 1e13 and isfinite(dx + dy)):
        return False, ax, ay, bx, by
    enter, leave = 0.0, 1.0
    for start, change, low, high in ((ax, dx, left, right), (ay, dy, top, bottom)):
        if change:
            one, other = (low - start) / change, (high - start) / change
            enter = max(enter, min(one, other))
            leave = min(leave, max(one, other))
        elif not low <= start <= high:
            leave = -1.0
    if flipped:
        return enter < leave, ax + leave * dx, ay + leave * dy, ax + enter * dx, ay + enter * dy
    return enter < leave, ax + enter * dx, ay + enter * dy, ax + leave * dx, ay + leave * dy


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _end_of_straight(points: Array, anchor: int) -> int:
    """The last point up to which the line from `anchor` is straight, as far as pixels can show."""
    ax, ay = points[anchor, 0], points[anchor, 1]
    later = points[anchor + 1 :]  # counted from 0, which spares each index the test for a negative one
    first = len(later)  # that is far enough away to give a direction
    for index in range(len(later)):
        dx, dy = later[index, 0] - ax, later[index, 1] - ay
        if not dx * dx + dy * dy <= 0.5:
            first = index
            break
    if first == len(later):
        return len(points) - 1
    if not dx * dx + dy * dy < 1e12:
        return anchor + max(first, 1)
    reach = sqrt(dx * dx + dy * dy)
    ux, uy = dx / reach, dy / reach
    rest = later[first + 1 :]
    for index in range(len(rest)):
        dx, dy = rest[index, 0] - ax, rest[index, 1] - ay
        along = dx * ux + dy * uy
        if not (abs(dx * uy - dy * ux) <= _STRAY and reach - 0.5 <= along < 1e6):
            return anchor + 1 + first + index
        reach = max(reach, along)
    return len(points) - 1


@njit(cache=True, nogil=True, inline="always")
def _after_bounces(points: Array, one: int, other: int) -> int:
    """The last point, from `other` on, up to which the line only goes to and fro between these two."""
    last = other
    while last + 2 < len(points):
        there = abs(points[last + 1, 0] - points[one, 0]) + abs(points[last + 1, 1] - points[one, 1])
        back = abs(points[last + 2, 0] - points[other, 0]) + abs(points[last + 2, 1] - points[other, 1])
        if not (there <= _STRAY and back <= _STRAY):
            break
        last += 2
    return last


@njit((_Points, _Box), cache=True, nogil=True, error_model="numpy")
def thin(points: Array, box: Box) -> Array:
    """A polyline cut to the box, as rows (x₀, y₀, x₁, y₁, index of the point at which the segment ends).

    Straight stretches become one segment, and segments that ink no new pixel are dropped. Every turn that shows is
    kept, and the rows up to any index are the picture of the line up to that point.
    """
    segments = np.empty((min(len(points), 1024), 5))
    columns, rows = int(box[2] - box[0]) + 2, int(box[3] - box[1]) + 2
    inked = np.zeros(0, np.bool_)
    recent = np.zeros(0, np.int64)
    count = 0
    anchor = 0
    while anchor < len(points) - 1:
        ax, ay = points[anchor, 0], points[anchor, 1]
        end = _end_of_straight(points, anchor)
        anchor = _after_bounces(points, anchor, end)
        shows, x0, y0, x1, y1 = _clipped(ax, ay, points[end, 0], points[end, 1], box)
        if shows and count >= _SPARSE:
            if not len(inked):
                inked = np.zeros(columns * rows, np.bool_)
                recent = np.full(4096, -1, np.int64)
            c0, r0, c1, r1 = x0 - box[0], y0 - box[1], x1 - box[0], y1 - box[1]
            name = (int(c0) * rows + int(r0)) * len(inked) + int(c1) * rows + int(r1)
            shows = False
            if recent[name % 4093] != name:  # a bounce repeats itself, and need not be walked again
                recent[name % 4093] = name
                length = int(max(abs(c1 - c0), abs(r1 - r0))) + 1
                across, down = (c1 - c0) / length, (r1 - r0) / length
                for k in range(length + 1):
                    cell = min(max(int(c0 + k * across) * rows + int(r0 + k * down), 0), len(inked) - 1)
                    shows |= not inked[cell]
                    inked[cell] = True
        if shows:
            if count == len(segments):
                segments = np.concatenate((segments, np.empty_like(segments)))
            segments[count, 0], segments[count, 1], segments[count, 2], segments[count, 3] = x0, y0, x1, y1
            segments[count, 4] = end
            count += 1
    return segments[:count]


@njit((_Points, _Points, _Box), cache=True, nogil=True, error_model="numpy")
def clip(starts: Array, ends: Array, box: Box) -> Array:
    """Separate segments cut to the box, as rows (x₀, y₀, x₁, y₁)."""
    segments = np.empty((len(starts), 4))
    count = 0
    for i in range(len(starts)):
        shows, x0, y0, x1, y1 = _clipped(starts[i, 0], starts[i, 1], ends[i, 0], ends[i, 1], box)
        segments[count, 0], segments[count, 1], segments[count, 2], segments[count, 3] = x0, y0, x1, y1
        count += shows
    return segments[:count]


@njit((_Points, _Box), cache=True, nogil=True, error_model="numpy")
def crosses(segments: Array, box: Box) -> bool:
    """Whether any of the rows (x₀, y₀, x₁, y₁, …) passes through the box."""
    for row in segments:  # noqa: SIM110
        if _clipped(row[0], row[1], row[2], row[3], box)[0]:
            return True
    return False


@njit((_Points, float64, _Box), cache=True, nogil=True)
def hops(points: Array, least: float, box: Box) -> Array:
    """The indices of the points in the box that lie at least so far from the one before, across or down."""
    found = np.empty(len(points), np.intp)
    count = 0
    for i in range(1, len(points)):
        x, y = points[i, 0], points[i, 1]
        is_apart = abs(x - points[i - 1, 0]) >= least or abs(y - points[i - 1, 1]) >= least
        found[count] = i
        count += is_apart and box[0] <= x <= box[2] and box[1] <= y <= box[3]
    return found[:count]


@njit(cache=True, nogil=True, inline="always")
def _bounds(marks: Array) -> Box:
    left = top = np.inf
    right = bottom = -np.inf
    for k in range(len(marks)):
        left = min(left, marks[k, 0], marks[k, -2])
        top = min(top, marks[k, 1], marks[k, -1])
        right = max(right, marks[k, 0], marks[k, -2])
        bottom = max(bottom, marks[k, 1], marks[k, -1])
    return left, top, right, bottom


@njit((_Points, float64, _Points), cache=True, nogil=True, error_model="numpy")
def touched(boxes: Array, margin: float, marks: Array) -> Array:
    """Which boxes have a mark within this margin of them. Marks are rows (x, y), or segments (x₀, y₀, x₁, y₁)."""
    found = np.zeros(len(boxes), np.bool_)
    for first in range(0, len(marks), _GROUP):
        group = marks[first : first + _GROUP]
        left, top, right, bottom = _bounds(group)
        for i in range(len(boxes)):
            box = (boxes[i, 0] - margin, boxes[i, 1] - margin, boxes[i, 2] + margin, boxes[i, 3] + margin)
            if found[i] or left > box[2] or right < box[0] or top > box[3] or bottom < box[1]:
                continue
            for k in range(len(group)):
                ax, ay, bx, by = group[k, 0], group[k, 1], group[k, -2], group[k, -1]
                is_near = (
                    min(ax, bx) <= box[2] and max(ax, bx) >= box[0] and min(ay, by) <= box[3] and max(ay, by) >= box[1]
                )
                if is_near and _clipped(ax, ay, bx, by, box)[0]:
                    found[i] = True
                    break
    return found


@njit((_Points, float64, float64, types.float32[:, ::1]), cache=True, nogil=True)
def count(points: Array, left: float, top: float, counts: Array) -> None:
    """Add each point to the count of its pixel, in the (rows, columns) of a box."""
    rows, columns = counts.shape
    for i in range(len(points)):
        column, row = points[i, 0] - left, points[i, 1] - top
        if 0 <= column < columns and 0 <= row < rows:
            counts[int(row), int(column)] += 1
