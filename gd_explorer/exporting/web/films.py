"""A solution as the player gets it: its panels at the kept steps, for each shape of screen and each theme."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRect

from gd_explorer.base.progress import Progress, between, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.picture import StudyResults
from gd_explorer.exporting.web.archive import Archive
from gd_explorer.exporting.web.kept_steps import finer_steps, needed_steps
from gd_explorer.exporting.web.recorder import Recorder
from gd_explorer.exporting.web.words import LineAt
from gd_explorer.figures.board import Board
from gd_explorer.figures.framing.marks import marks_on
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.framing.titles import heading_of
from gd_explorer.figures.readouts import count_at
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import Theme

# In logical pixels:
_WIDE = QRect(0, 0, 880, 470)
_NARROW = QRect(0, 0, 360, 640)  # a phone, on which the panels may run on below
_NARROW_PLOT = 235  # the height of one among several
_NARROW_ALONE = 360
_NARROW_WITHOUT_AXES = 470  # such a figure holds text, or several plots of its own


@dataclass(frozen=True)
class Allowance:
    """What some films may take, unless the steps that they need take more."""

    size: int  # bytes, for them all
    steps: int  # for each


@dataclass(frozen=True)
class Studio:
    """What the films of one page share."""

    archive: Archive
    themes: Mapping[str, Theme]
    studies: StudyResults


class _PanelFilm:
    """One panel in two layers, of which the lower seldom changes and so need not be drawn again."""

    def __init__(self, panel: Panel, archive: Archive) -> None:
        self._panel = panel
        self._archive = archive
        self._canvas: Canvas | None = None  # that `_still` was drawn on
        self._still = (0, 0)
        self.frames: dict[int, tuple[int, ...]] = {}

    def record(self, step: int) -> None:
        panel = self._panel
        panel.follow(step)
        ground_moves = panel.figure.ground_moves
        if panel.canvas is not self._canvas:
            self._canvas = panel.canvas
            still = Recorder()
            panel.paint_backdrop(still)
            if not ground_moves:
                panel.paint_runs(still, step)
            self._still = self._archive.add(still.drawn)
        moving = Recorder()
        if ground_moves:
            panel.paint_runs(moving, step)
        panel.paint_behind(moving, 0, step)
        panel.paint_step(moving, step)
        for mark in marks_on(panel, step):
            mark.draw(moving)
        self.frames[step] = (*self._still, *self._archive.add(moving.drawn))


class _BoardFilm:
    def __init__(self, board: Board, archive: Archive) -> None:
        self._board = board
        self.panels = {name: _PanelFilm(panel, archive) for name, panel in board.panels.items()}
        key = Recorder()
        board.draw_key(key)
        self._key = archive.add(key.drawn)

    def for_player(self, steps: Sequence[int]) -> dict[str, object]:
        board = self._board
        panels = []
        for name, film in self.panels.items():
            figure = board.panels[name].figure
            panels.append(
                {
                    "box": board.places[name].rect.getRect(),
                    "name": heading_of(figure) or figure.heading(),
                    "columns": list(zip(*(film.frames[step] for step in steps), strict=True)),
                }
            )
        key = {"box": board.key_rect.getRect(), "columns": [[number] for number in self._key]}
        return {"width": board.rect.width(), "height": board.rect.height(), "key": key, "panels": panels}


class Film:
    """`named` steps are kept whatever the room. A film that is not `playable` has those alone."""

    def __init__(self, solution: Solution, studio: Studio, named: Iterable[int] = (), playable: bool = True) -> None:
        self.solution = solution
        self.needed = needed_steps(solution, named) if playable else set(named)
        self.finer = list(finer_steps(solution)) if playable else []
        self.steps: set[int] = set()
        self._boards: dict[str, _BoardFilm] = {}
        for name, theme in studio.themes.items():
            wide = Board(solution, _WIDE, theme, studies=studio.studies)
            stacked = partial(_stacked, [panel.axes is not None for panel in wide.panels.values()])
            narrow = Board(solution, _NARROW, theme, studies=studio.studies, cells=stacked)
            self._boards[f"wide {name}"] = _BoardFilm(wide, studio.archive)
            self._boards[f"narrow {name}"] = _BoardFilm(narrow, studio.archive)

    def record(self, steps: set[int]) -> None:
        """A panel at a time, so that like drawings lie together and compress."""
        new = sorted(steps - self.steps)
        self.steps |= steps
        for board in self._boards.values():
            for panel in board.panels.values():
                for step in new:
                    panel.record(step)

    def for_player(self, line: LineAt | None, remarks: Sequence[str]) -> dict[str, object]:
        solution = self.solution
        steps = sorted(self.steps)
        return {
            "steps": steps,
            "rest": solution.resting_step,
            "isEven": solution.morphs,
            "logPace": solution.log_pace,
            "run": solution.scene.view.run,
            "counts": [count_at(solution, step) for step in steps],
            "lines": [line(step) for step in steps] if line else [],
            "remarks": [remark for remark in remarks if remark],
            "boards": {name: board.for_player(steps) for name, board in self._boards.items()},
        }


def _stacked(with_axes: Sequence[bool], count: int, rect: QRect) -> list[QRect]:
    """A cell for each panel, each under the one before."""
    plot_height = _NARROW_ALONE if count == 1 else _NARROW_PLOT
    cells = []
    top = rect.top()
    for has_axes in with_axes:
        cells.append(QRect(0, top, rect.width(), plot_height if has_axes else _NARROW_WITHOUT_AXES))
        top += cells[-1].height()
    return cells


def record(films: Sequence[Film], archive: Archive, allowance: Allowance, progress: Progress = unwatched) -> None:
    """Record the steps that the films need, and then finer ones for as long as the allowance lasts."""
    empty = archive.weight()
    for film in watched(films, between(progress, 0, 0.3)):
        film.record(film.needed)
    levels = max(len(film.finer) for film in films)
    weight = archive.weight()
    each = 0.0  # bytes for a step. The first ones, which bring the backdrops, say nothing of that.
    for level in range(levels):
        playable = [film for film in films if film.finer]
        added = [len(film.finer[level] - film.steps) for film in playable]
        longest = max(len(film.finer[level] | film.steps) for film in playable)
        if weight - empty + each * sum(added) > allowance.size or longest > allowance.steps:
            break
        share = between(progress, 0.3 + 0.7 * level / levels, 0.3 + 0.7 * (level + 1) / levels)
        for film in watched(playable, share):
            film.record(film.finer[level])
        if sum(added):
            each = (archive.weight() - weight) / sum(added)
            weight = archive.weight()
