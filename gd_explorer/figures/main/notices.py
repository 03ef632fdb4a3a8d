"""What a plot says in large type, where the back row can read it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import TITLE, text_width

_PITCH = TITLE + 5
_INSET = 4


def write_in_corner(canvas: Canvas, lines: Sequence[str], colour: str) -> None:
    """Write in the first corner that no path crosses, or else over the paths in the first."""
    width = max(text_width(line, TITLE, bold=True) for line in lines) + 2 * _INSET
    height = _PITCH * len(lines) + 2
    lefts = (canvas.left + _INSET, canvas.right - _INSET - width)
    tops = (canvas.top + _INSET, canvas.bottom - _INSET - height)
    corners = [QRectF(left, top, width, height) for top in tops for left in lefts]
    room = next((corner for corner in corners if canvas.claim(corner)), corners[0])
    for row, line in enumerate(lines):
        canvas.text(line, (room.left() + _INSET, room.top() + 2 + _PITCH * row), colour, (0, 0), TITLE, bold=True)


def state_divergence(figure: Figure, canvas: Canvas, step: int) -> None:
    """Name a lone diverging run's rate, but only once its loss has risen, as a class may be asked to predict that."""
    run = figure.run
    is_alone = figure.solution.shown == (figure.chosen,)
    if is_alone and run.verdict == "diverged" and not run.excess[figure.own_step(step)] <= run.excess[0]:
        text = _("{s.rate} = {rate} diverges").format(s=figure.view.symbols, rate=number(run.spec.learning_rate))
        write_in_corner(canvas, [text], canvas.theme.alarm)
