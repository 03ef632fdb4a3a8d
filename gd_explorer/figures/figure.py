"""What a figure is: a picture of one Solution, in layers that change at different speeds.

    backdrop   when `backdrop_key` or the axes change      contours, points
    runs       with each new solution                      whatever follows the runs but not the step
    paths      drawn for the figure: faint ahead, and solid as far as the step
    step       every frame                                 the current line, arrows

A figure is made anew for each solution, so it may cache freely. It knows no widget: a gesture's answer is a dictionary
of changes for `scene.edits.edit`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.handles import REACH, Handle
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import Dash
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.view import Zoom


@dataclass(frozen=True)
class Pointer:
    """Where the hand is, for a click or a readout."""

    position: Array  # pixels
    step: int
    editing_points: bool = False
    secondary: bool = False  # the right button

    def near(self, point: Array) -> bool:
        return bool(np.hypot(*(point - self.position)) <= REACH)


class Path(NamedTuple):
    """A line that a run travels along, one point per step."""

    run: int  # index, which gives the colour and the marker
    x: Array
    y: Array
    label: str = ""  # written along it, if there is room
    dash: Dash = ()
    dots: bool = True
    tone: str = ""  # a colour of the theme, by name, in place of the run's
    tangles: bool = False  # whether it may wander over the same ground until it has buried it
    recorded: NDArray[np.int_] | None = None  # the steps that are known, if not all are
    fork: int = 0  # up to this step it lies on another path, which is drawn in its place
    changes: tuple[tuple[int, str], ...] = ()  # the steps where its settings change, and what is written there


class Study(NamedTuple):
    """Work too long for the window's thread: `function(*arguments, progress)`. Equal studies are done once."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]  # hashable

    def run(self, progress: Progress) -> Any:
        return self.function(*self.arguments, progress)


def results_of(studies: Sequence[Study], progress: Progress) -> dict[Study, Any]:
    return {study: study.run(part_of(progress, index, len(studies))) for index, study in enumerate(studies)}


def under_zoom(axes: Axes, zoom: Zoom) -> Axes:
    x = axes.x.spanning(*sorted(map(axes.x.warp, zoom.x)))
    y = axes.y.spanning(*sorted(map(axes.y.warp, zoom.y)))
    return replace(axes, x=x, y=y)


class Figure:
    panel: ClassVar[str] = ""  # the name of its record; a part of another figure has none
    moves: ClassVar[bool] = True  # whether it changes with the step
    zoomable: ClassVar[bool] = True
    handles_move: ClassVar[bool] = False  # whether its handles change with the step

    shows_handles = False  # set by the board: in the window, but not while presenting
    result: Any  # of `study`, set before anything else is called

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.scene = solution.scene
        self.view = solution.scene.view
        self.objective = solution.objective
        self.run = solution.run
        self.chosen = self.view.run  # the index of `run`

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        """Whether the figure makes sense for a solution."""
        return True

    def study(self) -> Study | None:
        """The long work that must be done before the figure can be drawn, if there is any."""
        return None

    def heading(self) -> str:
        return _(PANELS[self.panel].title) if self.panel else ""

    def subtitle(self, step: int) -> str:
        """The text by the heading. Keep its length steady, as room is set aside from the first and last step."""
        return ""

    def axes(self) -> Axes | None:
        """The ranges to show. A figure of text has none, and lays itself out in `canvas.rect`."""
        return None

    def blank_axes(self) -> Axes | None:
        """The axes' names and scales, over any ranges. A zoom needs no more, and holds the frame in every drag."""
        return self.axes()

    def zoom_of(self, name: str) -> Zoom | None:
        return next((zoom for zoom in self.view.zooms if zoom.panel == name), None)

    def zoomed_axes(self, name: str) -> Axes | None:
        """The axes as the user has zoomed this panel, or None if there is no zoom."""
        zoom = self.zoom_of(name)
        axes = self.blank_axes() if zoom and self.zoomable else None
        return None if zoom is None or axes is None else under_zoom(axes, zoom)

    def inset_axes(self) -> Axes | None:
        """The axes that its small plots share, if it is made of several."""
        return None

    def kept_in_view(self) -> list[Path]:
        """What the axes grow to hold, step by step, when the runs explode."""
        return self.paths() if self.zoomable else []

    def prepare(self, canvas: Canvas) -> None:
        """Do ahead, perhaps on another thread, whatever drawing needs that looks at every step."""

    def backdrop_key(self) -> object:
        """Whatever the backdrop depends on, besides the axes, the theme and the view's layers."""
        return self.solution

    def draw_backdrop(self, canvas: Canvas) -> None:
        pass

    @property
    def ground_moves(self) -> bool:
        """Whether `draw_under_paths` is needed. Then nothing above the backdrop can be kept between frames."""
        return False

    def draw_under_paths(self, canvas: Canvas, step: int) -> None:
        pass

    def draw_runs(self, canvas: Canvas) -> None:
        pass

    def draw_endings(self, canvas: Canvas) -> None:
        """Draw, with the way ahead, where the runs will end. The last step draws over all of it in solid lines."""

    def paths(self) -> list[Path]:
        return []

    def draw_step(self, canvas: Canvas, step: int) -> None:
        """Draw what moves. `step` is the timeline's; `self.solution.step_of(index, step)` is a run's own."""

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        """What can be dragged, the topmost last. A drag anywhere else pans."""
        return []

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """What a click changes. A change to "view.step" moves the player."""
        return None

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        """The readout for the spot under the pointer, which stands in for the subtitle."""
        return ""

    def is_framed(self, canvas: Canvas) -> bool:
        """Whether a canvas that was held still during a drag still shows what matters."""
        return False

    def shows(self, layer: str) -> bool:
        return layer in self.view.layers

    def is_lowest(self, minimum: int) -> bool:
        """Whether the known minimum with this index is as low as the loss goes."""
        surface = self.run.surface
        is_level = minimum == 0 or surface.excess(surface.minima[minimum]) < self.run.near_enough
        return self.objective.has_minimum and bool(is_level)

    def own_step(self, step: int) -> int:
        """The chosen run's step."""
        return self.solution.step_of(self.chosen, step)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.objective.symbols(self.view.notation)

    @property
    def can_move_start(self) -> bool:
        """Whether the chosen run is on show, and would follow its start."""
        return not (self.scene.run.hidden or self.run.is_given)

    def distinct_starts(self) -> list[int]:
        """The shown runs, without those whose start lies under that of a later one."""
        on_top = {
            self.scene.runs[index].start: index
            for index in self.solution.shown
            if not self.solution.runs[index].is_given
        }
        return list(on_top.values())

    def move_start(self, theta: Array, index: int | None = None) -> Changes:
        """Move a run's start, and that of every run which shares it, so that a race stays fair."""
        runs = self.scene.runs
        point = self.objective.point
        old = self.solution.runs[self.chosen if index is None else index].theta[0]
        new = self.objective.start_at(theta)
        moved = [
            structs.replace(run, start=new) if run.path is None and (point(run.start) == old).all() else run
            for run in runs
        ]
        return {"runs": tuple(moved)}


def studies_needed_by(figures: Iterable[Figure]) -> list[Study]:
    """The slow work that these figures need, each piece once."""
    return list(dict.fromkeys(study for figure in figures if (study := figure.study())))
