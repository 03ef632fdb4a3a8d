"""Under a slide in a hall: how its task stands. It has its own room, so that no plot moves when that changes."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from gd_explorer.plotting.prose_column import BODY, LEADING
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.lecture import in_language
from gd_explorer.teaching.lectures.prose import ProseBlock
from gd_explorer.ui.lectures.live_words import LiveWords
from gd_explorer.ui.lectures.page_view import hint_of, task_buttons
from gd_explorer.ui.widgets.prose_view import ProseView

_LARGEST = 1.3  # times the type of the readouts, for words that fit on one line
_SHRINKING = 0.92


class TaskStrip(QWidget):
    def __init__(self, words: LiveWords, theme: Theme) -> None:
        super().__init__()
        self._words = words
        self._zoom = 1.0
        self._prose = ProseView("feedback", [], theme)
        self._hint, self._answer = task_buttons(words)
        self._hint.setCheckable(True)
        self._hint.toggled.connect(self._refresh)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 10, 0)
        row.addWidget(self._prose, 1)
        row.addWidget(self._hint)
        row.addWidget(self._answer)
        words.changed.connect(self._refresh)

    def show_page(self) -> None:
        self._hint.setChecked(False)
        self._refresh()

    def set_type_size(self, size: int) -> None:
        self._zoom = _LARGEST * size / BODY
        self.setFixedHeight(round(1.6 * LEADING * size))
        self._refresh()

    def _refresh(self) -> None:
        reading = self._words.reading
        task = reading.page.task
        self._hint.setVisible(bool(task and in_language(task.hint)))
        self._answer.setVisible(bool(task and task.answer))
        blocks = hint_of(reading.page) if self._hint.isChecked() and not reading.is_done else list(reading.feedback)
        self._prose.set_blocks([_run_together(blocks)] if blocks else [])
        zoom = self._zoom
        self._prose.set_zoom(zoom)
        while self._prose.heightForWidth(self._prose.width()) > self.height() and zoom > self._zoom / 2:
            zoom *= _SHRINKING
            self._prose.set_zoom(zoom)


def _run_together(blocks: list[ProseBlock]) -> ProseBlock:
    """One paragraph in the tone of the first, with any label in bold."""
    spans = [""]
    for block in blocks:
        first, *rest = ("", block.text, "") if block.kind == "label" else block.spans
        spans[-1] += first
        spans += rest
        spans[-1] += "  "
    return ProseBlock(tuple(spans), tone=blocks[0].tone)
