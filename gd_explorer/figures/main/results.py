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
from gd_explorer.scene.run_names import split_rate

_PITCH = 26  # pixels from row to row, before the table is enlarged
_LARGEST_ZOOM = 2.5
_FILLED = 0.7  # of the height, up to which the table grows


class _ResultColumn(NamedTuple):
    cells: tuple[str, ...]  # the head first
    width: float
    is_verdict: bool = False

    @property
    def is_uniform(self) -> bool:
        """Whether it says the same of several runs."""
        return len(self.cells) > 2 and len(set(self.cells[1:])) == 1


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

    @property
    def _short_names(self) -> list[str]:
        """The same without the rates, but for those that alone tell two runs apart."""
        head, *names = self._names
        runs = (self.scene.runs[index] for index in self._order)
        short = [split_rate(run, name, self.view.symbols)[0] for run, name in zip(runs, names, strict=True)]
        return [head, *(cut if cut and short.count(cut) == 1 else name for cut, name in zip(short, names, strict=True))]

    @cached_property
    def _accuracies(self) -> list[str]:
        """Each row's accuracy at its last step."""
        classifier = self.solution.classifier
        assert classifier
        runs = (self.solution.runs[index] for index in self._order)
        return ["–" if run.verdict == "diverged" else f"{classifier.accuracy(run.fit(-1)):.1%}" for run in runs]

    def _zoom(self, room: QRectF) -> float:
        """How much the table is enlarged, which is only as far as all of it still fits."""
        width = _name_width(self._names, TEXT) + sum(column.width for column in self._columns(math.inf, TEXT))
        height = _PITCH * len(self._names)
        return max(min(room.width() / (width + 1), _FILLED * room.height() / height, _LARGEST_ZOOM), 1.0)

    def _pitch(self, height: float) -> float:
        return min(height / len(self._names), _PITCH)

    def _columns(self, width: float, size: int) -> list[_ResultColumn]:
        """The columns that have room beside the names. Those that tell the runs apart are the last to go."""
        runs = [self.solution.runs[index] for index in self._order]

        def column(*cells: str) -> _ResultColumn:
            return _ResultColumn(cells, max(text_width(cell, size) for cell in cells) + 14)

        verdicts = column(_("Verdict"), *("…" if run.is_growing else _(VERDICTS[run.verdict]) for run in runs))
        verdicts = verdicts._replace(is_verdict=True)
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
        converged = [run.verdict == "converged" for run in runs]
        if sum(converged) > 1:  # they end at one loss, so it is the steps that say who won
            spares.insert(spares.index(steps), losses)

        def make_room(name_width: float, spares: list[_ResultColumn]) -> None:
            for spare in spares:
                if spare in columns and name_width - 20 + sum(each.width for each in columns) > width:
                    columns.remove(spare)

        make_room(_name_width(self._names, size), [each for each in spares if each.is_uniform])
        short_width = _name_width(self._short_names, size)
        if verdicts.is_uniform and all(converged):  # any other verdict changes what the steps mean
            make_room(short_width, [verdicts])
        make_room(min(short_width, width / 2 + 20), spares)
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
        columns = self._columns(canvas.rect.width(), size)
        rest = sum(column.width for column in columns)
        name_room = canvas.rect.width() - rest
        names = self._names if _name_width(self._names, size) - 20 <= name_room else self._short_names
        name_width = min(_name_width(names, size), name_room)
        right = canvas.left + name_width + rest
        for row, index in enumerate([None, *self._order]):  # the heads, then the runs
            y = canvas.top + pitch * (row + 0.5)
            colour, rule = (theme.muted, theme.rule) if index is None else (theme.ink, theme.grid)
            canvas.line((canvas.left, y + pitch / 2), (right, y + pitch / 2), rule)
            if index is not None:
                canvas.marker((canvas.left + 6, y), theme.run(index), 4.5, theme.marker(index))
            ends_in_setting = "=" in names[row]
            name = elided(names[row], max(name_width - 19, 0), size, middle=ends_in_setting)
            canvas.text(name, (canvas.left + 18, y), colour, size=size)
            diverged = index is not None and self.solution.runs[index].verdict == "diverged"
            x = canvas.left + name_width
            for column in columns:
                if column.is_verdict:
                    canvas.text(column.cells[row], (x + 8, y), theme.alarm if diverged else colour, size=size)
                else:
                    canvas.text(column.cells[row], (x + column.width, y), colour, (1, 0.5), size)
                x += column.width

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        """Choose the run under the pointer."""
        pitch = self._zoom(canvas.rect) * self._pitch(canvas.rect.height())
        row = int((pointer.position[1] - canvas.top) // pitch) - 1
        return {"view.run": self._order[row]} if 0 <= row < len(self._order) else None


def _name_width(names: list[str], size: int) -> float:
    """The width of the first column, with its markers and a gap that it can do without."""
    return max(text_width(name, size) for name in names) + 40


def _rate_of(run: Trajectory) -> str:
    """Its rate, or its first and last if they differ."""
    ends = (run.stretches[0].spec, run.spec)
    return " → ".join(dict.fromkeys(number(spec.learning_rate) if spec.has_rate else "–" for spec in ends))


def _steps_of(run: Trajectory) -> int:
    """The steps that its verdict names: those that it needed to converge, or else all that it took."""
    return run.steps if run.converged_at is None else run.converged_at
