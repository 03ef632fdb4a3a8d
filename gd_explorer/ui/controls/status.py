"""The line under the board: how the run ends and what would cure it, or news, or work in progress."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QProgressBar, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, labeled, sentences
from gd_explorer.engine.verdicts.cures import Cure
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.state.worker import Worker
from gd_explorer.ui.widgets.commands import Commands
from gd_explorer.ui.widgets.fields import Button
from gd_explorer.ui.widgets.style import plain_label, set_role

_REST = 200  # milliseconds without an edit, before a cure is looked for
_MARGINS = 34  # logical pixels of the line that neither the text nor a button has
_WIDEST_CURE = 0.4  # of the line: a longer cure is told in the text, and the button only applies it


class _Holder(QWidget):
    """A widget that a label fills. With no layout between them, a new text does not lay the whole window out again."""

    def __init__(self, label: QLabel) -> None:
        super().__init__()
        self._label = label
        label.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.resize(event.size())

    def enterEvent(self, event: QEnterEvent) -> None:
        """The words can be selected only under the pointer, as such a label paints each new text twice, and slowly."""
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._label.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def leaveEvent(self, event: QEvent) -> None:
        if not self._label.hasSelectedText() and QApplication.activePopupWidget() is None:
            self._label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)


class StatusLine(QWidget):
    def __init__(self, store: ShownStore, player: Player, commands: Commands) -> None:
        super().__init__()
        self._store = store
        self._player = player
        self.label = plain_label(wrap=True)
        self.label.setObjectName("status")
        self._cure = Button("", "", self._apply_cure)
        self._cure.setMinimumWidth(1)  # its words must not hold the window open
        self._cure.setObjectName("cure")
        self._continue = commands.button("continue", hides=False)
        self._progress = QProgressBar(maximum=100, textVisible=False)
        self._progress.setFixedSize(140, 10)
        self._cancel = Button(_("Cancel"), _("Abandon this and keep the scene as it was"), store.cancel)
        self._cancel.setObjectName("cancel-work")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 10, 3)
        row.addWidget(_Holder(self.label), 1)
        for widget in (self._cure, self._continue, self._progress, self._cancel):
            row.addWidget(widget)
        two_lines = self.fontMetrics().size(0, "\n".join([_("Verdict")] * 2))  # Chinese lines are taller
        self.setFixedHeight(two_lines.height() + 6)  # so that the plots never jump
        self._message = ""
        self._remark = ""  # on the last edit, told before the verdict
        self._alarming = False
        self._finished = False
        self._verdicts = True
        self._cures = True
        self._has_played = self._player.step > 0
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self._forget)
        self._fade.timeout.connect(self.refresh)
        self._slow = QTimer(self, singleShot=True, interval=150)
        self._slow.timeout.connect(self.refresh)
        self._percent = 0
        self._next_percent = QTimer(self, singleShot=True, interval=50)  # each value paints the window there and then
        self._next_percent.timeout.connect(lambda: self._progress.setValue(self._percent))
        self._cure_finder = Worker(self)
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._rest.timeout.connect(self._find_cure)
        self._store.solved.connect(self._cure_finder.cancel)
        self._store.solved.connect(self._forget)
        self._store.to_describe.connect(self.refresh)
        self._store.remarked.connect(self._take_remark)
        self._store.progressed.connect(self._show_progress)
        self._store.settled.connect(self.refresh)
        self._store.grew.connect(self.refresh)
        self._store.failed.connect(self._alarm)
        self._player.moved.connect(self._on_step)
        self.refresh()

    def set_voice(self, verdicts: bool, cures: bool) -> None:
        """A lesson keeps its cures for later."""
        self._verdicts = verdicts
        self._cures = cures
        self.refresh()

    def say(self, message: str, alarming: bool = False) -> None:
        self._message = message
        self._alarming = alarming
        self._fade.start()
        self.refresh()

    def _alarm(self, error: InputError) -> None:
        self.say(str(error), alarming=True)

    def _take_remark(self, remark: str) -> None:
        self._remark = remark
        self.refresh()

    def _forget(self) -> None:
        self._remark = ""
        self._message = ""
        self._fade.stop()

    def _at_end(self) -> bool:
        solution = self._store.solution
        return solution.own_step(self._player.step) == solution.run.steps

    def _on_step(self) -> None:
        if self._at_end() != self._finished or not self._has_played:
            self._has_played = True
            self.refresh()

    def _show_progress(self, fraction: float) -> None:
        self._percent = round(100 * fraction)
        if not self._next_percent.isActive():
            self._next_percent.start()
        if self._progress.isHidden() and not self._slow.isActive():
            self._slow.start()

    def refresh(self) -> None:
        busy = self._store.busy
        self._finished = self._at_end()
        # With the path ahead hidden, the ending is not given away either.
        is_known = self._finished or "ahead" in self._store.solution.scene.view.layers
        tells_verdict = self._verdicts and is_known and not (busy or self._message)
        offers_cure = tells_verdict and self._cures
        if tells_verdict:
            self._show_verdict()
        else:
            self.label.setText(self._work_in_words() if busy else self._message or self._remark)
            set_role(self.label, "alarm" if self._message and self._alarming else "")
        self._show_cure(self._known_cure() if offers_cure else None)
        if tells_verdict and self._remark and not self._has_room_for_text():
            self._tell_remark_first()
        if not offers_cure or self._store.solution.run.is_cure_known:
            self._rest.stop()
            self._cure_finder.cancel()
        elif not self._cure_finder.busy:
            self._rest.start()
        is_left_short = self._finished and not self._store.solution.run.has_converged
        self._continue.setVisible(offers_cure and is_left_short and self._continue.isEnabled())
        self._progress.setVisible(busy)
        self._cancel.setVisible(busy)

    def _has_room_for_text(self) -> bool:
        buttons = sum(button.sizeHint().width() for button in (self._cure, self._continue) if not button.isHidden())
        return self.label.heightForWidth(self.width() - buttons - _MARGINS) <= self.height()

    def _tell_remark_first(self) -> None:
        """The verdict follows once the remark has faded. A cure that only the verdict spells out waits with it."""
        self.label.setText(self._remark)
        if self._cure.text() == _("Do that"):
            self._cure.hide()
        if not self._fade.isActive():
            self._fade.start()

    def _work_in_words(self) -> str:
        growing = self._store.growing
        if growing is None or self._store.is_picture_outdated:
            return _("Working…")
        index = next(index for index, run in enumerate(growing.runs) if run.is_growing)
        run = growing.runs[index]
        text = _("Working… {steps:,} of at most {most:,} steps so far.").format(
            steps=run.steps, most=run.plan.max_steps
        )
        return labeled(growing.names[index], text) if len(growing.runs) > 1 else text

    def _show_verdict(self) -> None:
        solution = self._store.solution
        run = solution.run
        text = run.judgement.sentence(solution.scene.view.symbols)
        if len(solution.runs) > 1:
            text = labeled(solution.name, text)
        elif not self._finished:
            text = labeled(_("How this run ends"), text)
            if self._cures and run.verdict == "converged" and not (self._has_played or self._remark):
                text = sentences(_("Press Space to play, or drag the learning rate."), text)
        self.label.setText(sentences(self._remark, text))
        if run.verdict == "diverged":
            set_role(self.label, "alarm")
        else:
            set_role(self.label, "" if self._finished else "muted")

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _known_cure(self) -> Cure | None:
        """The cure, if it is known. It is kept on its run, so it cannot outlast an edit."""
        run = self._store.solution.run
        return run.cure() if run.is_cure_known else None

    def _find_cure(self) -> None:
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:  # a drag that has only paused
            self._rest.start()
        elif self.isVisible():
            self._cure_finder.submit(
                self._store.solution.run.cure, lambda cure: self.refresh(), self._alarm, patience=0
            )

    def _show_cure(self, cure: Cure | None) -> None:
        self._cure.setVisible(cure is not None)
        if cure is None:
            return
        symbols = self._store.scene.view.symbols
        advice = cure.advice(symbols)
        self._cure.setToolTip(cure.sentence(symbols))
        if self._cure.fontMetrics().horizontalAdvance(advice) <= _WIDEST_CURE * self.width():
            self._cure.setText(advice[0].upper() + advice[1:])
        else:
            self._cure.setText(_("Do that"))
            self.label.setText(sentences(self.label.text(), cure.sentence(symbols)))

    def _apply_cure(self) -> None:
        solution = self._store.solution
        if self._known_cure() and not self._store.busy:
            self._store.edit(solution.cure(solution.scene.view.run) or {})
