"""What is written beside the morphing map: the stage's scaling, the rate that each direction wants, and the outcome."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.morph import Morph, ScalingStage
from gd_explorer.base.formatting import number, round_to
from gd_explorer.base.i18n import _, labeled, ngettext
from gd_explorer.engine.solution import MORPH_STAGES, Solution
from gd_explorer.figures.main.maps.primes import primed_features, primed_parameters
from gd_explorer.plotting.axes import around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided, wrapped
from gd_explorer.plotting.theme import TEXT, text_width

# In more room than this the notes are enlarged. In less, the least needed are left out.
_WIDTH = 310.0
_HEIGHT = 390.0
_PITCH = 17.0
_FORMULA_SIZE = 15
_FORMULA_PITCH = 22.0
_OUTCOME_SIZE = 22
_RULER = 80.0  # its height, with its labels
_GAP = 10.0


class _Note(NamedTuple):
    rank: int  # the lowest keep their room longest
    height: float  # the same at every stage, so that nothing jumps
    draw: Callable[[Canvas, float], None]  # from its top


class MorphNotes:
    def __init__(self, solution: Solution, morph: Morph, scaling: str) -> None:
        self.solution = solution
        self.morph = morph
        self.scaling = scaling
        self.objective = solution.objective
        self.view = solution.scene.view
        self._rate_axis = around([stage.rates for stage in morph.stages], log=True, pad=0.04)

    def draw(self, canvas: Canvas, room: QRectF, step: int) -> None:
        height = _HEIGHT + (3 * _PITCH if self.objective.parameters > 2 else 0)
        scale = float(np.clip(min(room.width() / _WIDTH, room.height() / height), 1, 1.6))
        with canvas.moved((room.left(), room.top()), scale):
            page = canvas.inset(QRectF(0, 0, room.width() / scale, room.height() / scale), None)
            notes = self._notes(page.rect.width(), step)
            while notes and sum(note.height for note in notes) > page.rect.height():
                notes.remove(max(reversed(notes), key=lambda note: note.rank))
            top = 0.0
            for note in notes:
                note.draw(page, top)
                top += note.height

    def _notes(self, width: float, step: int) -> list[_Note]:
        stage = self.morph.stages[step]
        so_far = _("Now, {share:.0%} of the way there:").format(share=step / MORPH_STAGES)
        widest = max(self.morph.stages, key=lambda stage: stage.condition)
        comparison = _paragraph(4, self.comparison(stage), 0.88 * width, bold=True)
        room_to_compare = _paragraph(4, self.comparison(widest) + " 00", 0.88 * width).height
        notes = [
            _formulas(_paragraph(0, self._scaling_text(), width), self.goal),
            _formulas(_paragraph(0, so_far, width), self.definitions(stage)),
            _beneath(
                _paragraph(3, _("The rate that suits each direction"), width), _RULER, partial(self._draw_rates, stage)
            ),
            comparison._replace(height=room_to_compare + _GAP),
            _beneath(
                _paragraph(2, _("At the steep one's rate, descent converges in"), width),
                _OUTCOME_SIZE + _GAP,
                partial(self._draw_outcome, step),
            ),
        ]
        if self.objective.parameters > 2:  # the other notes would mislead without it
            notes.append(_paragraph(1, self._note_on_others, width))
        return notes

    @cached_property
    def _note_on_others(self) -> str:
        raw, scaled = (number(self.objective.surface(name).condition, 3) for name in ("none", self.scaling))
        text = _(
            "The other parameters are held at the minimum. "
            "Over all {count}, this scaling takes the condition number from {raw} to {scaled}."
        )
        return text.format(count=self.objective.parameters, raw=raw, scaled=scaled)

    # The scaling

    def _scaling_text(self) -> str:
        if self.scaling == "center":
            return _("The goal is to subtract the mean:")
        if not self.objective.has_intercept:
            return _("The goal is to divide by the spread:")
        if self.scaling == "min-max":
            return _("The goal is to subtract the middle of the range and divide by half the range:")
        return _("The goal is to subtract the mean and divide by the standard deviation:")

    @cached_property
    def goal(self) -> list[str]:
        """The plane's features when fully scaled, which shows their real means and spreads."""
        last = self.morph.stages[-1]
        return primed_features(self.solution, last.shift, last.divisor)

    def definitions(self, stage: ScalingStage) -> list[str]:
        """The plane's features and parameters in terms of the data's own."""
        features = primed_features(self.solution, stage.shift, stage.divisor)
        parameters = primed_parameters(self.solution, stage.shift, stage.divisor)
        return features + parameters if len(features) == 1 else parameters  # six formulas would crowd out the rates

    # The rates

    def _draw_rates(self, stage: ScalingStage, page: Canvas, top: float) -> None:
        """Two marks on a logarithmic ruler, which meet as the canyon becomes a bowl."""
        theme = page.theme
        width = min(page.rect.width(), _WIDTH) - 16
        y = top + 28
        steep, gentle = 8 + width * np.clip(self._rate_axis.share(stage.rates), 0, 1)
        colour = theme.run(self.view.run)
        page.line((8, y), (8 + width, y), theme.rule, 2)
        for value, text in self._rate_axis.marks(width, lambda text: text_width(text) + 12):
            x = 8 + width * self._rate_axis.share(value)
            page.line((x, y), (x, y + 9), theme.muted, 1)
            page.text(text, (max(x, text_width(text) / 2), y + 18), theme.muted, (0.5, 0.5))
        page.line((steep, y), (gentle, y), theme.ink, 4)
        page.marker((gentle, y), theme.paper, 8, "square", theme.ink)
        page.marker((steep, y), colour, 6.5, edge=theme.paper)
        marks = ((_("steep"), steep, -17, colour), (_("gentle"), gentle, 35, theme.ink))
        for (name, x, drop, ink), rate in zip(marks, stage.rates, strict=True):
            text = elided(labeled(name, f"{self.view.symbols.rate} = {number(rate, 3)}"), width + 16, bold=True)
            half = text_width(text, TEXT, bold=True) / 2
            page.text(text, (min(max(x, half), width + 16 - half), y + drop), ink, (0.5, 0.5), bold=True)

    def comparison(self, stage: ScalingStage) -> str:
        if stage.condition < 1.005:
            if not self.objective.is_quadratic:
                return _("Where the loss curves most, one rate suits both directions.")
            return _("One rate suits both directions.")
        ratio = number(round_to(stage.condition, 3))
        if self.objective.is_quadratic:
            return _("The gentle one wants {ratio} times the rate: that is the condition number.").format(ratio=ratio)
        return _("Where the loss curves most, the gentle one wants {ratio} times the rate.").format(ratio=ratio)

    def _draw_outcome(self, step: int, page: Canvas, top: float) -> None:
        _write_large(page, self.outcome(step), top + 2, page.theme.run(self.view.run), _OUTCOME_SIZE)

    def outcome(self, step: int) -> str:
        needed = self.morph.needed[step]
        if needed is None:
            return _("More than {count:,} steps").format(count=self.morph.tried)
        if needed >= 10**7:
            return _("About {count} steps").format(count=number(needed, 2))
        return ngettext("{count:,} step", "{count:,} steps", needed).format(count=needed)


