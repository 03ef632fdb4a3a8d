"""How each run ended, as a table."""

import math
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QRectF

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.notes import best_in_words
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.scene.edits import Changes

_PITCH = 26  # pixels from row to row, before the table is enlarged
_LARGEST_ZOOM = 2.5
_FILLED = 0.7  # of the height, up to which the table grows


class _ResultColumn(NamedTuple):
    cells: tuple[str, ...]  # the head first
    width: float


class Results(Figure):
    panel = "results"
    moves = False

    def subtitle(self, step: int) -> str:
        if not self.objective.has_minimum:
            return ""
        return best_in_words(self.objective)

    @property
    def _order(self) -> list[int]:
        """The index of the run in each row."""
        return sorted(self.solution.shown)

    @property
    def _names(self) -> list[str]:
        """The first column, with its head."""
        return [_("Run"), *(self.solution.names[index] for index in self._order)]

    @cached_property
    def _accuracies(self) -> list[str]:
        """Each row's accuracy at its last step."""
        classifier = self.solution.classifier
        assert classifier
        runs = (self.solution.runs[index] for index in self._order)
        return ["–" if run.verdict == "diverged" else f"{classifier.accuracy(run.fit(-1)):.1%}" for run in runs]

    def _name_width(self, size: int) -> float:
        return max(text_width(name, size) for name in self._names) + 40

    def _zoom(self, room: QRectF) -> float:
        """How much the table is enlarged, which is only as far as all of it still fits."""
        width = self._name_width(TEXT) + sum(column.width for column in self._columns(math.inf, 0, TEXT))
        height = _PITCH * len(self._names)
        return max(min(room.width() / (width + 1), _FILLED * room.height() / height, _LARGEST_ZOOM), 1.0)

    def _pitch(self, height: float) -> float:
        return min(height / len(self._names), _PITCH)

    def _columns(self, width: float, name_width: float, size: int) -> list[_ResultColumn]:
        """The verdicts, and the columns of numbers that have room. Names matter more than counts."""
        runs = [self.solution.runs[index] for index in self._order]

        def column(*cells: str) -> _ResultColumn:
            return _ResultColumn(cells, max(text_width(cell, size) for cell in cells) + 14)

        verdicts = column(_("Verdict"), *("…" if run.is_growing else _(VERDICTS[run.verdict]) for run in runs))
        steps = column(_("Steps"), *(f"{_steps_of(run):,}" for run in runs))
        epochs = column(_("Epochs"), *("–" if run.is_given else number(run.epochs(_steps_of(run)), 4) for run in runs))
        losses = column(_("Loss"), *(number(run.loss[-1], 2 if run.verdict == "diverged" else 6) for run in runs))
        rates = column(self.view.symbols.rate, *map(_rate_of, runs))
        columns = [verdicts, steps, losses]
        spares = [steps]
        if any(run.has_batches for run in runs):  # otherwise an epoch is a step
            columns.insert(2, epochs)
            spares.append(epochs)
        if self.solution.classifier:
            columns.append(column(_("Accuracy"), *self._accuracies))
            spares.append(columns[-1])
        if len(self.scene.runs) == 1 or any(run.name for run in self.scene.runs):  # other names hold the rate
            columns.insert(1, rates)
            spares.insert(0, rates)
        for spare in spares:
            if min(name_width - 20, width / 2) + sum(each.width for each in columns) > width:
                columns = [each for each in columns if each is not spare]
        return columns

    def draw_backdrop(self, canvas: Canvas) -> None:
        zoom = self._zoom(canvas.rect)
        room = QRectF(0, 0, canvas.rect.width() / zoom, canvas.rect.height() / zoom)
        with canvas.moved((canvas.left, canvas.top), zoom):
            self._draw_table(canvas.inset(room, None))

    def _draw_table(self, canvas: Canvas) -> None:
        theme = canvas.theme
        pitch = self._pitch(canvas.rect.height())
        size = max(min(TEXT, int(pitch)), 6)
        names = self._names
        name_width = self._name_width(size)
        verdicts, *numbers = self._columns(canvas.rect.width(), name_width, size)
        rest = verdicts.width + sum(column.width for column in numbers)
        name_width = min(name_width, canvas.rect.width() - rest)
        right = canvas.left + name_width + rest
        for row, index in enumerate([None, *self._order]):  # the heads, then the runs
            y = canvas.top + pitch * (row + 0.5)
            colour, rule = (theme.muted, theme.rule) if index is None else (theme.ink, theme.grid)
            canvas.line((canvas.left, y + pitch / 2), (right, y + pitch / 2), rule)
            if index is not None:
                canvas.marker((canvas.left + 6, y), theme.run(index), 4.5, theme.marker(index))
            name = elided(names[row], max(name_width - 20, 0), size, middle=True)
            canvas.text(name, (canvas.left + 18, y), colour, size=size)
            diverged = index is not None and self.solution.runs[index].verdict == "diverged"
            x = canvas.left + name_width
            canvas.text(verdicts.cells[row], (x + 8, y), theme.alarm if diverged else colour, size=size)
            x += verdicts.width
            for column in numbers:
                x += column.width
                canvas.text(column.cells[row], (x, y), colour, (1, 0.5), size)

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Choose the run under the pointer."""
        pitch = self._zoom(canvas.rect) * self._pitch(canvas.rect.height())
        row = int((pointer.position[1] - canvas.top) // pitch) - 1
        return {"view.run": self._order[row]} if 0 <= row < len(self._order) else None


def _rate_of(run: Trajectory) -> str:
    """Its rate, or its first and last if they differ."""
    ends = (run.stretches[0].spec, run.spec)
    return " → ".join(dict.fromkeys(number(spec.learning_rate) if spec.has_rate else "–" for spec in ends))


def _steps_of(run: Trajectory) -> int:
    """The steps that its verdict names: those that it needed to converge, or else all that it took."""
    return run.steps if run.converged_at is None else run.converged_at
