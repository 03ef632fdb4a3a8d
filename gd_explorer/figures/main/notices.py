"""What a plot says in large type, where the back row can read it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.verdicts.verdict import VERDICTS, had_soared_before_change
from gd_explorer.figures.figure import Figure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import TITLE, text_width

_PITCH = TITLE + 5
_INSET = 4


class CornerNotice:
    """Lines of text with their room set aside, in the first corner or side that is clear, or else hides the least."""

    def __init__(self, canvas: Canvas, lines: Sequence[str]) -> None:
        corners = _rooms_for(canvas, lines)
        self._lines = lines
        clear = next(filter(canvas.is_clear, corners), None)
        self._room = clear or min(corners, key=lambda corner: _area_taken(canvas, corner))
        canvas.taken.append(self._room)

    def write(self, canvas: Canvas, colour: str) -> None:
        canvas.take(self._room)
        for row, line in enumerate(self._lines):
            at = (self._room.left() + _INSET, self._room.top() + 2 + _PITCH * row)
            canvas.text(line, at, colour, (0, 0), TITLE, bold=True)


def has_clear_corner(canvas: Canvas, lines: Sequence[str]) -> bool:
    """Whether a notice would hide no path, mark or label."""
    return any(canvas.rect.contains(room) and canvas.is_clear(room) for room in _rooms_for(canvas, lines))


def _rooms_for(canvas: Canvas, lines: Sequence[str]) -> list[QRectF]:
    width = max(text_width(line, TITLE, bold=True) for line in lines) + 2 * _INSET
    height = _PITCH * len(lines) + 2
    lefts = (canvas.left + _INSET, canvas.right - _INSET - width)
    tops = (canvas.top + _INSET, canvas.bottom - _INSET - height, (canvas.top + canvas.bottom - height) / 2)
    return [QRectF(left, top, width, height) for top in tops for left in lefts]


def _area_taken(canvas: Canvas, room: QRectF) -> float:
    shared = map(room.intersected, canvas.taken)
    return sum(each.width() * each.height() for each in shared)


def divergence_notice(figure: Figure, canvas: Canvas) -> CornerNotice | None:
    """The notice that names a lone diverging run's rate. None for any other."""
    run = figure.run
    if figure.solution.shown != (figure.chosen,) or run.verdict != "diverged":
        return None
    if not run.spec.has_rate or had_soared_before_change(run):  # then its rate is not the cause
        return CornerNotice(canvas, [_(VERDICTS[run.verdict])])
    text = _("{s.rate} = {rate} diverges").format(s=figure.view.symbols, rate=number(run.spec.learning_rate))
    return CornerNotice(canvas, [text])


def has_risen(figure: Figure, step: int) -> bool:
    """Whether the loss is above its start. Divergence is not stated sooner, as a class may be asked to predict it."""
    return not figure.run.excess[figure.own_step(step)] <= figure.run.excess[0]