def _paragraph(rank: int, text: str, width: float, bold: bool = False) -> _Note:
    lines = wrapped(text, width)

    def draw(page: Canvas, top: float) -> None:
        for row, line in enumerate(lines):
            page.text(line, (0, top + _PITCH * row), page.theme.ink, (0, 0), bold=bold)

    return _Note(rank, _PITCH * len(lines), draw)


def _beneath(heading: _Note, height: float, draw_rest: Callable[[Canvas, float], None]) -> _Note:
    """A heading and what is under it, which come and go together."""

    def draw(page: Canvas, top: float) -> None:
        heading.draw(page, top)
        draw_rest(page, top + heading.height)

    return _Note(heading.rank, heading.height + height, draw)


def _formulas(heading: _Note, lines: list[str]) -> _Note:
    return _beneath(heading, _FORMULA_PITCH * len(lines) + _GAP, partial(_draw_definitions, lines))


def _draw_definitions(lines: list[str], page: Canvas, top: float) -> None:
    for row, line in enumerate(lines):
        _write_large(page, line, top + 4 + _FORMULA_PITCH * row, page.theme.ink, _FORMULA_SIZE)


def _write_large(page: Canvas, text: str, top: float, colour: str, size: int) -> None:
    """One bold line, which is smaller if it must be."""
    room = page.rect.width() - 10
    size = int(np.clip(size * room / text_width(text, size, bold=True), TEXT, size))
    page.text(elided(text, room, size, bold=True), (10, top), colour, (0, 0), size, bold=True)
