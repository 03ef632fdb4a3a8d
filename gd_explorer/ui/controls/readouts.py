"""The numbers of the current step, under the board."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.engine.reported import ReportedParameters
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.theme import Theme, font, text_width
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore

_SIZE = 13
_WIDE_NUMBER = "−0.000000"
_BRIEF = 4  # readouts, counting the step


class Readout(NamedTuple):
    name: str
    value: str
    widest: str = ""  # a text as wide as the value may get, if there is one


def readouts(solution: Solution, step: int) -> list[Readout]:
    """The step, the parameters if they are few, the loss, R² and the gradient. All are in the data's units."""
    run = solution.run
    view = solution.scene.view
    own = solution.own_step(step)
    symbols = solution.objective.symbols(view.notation)
    found = [Readout(_("step"), f"{own:,} / {run.steps:,}", f"{run.steps:,} / {run.steps:,}")]
    reported = ReportedParameters(solution)
    if len(reported.symbols) <= 3:
        for name, value in zip(reported.symbols, reported.at(run, own), strict=True):
            found.append(Readout(name, number(value, zeros=True), _WIDE_NUMBER))
        if reported.definition:
            found.append(Readout("", reported.definition, reported.definition))
    found.append(Readout(view.loss_symbol, number(run.loss[own], zeros=True), _WIDE_NUMBER))
    if solution.regression:
        found.append(Readout("R²", number(float(solution.regression.r2(run.fit(own))), 4, zeros=True), "−0.0000"))
    gradient = run.data_gradient(own)
    scaled = run.spec.scaling != "none"  # then the worked step shows another gradient, in the run's own coordinates
    if len(symbols) <= 2:
        name = _("∇ in the data's units") if scaled else "∇"
        found.append(Readout(name, f"({', '.join(number(value, 5, zeros=True) for value in gradient)})"))
    else:
        name = _("largest gradient in the data's units") if scaled else _("largest gradient")
        found.append(Readout(name, number(float(abs(gradient).max()), 4, zeros=True)))
    return found


class Readouts(QWidget):
    """Painted rather than made of labels, so that a frame costs no layout."""

    def __init__(self, store: ShownStore, player: Player, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._theme = theme
        self.setFixedHeight(24)
        self.setAccessibleName(_("The numbers of this step"))
        store.solved.connect(self._redraw)
        player.moved.connect(self._redraw)

    def _redraw(self) -> None:
        self.update()

    def text(self) -> str:
        return "  ".join(f"{each.name} {each.value}" for each in readouts(self._store.solution, self._player.step))

    def paintEvent(self, event: QPaintEvent) -> None:
        x = 12.0
        with QPainter(self) as painter:
            painter.setFont(font(_SIZE))
            for name, value, widest in readouts(self._store.solution, self._player.step):
                gap = text_width(name, _SIZE) + 6
                width = max(text_width(value, _SIZE), text_width(widest, _SIZE))
                if x + gap + width > self.width():
                    break
                painter.setPen(self._theme.muted)
                painter.drawText(QPointF(x, 18), name)
                painter.setPen(self._theme.ink)
                painter.drawText(QPointF(x + gap, 18), value)
                x += gap + width + 18


class BriefReadouts(QLabel):
    """The first few that fit, at any size of type: for a hall, or for a line that takes no step."""

    def __init__(self, store: ShownStore, player: Player) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._store = store
        self._player = player
        self._in_use = False
        self._with_step = True
        self.setObjectName("hall-numbers")
        self.setContentsMargins(12, 2, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        store.solved.connect(self.refresh)
        player.moved.connect(self.refresh)

    def set_use(self, in_use: bool, with_step: bool) -> None:
        self._in_use = in_use
        self._with_step = with_step

    def refresh(self) -> None:
        if not self._in_use:
            return
        found = readouts(self._store.solution, self._player.step)[:_BRIEF]
        if not self._with_step:
            found.pop(0)
        text = ""
        for name, value, widest in found:
            longer = f"{text}{name} {value}     "
            if not widest or self.fontMetrics().horizontalAdvance(longer) > self.contentsRect().width():
                break
            text = longer
        self.setText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
