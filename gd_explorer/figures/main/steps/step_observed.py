"""The step panel for a user's own path: what moved, and by how much."""

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE, elided, wrapped
from gd_explorer.teaching.worked_step.observed import RULE_UNKNOWN, observed_table
from gd_explorer.teaching.worked_step.replays import Replays

_PITCH = 24.0
_NAMES = 30.0  # the first column's width
_ROOMY = 480.0  # the table's width, past which it is enlarged
_LARGEST_ZOOM = 1.8


class ObservedStep(Figure):
    panel = "step"
    zoomable = False

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return solution.run.is_given

    def heading(self) -> str:
        return self.solution.name

    def subtitle(self, step: int) -> str:
        return Replays(self.run).caption(self.own_step(step))

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        zoom = min(max(min(canvas.rect.width() / _ROOMY, canvas.rect.height() / (6 * _PITCH)), 1), _LARGEST_ZOOM)
        width = canvas.rect.width() / zoom
        note = wrapped(_(RULE_UNKNOWN), width)
        room = int((canvas.rect.height() / zoom - LINE * len(note)) / _PITCH) - 2
        pitch = (width - _NAMES) / 4
        digits = min(max(int(pitch / 8) - 6, 2), 7)
        rows = observed_table(self.solution, self.own_step(step), digits, max(room, 1))
        with canvas.moved((canvas.left, canvas.top), zoom):
            canvas.rule(0, _PITCH - 1, width, 1, theme.grid)
            for row, (name, *cells) in enumerate(rows):
                y = _PITCH * (row + 0.5)
                canvas.text(name, (0, y), theme.muted)
                for column, cell in enumerate(cells, 1):
                    at = _NAMES + pitch * column, y
                    canvas.text(elided(cell, pitch - 4), at, theme.ink if row else theme.muted, (1, 0.5))
            for index, line in enumerate(note):
                canvas.text(line, (0, _PITCH * len(rows) + LINE * (index + 0.7)), theme.muted)
