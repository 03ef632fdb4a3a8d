"""What is written beside the morphing map: the stage's scaling, the rate that each direction wants, and the outcome."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.morph import Morph, ScalingStage
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.main.primes import primed_features, primed_parameters
from gd_explorer.plotting.axes import around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import wrapped
from gd_explorer.plotting.theme import TEXT, text_width

# The notes are laid out at this size, and then enlarged to fill their room.
_WIDTH = 310.0
_HEIGHT = 322.0
_PITCH = 17.0
_FORMULA_SIZE = 15
_FORMULA_PITCH = 22.0
_GAP = 12.0


class MorphNotes:
    def __init__(self, solution: Solution, morph: Morph, scaling: str) -> None:
        self.solution = solution
        self.morph = morph
        self.scaling = scaling
        self.objective = solution.objective
        self.view = solution.scene.view
        self._rate_axis = around([stage.rates for stage in morph.stages], log=True, pad=0.04)

    def draw(self, canvas: Canvas, room: QRectF, step: int) -> None:
        has_others = self.objective.parameters > 2
        height = _HEIGHT + (_FORMULA_PITCH + 3 * _PITCH if has_others else 0)
        scale = max(min(room.width() / _WIDTH, room.height() / height, 1.6), 0.1)
        width = room.width() / scale
        stage = self.morph.stages[step]
        with canvas.moved((room.left(), room.top()), scale):
            page = canvas.inset(QRectF(0, 0, width, height), None)
            y = self._write(page, self._scaling_text(), 0)
            y = self._draw_definitions(page, stage, y)
            y = self._write(page, _("The rate that suits each direction"), y + _GAP)
            y = self._draw_rates(page, stage, y)
            y = self._write(page, self.comparison(stage), y, strong=True)
            y = self._write(page, _("At the steep one's rate, descent converges in"), y + _GAP)
            page.text(self.outcome(step), (12, y + 2), page.theme.run(self.view.run), (0, 0), 22, bold=True)
            if has_others:
                self._write(page, self._note_on_others, y + 32)

    def _write(self, page: Canvas, text: str, top: float, strong: bool = False) -> float:
        """Write a paragraph, and return where it ends."""
        lines = wrapped(text, page.rect.width() * (0.9 if strong else 1))
        for row, line in enumerate(lines):
            page.text(line, (0, top + _PITCH * row), page.theme.ink, (0, 0), bold=strong)
        return top + _PITCH * len(lines)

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
            return _("Subtract the feature's mean, a little at a time:")
        if not self.objective.has_intercept:
            return _("Divide the feature by its spread, a little at a time:")
        if self.scaling == "min-max":
            return _("Subtract the middle of the feature's range and divide by half the range, a little at a time:")
        return _("Subtract the feature's mean and divide by its standard deviation, a little at a time:")

    def definitions(self, stage: ScalingStage) -> list[str]:
        """The plane's features and parameters in terms of the data's own."""
        features = primed_features(self.solution, stage.shift, stage.divisor)
        return features + primed_parameters(self.solution, stage.shift, stage.divisor)

    def _draw_definitions(self, page: Canvas, stage: ScalingStage, top: float) -> float:
        lines = self.definitions(stage)
        for row, line in enumerate(lines):
            page.text(line, (12, top + 6 + _FORMULA_PITCH * row), page.theme.ink, (0, 0), _FORMULA_SIZE, bold=True)
        return top + 4 + _FORMULA_PITCH * len(lines)

    # The rates

    def _draw_rates(self, page: Canvas, stage: ScalingStage, top: float) -> float:
        """Two marks on a logarithmic ruler, which meet as the canyon becomes a bowl."""
        theme = page.theme
        width = min(page.rect.width(), _WIDTH) - 16
        y = top + 34
        steep, gentle = 8 + width * np.clip(self._rate_axis.share(stage.rates), 0, 1)
        colour = theme.run(self.view.run)
        page.line((8, y), (8 + width, y), theme.rule, 2)
        page.line((steep, y), (gentle, y), theme.ink, 4)
        page.marker((gentle, y), theme.paper, 8, "square", theme.ink)
        page.marker((steep, y), colour, 6.5, edge=theme.paper)
        marks = ((_("steep"), steep, -20, colour), (_("gentle"), gentle, 20, theme.ink))
        for (name, x, drop, ink), rate in zip(marks, stage.rates, strict=True):
            text = f"{name}: {self.view.symbols.rate} = {number(rate, 3)}"
            half = text_width(text, TEXT, bold=True) / 2
            page.text(text, (min(max(x, half), width + 16 - half), y + drop), ink, (0.5, 0.5), bold=True)
        return y + 36

    def comparison(self, stage: ScalingStage) -> str:
        if stage.condition < 1.005:
            return _("One rate suits both directions.")
        ratio = number(float(f"{stage.condition:.3g}"))
        if self.objective.is_quadratic:
            return _("The gentle one wants {ratio} times the rate: that is the condition number.").format(ratio=ratio)
        return _("Where the loss curves most, the gentle one wants {ratio} times the rate.").format(ratio=ratio)

    def outcome(self, step: int) -> str:
        needed = self.morph.needed[step]
        if needed is None:
            return _("More than {count:,} steps").format(count=self.morph.tried)
        if needed >= 10**7:
            return _("About {count} steps").format(count=number(needed, 2))
        return ngettext("{count:,} step", "{count:,} steps", needed).format(count=needed)
