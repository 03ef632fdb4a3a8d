"""The fields of a page's prediction. However little is filled in, it is one that can be saved."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from gd_explorer.base.i18n import _
from gd_explorer.scene.panels import PANELS
from gd_explorer.teaching.lectures.lecture import CHOICE_LETTERS, Prediction, changed, with_changes
from gd_explorer.ui.lectures.editor.sheet import FieldSheet, OptionalSheet, remover
from gd_explorer.ui.lectures.editor.writer import PageWriter, Place
from gd_explorer.ui.widgets.fields import Button, describe, row_of
from gd_explorer.ui.widgets.style import plain_label

_FEWEST = 2


def prediction_sheet(writer: PageWriter) -> FieldSheet:
    def add() -> None:
        values: dict[Place, object] = {("prediction",): Prediction("", ("", ""), answer=1)}
        if len(writer.page.steps) < 2:  # the question is asked at the first stop, and the answer plays to the next
            values["steps",] = (0, "last")
        writer.change(values)

    about = _("The room chooses what will happen, and then sees it. Until then the run waits at its first stop.")
    offer = Button(_("Add a prediction"), about, add)
    return OptionalSheet(writer, "prediction", _PredictionFields(writer), offer, about)


class _ChoiceRow(FieldSheet):
    preview = "question"

    def __init__(self, writer: PageWriter, index: int, remove: Button) -> None:
        super().__init__(writer)
        letter = CHOICE_LETTERS[index]
        self.is_right = QRadioButton(letter)
        self.is_right.setObjectName(f"right-choice-{index + 1}")
        describe(self.is_right, letter, _("Mark this as the right answer"))
        self.remove = remove
        field = self.words_line(f"choice-text-{index + 1}", letter, _("A choice"), ("prediction", "choices", index))
        self.setFocusProxy(field)
        self.column.addWidget(row_of(self.is_right, field, remove))


class _PredictionFields(FieldSheet):
    preview = "question"

    def __init__(self, writer: PageWriter) -> None:
        super().__init__(writer)
        self.add_words_box("question-text", _("Question"), _("What will happen?"), ("prediction", "question"))
        self._more = Button(_("Add a choice"), _("There may be up to six"), self._add_choice)
        self._more.setObjectName("add-choice")
        self.column.addWidget(row_of(plain_label(_("Choices, with the right one marked"), "muted"), None, self._more))
        self._rows = []
        marks = QButtonGroup(self)
        for index in range(len(CHOICE_LETTERS)):
            remove = remover(f"remove-choice-{index + 1}", _("Remove this choice"), partial(self._remove_choice, index))
            row = _ChoiceRow(writer, index, remove)
            marks.addButton(row.is_right, index + 1)
            self._rows.append(row)
            self.column.addWidget(row)
        marks.idClicked.connect(lambda number: writer.change({("prediction", "answer"): number}))
        tip = _("Shown once the answer is out")
        place = ("prediction", "explanation")
        self.add_words_box("explanation-text", _("Explanation"), tip, place, preview="ending")
        tip = _("The panels that show while the question is open. Leave out any that would give it away")
        self.add_row(_("Asked with"), self.ticks("asked-with", tip, self._panels, self._asked_with, self._ask_with))

    @property
    def _prediction(self) -> Prediction:
        assert self.writer.page.prediction
        return self.writer.page.prediction

    def refresh(self) -> None:
        super().refresh()
        count = len(self._prediction.choices)
        self._more.setEnabled(count < len(self._rows))
        self._rows[self._prediction.answer - 1].is_right.setChecked(True)
        for index, row in enumerate(self._rows):
            row.setVisible(index < count)
            row.remove.setEnabled(count > _FEWEST)
            if index < count:
                row.refresh()

    def _add_choice(self) -> None:
        self.writer.change({("prediction", "choices"): (*self._prediction.choices, "")})

    def _remove_choice(self, index: int) -> None:
        self._rows[max(index - 1, 0)].setFocus()  # the last row is about to go, and may have the keyboard
        old = self._prediction
        choices = (*old.choices[:index], *old.choices[index + 1 :])
        answer = max(old.answer - 1, 1) if index < old.answer else old.answer
        self.writer.change({("prediction",): replace(old, choices=choices, answer=answer)})

    def _panels(self) -> dict[str, str]:
        names = (*self.writer.page.scene.view.panels, *self._asked_with())
        return {name: _(PANELS[name].title) for name in names}

    def _asked_with(self) -> tuple[str, ...]:
        page = self.writer.page
        return changed(page.scene, self._prediction.before, page.folder).view.panels

    def _ask_with(self, names: tuple[str, ...]) -> None:
        panels = [name for name in self._panels() if name in names]
        self.writer.change({("prediction", "before"): with_changes(self._prediction.before, {"view.panels": panels})})
