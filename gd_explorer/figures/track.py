"""A run's path laid on one canvas: the faint way ahead, the solid way behind, its head, and where it left the view."""

from functools import cached_property

import numpy as np

from gd_explorer.engine.dataset import Array
from gd_explorer.figures.figure import Path
from gd_explorer.plotting import thinning
from gd_explorer.plotting.canvas import DENSE, Canvas
from gd_explorer.plotting.theme import PATH_WIDTH

_DOTTED_STEPS = 150  # only the first steps get dots, and only where they stand apart
_BADGE_GAP, _MOST_BADGES = 110, 5  # pixels along a path between the markers that name it where colour cannot


class Track:
    def __init__(self, canvas: Canvas, path: Path, diverges: bool) -> None:
        self.canvas, self.path, self.points = canvas, path, canvas.px(path.x, path.y)
        self.colour = getattr(canvas.theme, path.tone) if path.tone else canvas.theme.run(path.run)
        self.shape = canvas.theme.marker(path.run)
        self.dash = path.dash or canvas.theme.dash(path.run)
        self.segments = thinning.thin(self.points, canvas.box)
        self._ends = np.ascontiguousarray(self.segments[:, 4])
        self.dense = len(self.segments) > DENSE
        # A run that has left for good goes on hopping across the view. At full strength that would bury the rest.
        gone = diverges and len(self._seen) and not canvas.holds(self.points[-1])
        self._strong = int(self._ends.searchsorted(self._seen[-1] + 1)) + 1 if gone else len(self.segments)

    @cached_property
    def _dots(self) -> Array:
        """The steps that get one."""
        first = self.points[: _DOTTED_STEPS if self.path.dots and not self.dense else 1]
        with np.errstate(all="ignore"):
            apart = np.abs(np.diff(first, axis=0)).max(axis=1) >= 7
        return np.flatnonzero(apart & self.canvas.holds(first[1:])) + 1.0

    @cached_property
    def _badges(self) -> Array:
        """The steps that get a large marker, staggered between runs. The first run, which may be alone, stays plain."""
        x0, y0, x1, y1, ends = self.segments[: self._strong].T
        if not (self.canvas.theme.dashed_runs and self.path.run and self.path.dots and len(ends)):
            return np.zeros(0, int)
        travelled = np.hypot(x1 - x0, y1 - y0).cumsum()
        gap = max(_BADGE_GAP, travelled[-1] / _MOST_BADGES)
        marks = np.arange(gap * (0.3 + self.path.run * 0.382 % 1), travelled[-1], gap)
        steps = np.unique(np.interp(marks, travelled, ends).round().astype(int))
        return steps[self.canvas.holds(self.points[steps])]

    def draw_ahead(self) -> None:
        faint = self.canvas.theme.faint(self.colour, 0.5)
        self.canvas.stroke(
            self.segments[: self._strong], faint, 1.3, self.dash, self.dense or len(self.segments) > DENSE / 4
        )
        self.canvas.scatter(self.points[self._dots.astype(int)], faint, 2.0, self.shape)

    def draw_behind(self, since: int, step: int) -> None:
        """What the steps after `since`, up to `step`, add."""
        first, last = self._ends.searchsorted((since, step), side="right")
        if last > self._strong:
            faint = self.canvas.theme.faint(self.colour, 0.4)
            self.canvas.stroke(self.segments[max(first, self._strong) : last], faint, 0.8, self.dash, self.dense)
        self.canvas.stroke(
            self.segments[first : min(last, self._strong)], self.colour, PATH_WIDTH, self.dash, self.dense
        )
        first, last = self._dots.searchsorted((since, step), side="right")
        if first < last:
            self.canvas.scatter(self.points[self._dots[first:last].astype(int)], self.colour, 2.7, self.shape)

    def draw_head(self, step: int) -> None:
        canvas, here = self.canvas, self.points[step]
        for point in self.points[self._badges[self._badges < step]]:
            canvas.marker(point, canvas.theme.paper, 3.6, self.shape, self.colour)
        # Thinning joins many steps into one segment, and the run may be part of the way along it.
        index = self._ends.searchsorted(step, side="right")
        if step and index < len(self._ends) and not self.dense and (not index or self._ends[index - 1] < step):
            x0, y0, x1, y1 = self.segments[index, :4]
            if min(x0, x1) - 1 <= here[0] <= max(x0, x1) + 1 and min(y0, y1) - 1 <= here[1] <= max(y0, y1) + 1:
                canvas.line((x0, y0), here, self.colour, PATH_WIDTH, self.dash)
        if canvas.holds(here):
            with canvas.unclipped():
                canvas.marker(here, self.colour, 5.5, self.shape, canvas.theme.paper)
        elif len(seen := self._seen[: self._seen.searchsorted(step)]):
            inner = (canvas.left, canvas.top, canvas.right, canvas.bottom)
            left_at = seen[-1]
            for x0, y0, x1, y1 in thinning.clip(self.points[left_at:][:1], self.points[left_at + 1 :][:1], inner):
                with canvas.unclipped():
                    canvas.arrowhead((x1, y1), (x1 - x0, y1 - y0), self.colour, 14)

    @cached_property
    def _seen(self) -> Array:
        """The steps after which the run leaves the view."""
        inside = self.canvas.holds(self.points)
        return np.flatnonzero(inside[:-1] & ~inside[1:])

    def behind(self, step: int) -> Array:
        """The segments that have been travelled."""
        return self.segments[: self._ends.searchsorted(step, side="right")]

    def draw_label(self, order: int, drawn: Array) -> None:
        """Along the segments that are in sight."""
        if self.path.label and len(drawn):
            shown = drawn[:: len(drawn) // 200 + 1]
            corners = np.vstack([shown[:1, :2], shown[:, 2:4]])
            self.canvas.label_along(self.path.label, corners, self.colour, 0.3 + 0.15 * (order % 4))
