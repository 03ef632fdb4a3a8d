"""Each parameter's squared gradients piling up, and its own rate shrinking under them, with the numbers."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.piles import Piled, piled, piles_in
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.runs.walker import Updates
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import text_width
from gd_explorer.teaching.worked_step.replays import Replays

_EARLY = 40  # updates that set the bars' scales, and that get a block each
_DIGITS = 4
_NARROWEST_BLOCK = 3  # pixels

# In more room than this it is enlarged. In less it loses the last line, and then the second parameter.
_WIDTH = 390.0
_NAME_WIDTH = 34.0
_LINE = 18.0
_BAR = 13.0
_THICKEST_BAR = 48.0  # in a tall panel
_ROW = 2 * (_LINE + _BAR) + 14  # for one parameter
_FOOT = 18.0


class PileFigure(Figure):
    panel = "pile"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return any(run.optimizer.pile for run in solution.runs)

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        candidates = (self.chosen, *sorted(solution.shown), *range(len(solution.runs)))
        self.index = next(index for index in candidates if solution.runs[index].optimizer.pile)
        self.piling = solution.runs[self.index]
        assert self.piling.optimizer.pile
        self.kind = self.piling.optimizer.pile
        self.parameters = solution.pair[: self.objective.parameters]
        self._replays = Replays(self.piling)

    def subtitle(self, step: int) -> str:
        rule = _("own rate = {s.rate} / √pile").format(s=self.view.symbols)
        return f"{labeled(_(self.piling.optimizer.title), rule)} · {_(self.kind.title)}"

    @cached_property
    def _early(self) -> Updates:
        return self.piling.updates(0, max(min(_EARLY, self.piling.steps), 1))

    @cached_property
    def _early_piles(self) -> Array:
        return piles_in(self.piling, self._early.memory_after)

    def _leaving(self, step: int) -> int:
        return self._replays.leaving(self.solution.step_of(self.index, step))

    def at(self, step: int) -> list[Piled]:
        """For each of `parameters`, the update that leaves a step of the timeline."""
        updates, place = self._replays.around(self._leaving(step))
        return [piled(self.piling, updates, place, parameter) for parameter in self.parameters]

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

    def draw_step(self, canvas: Canvas, step: int) -> None:
        rows = self.at(step)
        height = _ROW * len(rows) + _FOOT
        scale = float(np.clip(min(canvas.rect.width() / _WIDTH, canvas.rect.height() / height), 1, 1.7))
        room = canvas.rect.height() / scale + 1
        bar = float(np.clip(_BAR + (room - 2 - height) / (2 * len(rows)), _BAR, _THICKEST_BAR))
        row = _ROW + 2 * (bar - _BAR)
        height = row * len(rows) + _FOOT
        with canvas.moved((canvas.left, canvas.top), scale):
            page = canvas.inset(QRectF(0, 0, canvas.rect.width() / scale, height), None)
            for place, (parameter, now) in enumerate(zip(self.parameters, rows, strict=True)):
                top = row * place
                if top + row - _LINE / 2 > room:
                    break
                slot = QRectF(_NAME_WIDTH, top + _LINE, page.right - 2 - _NAME_WIDTH, bar)
                page.text(self._name(parameter), (0, slot.bottom()), page.theme.ink, size=18, bold=True)
                self._draw_pile(page, slot, parameter, now, self._leaving(step))
                self._draw_rate(page, slot.translated(0, _LINE + bar + 4), parameter, now)
            if height <= room:
                text = elided(self.comparison(rows), page.right - _NAME_WIDTH, bold=True)
                page.text(text, (_NAME_WIDTH, height - _FOOT), page.theme.ink, (0, 0), bold=True)

    def _draw_pile(self, page: Canvas, slot: QRectF, parameter: int, now: Piled, step: int) -> None:
        """A bar that grows. In a sum, each early step is a block of it, and the newest is the darkest."""
        theme = page.theme
        early = self._early_piles[:, parameter]
        full = max(float(early.max()), now.pile)
        _write_over(page, slot, self.pile_text(now))
        _draw_bar(page, slot, 0, _share(now.pile, full), theme.faint(theme.data, 0.6))
        if not self.kind.is_sum:
            return
        _draw_bar(page, slot, _share(now.before, full), _share(now.pile, full), theme.ink)
        last = _NAME_WIDTH
        for pile in early[:step]:
            x = _x(slot, _share(pile, full))
            if x - last >= _NARROWEST_BLOCK:
                page.line((x, slot.top()), (x, slot.bottom()), theme.paper, 1.2)
            last = x

    def _draw_rate(self, page: Canvas, slot: QRectF, parameter: int, now: Piled) -> None:
        """A bar that shrinks inside the outline of the first rate."""
        theme = page.theme
        first = float(self._early.effective_rate[0, parameter])
        full = max(first, now.rate)
        colour = theme.run(self.index)
        text = self.rate_text(now)
        _write_over(page, slot, text)
        _draw_bar(page, slot, 0, _share(now.rate, full), colour)
        corner = (_x(slot, _share(first, full)), slot.bottom())
        page.rectangle((slot.left(), slot.top()), corner, None, theme.paper if now.rate > 1.01 * first else colour)
        if 0 < first < math.inf and math.isfinite(now.rate):
            share = _("{percent}% of its first").format(percent=number(100 * now.rate / first, 3))
            if _NAME_WIDTH + text_width(text) + 14 + text_width(share) < page.right:
                page.text(share, (slot.right(), slot.top() - _LINE / 2), theme.muted, (1, 0.5))


def _write_over(page: Canvas, slot: QRectF, text: str) -> None:
    page.text(elided(text, page.right - slot.left()), (slot.left(), slot.top() - _LINE / 2), page.theme.ink)


def _x(slot: QRectF, share: float) -> float:
    return slot.left() + share * slot.width()


def _draw_bar(page: Canvas, slot: QRectF, begin: float, end: float, colour: str) -> None:
    page.rectangle((_x(slot, begin), slot.top()), (_x(slot, end), slot.bottom()), colour)


def _share(value: float, full: float) -> float:
    return float(np.clip(value / full, 0, 1)) if 0 < full < math.inf else 0.0


def _bracketed(value: float) -> str:
    """A number to be squared or rooted, in brackets if it has a sign or a power of ten."""
    text = number(value, _DIGITS)
    return text if set(text) <= set("0123456789.,") else f"({text})"
