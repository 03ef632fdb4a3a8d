"""Under the board: the numbers of this step, and how the run ends."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy, QWidget

from gd_explorer.analysis.races import cured
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, labeled, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.theme import font, text_width
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.ui.widgets.fields import Button
from gd_explorer.ui.widgets.style import plain_label, set_role

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow

_SIZE = 13


def readouts(solution: Solution, step: int) -> list[tuple[str, str, str]]:
    """Each is a name, its value, and a text as wide as the value may get. All are in the data's units."""
    run, view, own = solution.run, solution.scene.view, solution.own_step(step)
    symbols, wide, total = solution.objective.symbols(view.notation), "−0.000000", f"{run.steps:,}"
    found = [(_("step"), f"{own:,} / {total}", f"{total} / {total}")]
    found.append((view.loss_symbol, number(run.loss[own], zeros=True), wide))
    if len(symbols) <= 3:
        found[1:1] = [
            (name, number(value, zeros=True), wide) for name, value in zip(symbols, run.theta[own], strict=True)
        ]
    if solution.regression:
        found.append(("R²", number(float(solution.regression.r2(run.fit(own))), 4, zeros=True), "−0.0000"))
    gradient = run.data_gradient(own)
    scaled = run.spec.scaling != "none"  # then the worked step shows another gradient, in the run's own coordinates
    if len(symbols) <= 2:
        name = _("∇ in the data's units") if scaled else "∇"
        found.append((name, f"({', '.join(number(value, 5, zeros=True) for value in gradient)})", ""))
    else:
        name = _("largest gradient in the data's units") if scaled else _("largest gradient")
        found.append((name, number(float(abs(gradient).max()), 4, zeros=True), ""))
    return found


class Readouts(QWidget):
    """Painted rather than made of labels, so that a frame costs no layout."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._store, self._player, self._theme = window.store, window.player, window.theme
        self.setFixedHeight(24)
        self.setAccessibleName(_("The numbers of this step"))
        self._store.solved.connect(self._redraw)
        self._player.moved.connect(self._redraw)

    def _redraw(self) -> None:
        self.update()

    def text(self) -> str:
        return "  ".join(
            f"{name} {value}" for name, value, _widest in readouts(self._store.solution, self._player.step)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        x = 12.0
        with QPainter(self) as painter:
            painter.setFont(font(_SIZE))
            for name, value, widest in readouts(self._store.solution, self._player.step):
                gap, width = text_width(name, _SIZE) + 6, max(text_width(value, _SIZE), text_width(widest, _SIZE))
                if x + gap + width > self.width():
                    break
                painter.setPen(self._theme.muted)
                painter.drawText(QPointF(x, 18), name)
                painter.setPen(self._theme.ink)
                painter.drawText(QPointF(x + gap, 18), value)
                x += gap + width + 18


class StatusLine(QWidget):
    """The chosen run's verdict, unless there is a message or work in progress to show instead."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._store, self._player = window.store, window.player
        self.label = plain_label(wrap=True)
        self.label.setObjectName("status")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._cure = Button("", _("Do as the verdict suggests"), self._apply_cure)
        self._cure.setObjectName("cure")
        self._continue = window.commands.button("continue", hides=False)
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self._progress.setFixedSize(140, 10)
        self._cancel = Button(_("Cancel"), _("Abandon this and keep the scene as it was"), self._abandon)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 10, 3)
        row.addWidget(self.label, 1)
        for widget in (self._cure, self._continue, self._progress, self._cancel):
            row.addWidget(widget)
        two_lines = self.fontMetrics().size(0, "\n".join([_("Verdict")] * 2))  # Chinese lines are taller
        self.setFixedHeight(two_lines.height() + 6)  # so that the plots never jump
        self._message, self._alarming, self._finished = "", False, False
        self._verdicts = self._cures = True
        self._has_played = self._player.step > 0
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self._clear)
        self._slow = QTimer(self, singleShot=True, interval=150)
        self._slow.timeout.connect(self.refresh)
        self._store.solved.connect(self._clear)
        self._store.worker.progressed.connect(self._show_progress)
        self._store.worker.settled.connect(self.refresh)
        self._player.moved.connect(self._on_step)
        self.refresh()

    def set_voice(self, verdicts: bool, cures: bool) -> None:
        """A lesson keeps its cures for later."""
        self._verdicts, self._cures = verdicts, cures
        self.refresh()

    def say(self, message: str, alarming: bool = False) -> None:
        self._message, self._alarming = message, alarming
        self._fade.start()
        self.refresh()

    def _clear(self) -> None:
        self._message = ""
        self._fade.stop()
        self.refresh()

    def _at_end(self) -> bool:
        solution = self._store.solution
        return solution.own_step(self._player.step) == solution.run.steps

    def _on_step(self) -> None:
        if self._at_end() != self._finished or not self._has_played:
            self._has_played = True
            self.refresh()

    def _show_progress(self, fraction: float) -> None:
        self._progress.setValue(round(100 * fraction))
        if self._progress.isHidden() and not self._slow.isActive():
            self._slow.start()

    def refresh(self) -> None:
        solution, busy, self._finished = self._store.solution, self._store.worker.busy, self._at_end()
        # With the path ahead hidden, the ending is not given away either.
        told = (
            self._verdicts and not (busy or self._message) and (self._finished or "ahead" in solution.scene.view.layers)
        )
        text, role = _("Working…") if busy else self._message, "alarm" if self._message and self._alarming else ""
        if told:
            name = solution.name if len(solution.runs) > 1 else ""
            lead = name or ("" if self._finished else _("How this run ends"))
            text = labeled(lead, solution.run.explanation) if lead else solution.run.explanation
            if not (self._has_played or name or self._finished) and self._cures and solution.run.verdict == "converged":
                text = sentences(_("Press Space to play, or drag the learning rate."), text)
            role = "alarm" if solution.run.verdict == "diverged" else "" if self._finished else "muted"
        self.label.setText(text)
        set_role(self.label, role)
        cure, scaling = solution.run.judgement.cure, solution.run.judgement.scaling
        self._cure.setText(_(SCALINGS[scaling]) if scaling else _("Use η = {rate}").format(rate=number(cure or 0)))
        self._cure.setVisible(told and self._cures and bool(cure or scaling))
        self._continue.setVisible(told and self._cures and self._finished and self._continue.isEnabled())
        for widget in (self._progress, self._cancel):
            widget.setVisible(busy)

    def _apply_cure(self) -> None:
        self._store.work_out(cured)

    def _abandon(self) -> None:
        self._store.worker.cancel()
        self._store.failed.emit(_("Cancelled."))
