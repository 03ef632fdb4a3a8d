"""What a figure is: a picture of one Solution, in layers that change at different speeds.

    backdrop   when `backdrop_key` or the axes change      contours, points
    runs       with each new solution                      whatever follows the runs but not the step
    paths      drawn for the figure: faint ahead, and solid as far as the step
    step       every frame                                 the current line, arrows

A figure is made anew for each solution, so it may cache freely. It knows no widget: a gesture's answer is a dictionary
of changes for `core.edits.edit`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.handles import Handle
from gd_explorer.plotting.axes import Axes
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import Dash
from gd_explorer.scene.edits import Changes

Drag = Callable[[Array], Changes]  # from the pointer's pixel

REACH = 10.0  # pixels within which a handle can be grabbed


@dataclass(frozen=True)
class Pointer:
    position: Array  # pixels
    step: int
    editing_points: bool = False
    secondary: bool = False  # the right button

    def near(self, point: Array) -> bool:
        return bool(np.hypot(*(point - self.position)) <= REACH)


@dataclass(frozen=True)
class Path:
    """A line that a run travels along, one point per step."""

    run: int  # index, which gives the colour and the marker
    x: Array
    y: Array
    label: str = ""  # written along it, if there is room
    dash: Dash = ()
    dots: bool = True
    tone: str = ""  # a colour of the theme, by name, in place of the run's


class Study(NamedTuple):
    """Work too long for the window's thread: `function(*arguments, progress)`. Equal studies are done once."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]  # hashable

    def run(self, progress: Progress) -> Any:
        return self.function(*self.arguments, progress)


def results_of(studies: Sequence[Study], progress: Progress) -> dict[Study, Any]:
    return {study: study.run(part_of(progress, index, len(studies))) for index, study in enumerate(studies)}


class Figure:
    title: str = ""  # marked with N_; a figure whose title varies overrides `heading`
    moves: ClassVar[bool] = True  # whether it changes with the step
    zoomable: ClassVar[bool] = True
    handles_move: ClassVar[bool] = False  # whether its handles change with the step
    holds_still: ClassVar[bool] = False  # it is framed on what is dragged, so it keeps its frame during a drag

    result: Any  # of `study`, set before anything else is called

    def __init__(self, solution: Solution) -> None:
        self.solution, self.scene, self.view = solution, solution.scene, solution.scene.view
        self.objective, self.run, self.chosen = solution.objective, solution.run, solution.scene.view.run

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return True

    def study(self) -> Study | None:
        return None

    def heading(self) -> str:
        return _(self.title)

    def subtitle(self, step: int) -> str:
        """Beside the heading or under it. Keep its length steady, as room is set aside from the first and last step."""
        return ""

    def axes(self) -> Axes | None:
        """None for a figure of text, which lays itself out in `canvas.rect`."""
        return None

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

    def paths(self) -> list[Path]:
        return []

    def draw_step(self, canvas: Canvas, step: int) -> None:
        """`step` is the timeline's; `self.solution.step_of(index, step)` is a run's own."""

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        """What can be dragged, the topmost last. A drag anywhere else pans."""
        return []

    def grab(self, canvas: Canvas, pointer: Pointer) -> Drag | None:
        """What dragging from here does. None pans."""
        return None

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """A change to "view.step" moves the player."""
        return None

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        return ""

    def is_framed(self, canvas: Canvas) -> bool:
        """Whether a canvas that was held still during a drag still shows what matters."""
        return False

    def shows(self, layer: str) -> bool:
        return layer in self.view.layers

    def own_step(self, step: int) -> int:
        """The chosen run's step."""
        return self.solution.step_of(self.chosen, step)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.objective.symbols(self.view.notation)

    def move_start(self, theta: Array, index: int | None = None) -> Changes:
        """Move a run's start, and that of every run which shares it, so that a race stays fair."""
        runs, point = self.scene.runs, self.objective.point
        old, new = point(runs[self.chosen if index is None else index].start), self.objective.start_at(theta)
        return {"runs": tuple(replace(run, start=new) if (point(run.start) == old).all() else run for run in runs)}
