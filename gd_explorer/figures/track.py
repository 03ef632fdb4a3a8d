"""A run's path laid on one canvas: the faint way ahead, the solid way behind, its head, and where it left the view."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.base.arrays import Array
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Path
from gd_explorer.plotting import thinning
from gd_explorer.plotting.canvas import DENSE, Canvas
from gd_explorer.plotting.label_search import CurveName
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import PATH_WIDTH, text_width
from gd_explorer.scene.change_words import changes_in_words

_DOTTED_STEPS = 150  # only the first steps get dots, and only where they stand apart
_DOT_GAP = 7.0  # pixels
_NO_STEPS = np.zeros(0, int)
_BADGE_GAP = 110  # pixels along a path between the markers that name it where colour cannot
_MOST_BADGES = 5
_ARROWHEAD = 14
_LONGEST_TANGLE = 3  # of the plot's diagonals: how much of a wandering path is drawn as a line
_BEGINNING = 8000  # steps, within which most tangles grow that long
_MOST_SPECKS = 1500
_CHANGE = 5.0  # the radius of a change's mark
_LEADERS = (16, 30, 50, 80)  # their lengths
_WAYS = np.array([(0.7, -0.7), (0, -1), (-0.7, -0.7), (0.7, 0.7), (0, 1), (-0.7, 0.7), (1, 0), (-1, 0)])
_TAIL = 12  # steps at most, and fewer if they are longer than the diagonal


def with_history(path: Path, solution: Solution, beside: Sequence[Path] = ()) -> Path:
    """The path with its run's gaps and changes, and with where it forks from an earlier run's path `beside` it."""
    run = solution.runs[path.run]
    if run.recorded is not None:
        return path._replace(recorded=run.recorded)
    if len(run.stretches) == 1:
        return path
    changes = changes_in_words(run.plan, solution.scene.view.symbols)[: len(run.stretches) - 1]
    if next((other for other in beside if other.run == path.run), path) is not path:  # one of its lines says it
        changes = [(step, "") for step, _words in changes]
    elders = [other for other in beside if other.run < path.run]
    fork = max((step for step, _words in changes if any(_agree(path, other, step) for other in elders)), default=0)
    is_told = fork and path.label == solution.names[path.run] and not solution.scene.runs[path.run].name
    label = "" if is_told else path.label  # its mark says all that its name would
    return path._replace(label=label, fork=fork, changes=tuple(change for change in changes if change[0] >= fork))


def _agree(path: Path, other: Path, step: int) -> bool:
    """Whether two paths are the same up to a step."""
    so_far = slice(step + 1)
    return np.array_equal(path.x[so_far], other.x[so_far]) and np.array_equal(path.y[so_far], other.y[so_far])


def _added(steps: Array, since: int, step: int) -> slice:
    """Those of these rising steps that come after `since`, up to `step`."""
    return slice(*steps.searchsorted((since, step), side="right").tolist())


class Track:
    def __init__(self, canvas: Canvas, path: Path, diverges: bool, replaces: "Track | None" = None) -> None:
        """It takes over the memory of a track that it `replaces`, which had the same path on another canvas."""
        self.canvas = canvas
        self.path = path
        self.points: Array = canvas.path_px(path.x, path.y, room=replaces.points if replaces else None)
        if path.recorded is not None:  # straight from each known point to the next
            steps = np.arange(len(self.points))
            known = self.points[path.recorded]
            self.points = np.column_stack([np.interp(steps, path.recorded, side) for side in known.T])
        self._line = self.points
        if path.fork:
            self._line = self.points.copy()
            self._line[: path.fork] = np.nan
        self.colour = getattr(canvas.theme, path.tone) if path.tone else canvas.theme.run(path.run)
        self.shape = canvas.theme.marker(path.run)
        self.dash = path.dash or canvas.theme.dash(path.run)
        last_exit = self._last_exit() if diverges else None
        if last_exit is not None and len(self.points) > _BEGINNING:
            self._line = self._line[: last_exit + 2]
        self.segments = self._thinned(path.tangles and not diverges)
        self._ends = np.ascontiguousarray(self.segments[:, 4])  # the step at which each segment ends
        self.dense = len(self.segments) > DENSE
        # A run that has left for good goes on hopping across the view. Those hops would bury the rest, so each
        # is shown only while it is the latest.
        self._strong = len(self.segments)  # how many stay
        if last_exit is not None:
            self._strong = int(self._ends.searchsorted(last_exit + 1)) + 1
        self._shows_ahead = False  # then marks that are yet to be reached show too
        self._specks = _NO_STEPS  # the steps that are only specks
        if path.tangles:
            self._untangle()
        self._dots = self._dotted_steps()

    def _thinned(self, may_end_early: bool) -> Array:
        """The line's segments. Of a long tangle only the beginning is kept, so the rest need not be thinned."""
        if may_end_early and len(self.points) > _BEGINNING:
            segments = thinning.thin(self._line[:_BEGINNING], self.canvas.box)
            if self._count_within(segments[:, 2:4] - segments[:, :2], _LONGEST_TANGLE) < len(segments):
                return segments
        return thinning.thin(self._line, self.canvas.box)

    def _untangle(self) -> None:
        """Keep the line only as far as it leaves the ground readable. Later steps are specks where they land."""
        kept = self._count_within(self.segments[:, 2:4] - self.segments[:, :2], _LONGEST_TANGLE)
        if kept >= self._strong:
            return
        self.segments = self.segments[:kept]
        self._ends = self._ends[:kept]
        self._strong = kept
        self.dense = True
        first = int(self._ends[-1]) + 1
        self._specks = np.arange(first, len(self.points), (len(self.points) - first) // _MOST_SPECKS + 1)

    def _count_within(self, moves: Array, diagonals: float) -> int:
        """How many of these (n, 2) moves it takes to cover so many of the plot's diagonals."""
        length = diagonals * math.hypot(self.canvas.rect.width(), self.canvas.rect.height())
        return int(np.hypot(*moves.T).cumsum().searchsorted(length)) + 1

    def _dotted_steps(self) -> Array:
        if self.dense or not self.path.dots:
            return _NO_STEPS
        if self.path.recorded is not None:
            steps = self.path.recorded[:_DOTTED_STEPS]
            return np.asarray(steps[self.canvas.hops(self.points[steps], _DOT_GAP)])
        fork = self.path.fork
        return fork + self.canvas.hops(self.points[fork : fork + _DOTTED_STEPS], _DOT_GAP)

    @cached_property
    def _badges(self) -> Array:
        """The steps that get a large marker, staggered between runs. The first run, which may be alone, stays plain."""
        if not (self.canvas.theme.dashed_runs and self.path.run and self.path.dots and len(self.segments)):
            return _NO_STEPS
        x0, y0, x1, y1, ends = self.segments[: self._strong].T
        travelled = np.hypot(x1 - x0, y1 - y0).cumsum()
        gap = max(_BADGE_GAP, travelled[-1] / _MOST_BADGES)
        marks = np.arange(gap * (0.3 + self.path.run * 0.382 % 1), travelled[-1], gap)
        steps = np.unique(np.interp(marks, travelled, ends).round().astype(int))
        return steps[self.canvas.holds(self.points[steps])]

    def draw_ahead(self, is_travelled: bool = False) -> None:
        """Draw the whole way faintly, unless it `is_travelled` and the way behind will cover it."""
        self._shows_ahead = True
        if is_travelled and not (self.dash or self.dense):
            return
        faint = self.canvas.theme.ahead(self.colour)
        crowded = self.dense or len(self.segments) > DENSE / 4
        self.canvas.stroke(self.segments[: self._strong], faint, 1.6, self.dash, crowded)
        self.canvas.dots(self.points[self._dots], faint, 2.0, self.shape)

    def draw_behind(self, since: int, step: int) -> None:
        """Draw what the steps after `since`, up to `step`, add."""
        strong = self.segments[: self._strong][_added(self._ends, since, step)]
        self.canvas.stroke(strong, self.colour, PATH_WIDTH, self.dash, self.dense)
        if len(self._dots):
            dots = self._dots[_added(self._dots, since, step)]
            self.canvas.dots(self.points.take(dots, axis=0), self.colour, 3.2, self.shape)
        if len(self._specks):
            specks = self._specks[_added(self._specks, since, step)]
            self.canvas.scatter(self.points[specks], self.colour, 1.5, opacity=0.6)

    def draw_head(self, step: int) -> None:
        canvas = self.canvas
        for badge in self._badges.tolist():
            if badge < step:
                canvas.marker(self.points[badge], canvas.theme.paper, 3.6, self.shape, self.colour)
        if 0 < step < len(self.points) - 1 and not self.dense:
            self._draw_part_segment(step)
        if len(self._specks):
            self._draw_tail(step)
        for change, _words in self.path.changes:
            if change <= step or self._shows_ahead:
                canvas.marker(self.points[change], canvas.theme.paper, _CHANGE + 1.5, "diamond")
                canvas.marker(self.points[change], canvas.theme.paper, _CHANGE, "diamond", self.colour)
        x, y = self.points[step].tolist()
        if canvas.holds_spot(x, y):
            canvas.whole_marker(x, y, self.colour, 5.5, self.shape, canvas.theme.paper)
        else:
            self._point_out(step)

    def _draw_tail(self, step: int) -> None:
        """Draw the latest steps boldly, on a rim that parts them from the tangle."""
        tail = self.points[max(step - _TAIL, 0) : step + 1]
        with np.errstate(all="ignore"):
            tail = tail[-1 - self._count_within(np.diff(tail[::-1], axis=0), 1) :]
        with self.canvas.as_ground():
            self.canvas.curve(tail, self.canvas.theme.paper, PATH_WIDTH + 2.5)
            self.canvas.curve(tail, self.colour, PATH_WIDTH, self.dash)

    def _draw_part_segment(self, step: int) -> None:
        """Thinning joins many steps into one segment, and the run may be part of the way along it."""
        index = self._ends.searchsorted(step, side="right")
        if index == len(self._ends) or (index and self._ends[index - 1] == step):
            return
        x0, y0, x1, y1 = self.segments[index, :4].tolist()
        x, y = self.points[step].tolist()
        if min(x0, x1) - 1 <= x <= max(x0, x1) + 1 and min(y0, y1) - 1 <= y <= max(y0, y1) + 1:
            with self.canvas.as_ground():  # or it would count as another curve beside this one
                self.canvas.line((x0, y0), (x, y), self.colour, PATH_WIDTH, self.dash)

    def _point_out(self, step: int) -> None:
        """Draw an arrowhead at the edge that points to where the run is: on its last hop, if that crossed the view."""
        canvas = self.canvas
        here = self.points[step]
        if np.isnan(here).any():
            return
        tip = np.clip(here, (canvas.left, canvas.top), (canvas.right, canvas.bottom))
        before = self.points[max(step - 1, 0)]
        for crossing in thinning.clip(before[None], here[None], (canvas.left, canvas.top, canvas.right, canvas.bottom)):
            tip = crossing[2:]
            with canvas.as_ground():
                canvas.line(crossing[:2], tip, self.colour, 1.2, self.dash)
        with canvas.unclipped(_ARROWHEAD):
            canvas.arrowhead(tip, here - tip, self.colour, _ARROWHEAD)

    def _last_exit(self) -> int | None:
        """The step after which the run leaves the view for good, if it does."""
        inside = self.canvas.holds(self.points)
        if inside[-1] or not inside.any():
            return None
        return len(inside) - 1 - int(inside[::-1].argmax())

    def name_changes(self, step: int | None = None) -> None:
        """Write what changes beside each mark, or beside those that have been reached by a step."""
        canvas = self.canvas
        for change, words in reversed(self.path.changes):
            mark = self.points[change]
            if words and (step is None or change <= step) and canvas.holds(mark):
                canvas.reserve(mark, _CHANGE)
                self._write_beside(mark, f"→ {words}")

    def _write_beside(self, mark: Array, words: str) -> None:
        """On a leader, at the nearest spot that is clear; in a tangle, at the nearest that covers no other words."""
        canvas = self.canvas
        size = np.array([text_width(words) + 6, LINE])
        spots = []
        for distance, way in product(_LEADERS, _WAYS):
            end = mark + distance * way
            room = QRectF(*(end + (np.sign(way) - 1) * size / 2), *size)
            if canvas.rect.contains(room) and not any(map(room.intersects, canvas.taken)):
                spots.append((end, room))
        if spots:
            end, room = next((spot for spot in spots if canvas.is_clear(spot[1])), spots[0])
            canvas.line(mark, end, self.colour, 1.0)
            canvas.take(room)
            canvas.text(words, (room.left() + 3, room.center().y()), self.colour)

    def draw_label(self, order: int, step: int | None = None) -> None:
        """Name the path: anywhere along it, or on the part that has been travelled by a step."""
        self.name_changes(step)
        if not self.path.label:
            return
        name = CurveName(self.path.label, self.segments, self.colour, first=0.3 + 0.15 * (order % 4))
        if step is not None:
            has_head = step > 0 and self.canvas.holds(self.points[step])
            travelled = self._ends <= step
            self.canvas.ink.so_far[id(self.segments)] = self.segments[travelled]
            name = name._replace(usable=travelled, head=self.points[step] if has_head else None)
        self.canvas.name_curve(name)
