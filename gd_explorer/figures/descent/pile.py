"""Each parameter's squared gradients piling up, and its own rate shrinking under them, with the numbers."""

import math
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.piles import Piled, piled, piles_in
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import _
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.walker import Updates
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import TEXT, Theme, text_width
from gd_explorer.teaching.worked_step.replays import Replays

_EARLY = 40  # updates that set the bars' scales
_DIGITS = 4
_COLUMNS = 8  # in a row's history
_THINNEST = 2.0  # pixels, of a bar that would otherwise vanish

# In more room than this it is enlarged. In less it loses the working, and then the last line.
_WIDTH = 390.0
_NAME_WIDTH = 24.0
_HISTORY_WIDTH = 64.0
_VALUE_WIDTH = 84.0
_RULE = 21.0
_RULE_SIZE = 14
_LINE = 16.0
_BAR = 11.0
_THICKEST_BAR = 36.0  # in a tall panel
_GAP = 4.0


class _Bar(NamedTuple):
    """One parameter's pile or rate."""

    name: str
    working: str
    value: float
    early: Array  # its values at the first updates


class _BarGroup(NamedTuple):
    """Bars on one scale, under the rule that gives them."""

    rule: str
    colour: str
    bars: list[_Bar]


def _piling_parts(run: Trajectory) -> list[Trajectory]:
    """The run in each of the stretches that build its latest pile. There are none if it never has one."""
    by_optimizer = (list(parts) for _name, parts in groupby(run.by_stretch, lambda part: part.spec.optimizer))
    return next((parts for parts in reversed(list(by_optimizer)) if parts[0].optimizer.pile), [])


class PileFigure(Figure):
    panel = "pile"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return any(map(_piling_parts, solution.runs))

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        candidates = (self.chosen, *sorted(solution.shown), *range(len(solution.runs)))
        self.index = next(index for index in candidates if _piling_parts(solution.runs[index]))
        parts = _piling_parts(solution.runs[self.index])
        self.piling = parts[-1]
        self._span = range(parts[0].span.start, parts[-1].span.stop)
        assert self.piling.optimizer.pile
        self.kind = self.piling.optimizer.pile
        self.parameters = solution.pair[: self.objective.parameters]
        self._replays = Replays(self.piling, self._span)

    def subtitle(self, step: int) -> str:
        return _(self.piling.optimizer.title)

    @cached_property
    def _early(self) -> Updates:
        return self.piling.updates(self._span.start, max(min(_EARLY, len(self._span)), 1))

    @cached_property
    def _early_piles(self) -> Array:
        return piles_in(self.piling, self._early.memory_after)

    def _leaving(self, step: int) -> int:
        return self._replays.leaving(self.solution.step_of(self.index, step))

    def at(self, step: int) -> list[Piled]:
        """For each of `parameters`, the update that leaves a step of the timeline."""
        updates, place = self._replays.around(self._leaving(step))
        return [
            piled(self.piling.during(self._leaving(step)), updates, place, parameter) for parameter in self.parameters
        ]

    def _name(self, parameter: int) -> str:
        return self.symbols[parameter] + self.piling.surface.prime

    # The words

    def pile_text(self, now: Piled) -> str:
        numbers = {"before": number(now.before, _DIGITS), "pile": number(now.pile, _DIGITS)}
        square = _bracketed(now.gradient) + "²"
        if self.kind.is_sum:
            return _("pile = {before} + {square} = {pile}").format(square=square, **numbers)
        return _("pile = {pile}, from {before} and {square}").format(square=square, **numbers)

    def rate_text(self, now: Piled) -> str:
        root = "√" + _bracketed(now.pile)
        if not math.isclose(now.rate * math.sqrt(now.pile), now.base, rel_tol=1e-4):
            root = f"({root} + ε)"
        text = _("own rate = {base} / {root} = {rate}")
        return text.format(base=number(now.base, _DIGITS), root=root, rate=number(now.rate, _DIGITS))

    def comparison(self, rows: list[Piled]) -> str:
        """How the two rates differ, if there are two."""
        if len(rows) < 2 or not all(0 < row.rate < math.inf for row in rows):
            return ""
        slow, quick = sorted(zip((row.rate for row in rows), self.parameters, strict=True))
        ratio = quick[0] / slow[0]
        if ratio < 1.05:
            return _("The two rates are about the same.")
        text = _("{quick} gets {ratio} times the rate of {slow}.")
        return text.format(quick=self._name(quick[1]), slow=self._name(slow[1]), ratio=number(round_to(ratio, 3)))

    # The picture

    def _groups(self, rows: list[Piled], theme: Theme) -> list[_BarGroup]:
        piles = []
        rates = []
        for parameter, now in zip(self.parameters, rows, strict=True):
            name = self._name(parameter)
            piles.append(_Bar(name, self.pile_text(now), now.pile, self._early_piles[:, parameter]))
            rates.append(_Bar(name, self.rate_text(now), now.rate, self._early.effective_rate[:, parameter]))
        rate_rule = _("own rate = {s.rate} / √pile").format(s=self.view.symbols)
        return [
            _BarGroup(_(self.kind.title), theme.data, piles),
            _BarGroup(rate_rule, theme.run(self.index), rates),
        ]

    def draw_step(self, canvas: Canvas, step: int) -> None:
        now = self.piling.during(self.solution.step_of(self.index, step))
        if now.optimizer is not self.piling.optimizer or now.span.start < self._span.start:
            text = _("This pile is for steps {first:,} to {last:,}.").format(
                first=self._span.start, last=self._span.stop
            )
            canvas.text(elided(text, canvas.rect.width()), (canvas.left, canvas.top), canvas.theme.muted, (0, 0))
            return
        rows = self.at(step)
        count = 2 * len(rows)
        fixed = 2 * (_RULE + _GAP) + _LINE + 2
        needed = fixed + count * (_LINE + _BAR + _GAP)
        scale = float(np.clip(min(canvas.rect.width() / _WIDTH, canvas.rect.height() / needed), 1, 1.7))
        room = canvas.rect.height() / scale
        pitch = float(np.clip((room - fixed) / count, _LINE, _LINE + _THICKEST_BAR + _GAP))
        with canvas.moved((canvas.left, canvas.top), scale):
            page = canvas.inset(QRectF(0, 0, canvas.rect.width() / scale, room), None)
            top = 0.0
            for group in self._groups(rows, canvas.theme):
                _draw_group(page, group, top, pitch, self._leaving(step) - self._span.start)
                top += _RULE + pitch * len(rows) + _GAP
            if top + _LINE <= room + 1:
                text = elided(self.comparison(rows), page.right, _RULE_SIZE, bold=True)
                page.text(text, (0, top), page.theme.ink, (0, 0), _RULE_SIZE, bold=True)


