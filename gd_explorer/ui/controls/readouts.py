"""The few numbers of the current step that stand under the board."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.readouts import count_at, numbers_at
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import Theme, metrics, text_width
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore

_SIZE = 13
_GAP = 14  # pixels between the count and R²
_ZEROS = str.maketrans("123456789", "0" * 9)  # all digits are as wide, and a width that is known is not measured again


def _fit_at(solution: Solution, step: int) -> str:
    """R², once the fit is better than a flat line. Until then it is no share of anything."""
    if not solution.regression or solution.classifier or len(solution.runs) > 1 or solution.morphs:
        return ""
    r2 = float(solution.regression.r2(solution.run.fit(solution.own_step(step))))
    return f"R² {r2:.3f}" if r2 >= 0.001 else ""


class StepCounter(QWidget):
    """Painted rather than made of labels, so that a frame costs no layout."""

    def __init__(self, store: ShownStore, player: Player, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self._theme = theme
        self._shown: object = None  # the solution and the step of `_texts`
        self._texts = self._painted = ("", "")
        self.setObjectName("counter")
        self.setAccessibleName(_("Step"))
        store.solved.connect(self._make_room)
        store.grew.connect(self._redraw)
        player.moved.connect(self._redraw)
        self._make_room()

    def _make_room(self) -> None:
        """Grow as wide as the last step needs, and seldom change, so that the scrubber holds still."""
        solution = self._store.solution
        usual = _("step {step:,} of {last:,}").format(step=10_000, last=10_000)
        last = count_at(solution, solution.last_step).translate(_ZEROS)
        width = max(text_width(usual, _SIZE), text_width(last, _SIZE))
        self._count_width = round(width)
        self.setMaximumWidth(self._count_width + _GAP + round(text_width("R² 0.000", _SIZE)))
        if self.texts() != self._painted:
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.maximumWidth(), 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._count_width, 0)

    def _redraw(self) -> None:
        self.update()

    def texts(self) -> tuple[str, str]:
        if growing := self._store.growing:
            return _("step {step:,}").format(step=self._player.step_in(growing)), ""
        solution = self._store.solution
        shown = (solution, self._player.step)
        if shown != self._shown:
            self._shown = shown
            self._texts = count_at(*shown), _fit_at(*shown)
        return self._texts

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted = self.texts()
        count, fit = self._painted
        baseline = (self.height() + metrics(_SIZE).ascent() - metrics(_SIZE).descent()) / 2
        with QPainter(self) as painter:
            device = Device(painter)
            device.text(count, 0, baseline, self._theme.ink, _SIZE, bold=False)
            if fit and self.width() == self.maximumWidth():
                device.text(fit, self.width() - text_width(fit, _SIZE), baseline, self._theme.muted, _SIZE, bold=False)


class BriefReadouts(QLabel):
    """The first few numbers that fit, at any size of type: for a hall, or for a line that takes no step."""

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
        store.grew.connect(self.refresh)
        player.moved.connect(self.refresh)

    def set_use(self, in_use: bool, with_step: bool) -> None:
        self._in_use = in_use
        self._with_step = with_step

    def refresh(self) -> None:
        if not self._in_use:
            return
        if self._store.growing:  # the numbers are of the scene before
            self.setText("")
            return
        solution = self._store.solution
        found = [] if solution.morphs else numbers_at(solution, self._player.step)
        if self._with_step:
            found.insert(0, count_at(solution, self._player.step))
        text = ""
        for part in found:
            longer = f"{text}{part}     "
            if self.fontMetrics().horizontalAdvance(longer) > self.contentsRect().width():
                break
            text = longer
        self.setText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