def _draw_group(page: Canvas, group: _BarGroup, top: float, pitch: float, step: int) -> None:
    """Draw a row for each bar. One that is high enough has its working over it, and otherwise its value beside it."""
    ink = page.theme.ink
    history_left = page.right - _HISTORY_WIDTH
    size = _RULE_SIZE if text_width(group.rule, _RULE_SIZE, bold=True) < history_left else TEXT
    page.text(elided(group.rule, page.right, size, bold=True), (0, top), ink, (0, 0), size, bold=True)
    if text_width(group.rule, size, bold=True) < history_left:
        page.text(_("so far"), (history_left + _HISTORY_WIDTH / 2, top + 2), ink, (0.5, 0))
    values = np.concatenate([np.append(bar.early, bar.value) for bar in group.bars])
    full = _largest(values)
    for place, bar in enumerate(group.bars):
        row = QRectF(_NAME_WIDTH, top + _RULE + pitch * place, history_left - 12 - _NAME_WIDTH, pitch - _GAP)
        slot = QRectF(row)
        if row.height() >= _LINE + _BAR / 2:
            slot.setTop(row.top() + _LINE)
            fits = text_width(bar.working) <= row.width() + 10
            page.text(bar.working if fits else number(bar.value, _DIGITS), (row.left(), row.top()), ink, (0, 0))
        else:
            slot.setWidth(row.width() - _VALUE_WIDTH)
            page.text(number(bar.value, _DIGITS), (row.right(), row.center().y()), ink, (1, 0.5))
        page.text(bar.name, (0, slot.center().y() - 1), ink, size=_RULE_SIZE, bold=True)
        page.rectangle((slot.left(), slot.top()), (slot.right(), slot.bottom()), page.theme.grid)
        length = max(_share(bar.value, full) * slot.width(), _THINNEST)
        page.rectangle((slot.left(), slot.top()), (slot.left() + length, slot.bottom()), group.colour)
        _draw_history(page, QRectF(history_left, row.top(), _HISTORY_WIDTH, row.height()), bar, group.colour, step)


def _draw_history(page: Canvas, room: QRectF, bar: _Bar, colour: str, step: int) -> None:
    """Draw a column for each step so far, which shows the trend of even a tiny bar. Dots stand for steps left out."""
    pitch = room.width() / _COLUMNS
    shown = step if step < _COLUMNS else _COLUMNS - 3
    columns = dict(enumerate(bar.early[:shown].tolist()))
    now = min(step, _COLUMNS - 1)
    columns[now] = bar.value
    if shown < step:
        page.text("…", (room.left() + (shown + 1) * pitch, room.bottom()), page.theme.ink, (0.5, 1))
    full = _largest(np.append(bar.early[:_COLUMNS], bar.value))
    for place, value in columns.items():
        left = room.left() + place * pitch
        top = room.bottom() - max(_share(value, full) * room.height(), 1)
        fill = colour if place == now else page.theme.faint(colour, 0.6)
        page.rectangle((left, top), (left + pitch - 1.5, room.bottom()), fill)


def _largest(values: Array) -> float:
    return float(values[np.isfinite(values)].max(initial=0))


def _share(value: float, full: float) -> float:
    return min(value / full, 1.0) if full > 0 and value > 0 else 0.0


def _bracketed(value: float) -> str:
    """A number to be squared or rooted, in brackets if it has a sign or a power of ten."""
    text = number(value, _DIGITS)
    return text if set(text) <= set("0123456789.,") else f"({text})"
