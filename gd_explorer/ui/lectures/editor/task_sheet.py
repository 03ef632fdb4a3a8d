"""The fields of a page's task: its words, the conditions that must hold, and an answer, which is tried at once."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.teaching.lectures.lecture import Condition, Task, with_changes
from gd_explorer.teaching.lectures.placeholders import placeholder
from gd_explorer.ui.controls.catalog import CONTROL_BY_KEY
from gd_explorer.ui.controls.control import Control
from gd_explorer.ui.controls.form import Field
from gd_explorer.ui.lectures.editor.number_picker import NumberPicker, title_of
from gd_explorer.ui.lectures.editor.sheet import FieldSheet, OptionalSheet, Put, remover
from gd_explorer.ui.lectures.editor.writer import PageWriter, Place
from gd_explorer.ui.widgets.fields import Button, Switch, TextField, parse_number, row_of, typed
from gd_explorer.ui.widgets.style import plain_label, set_role

_VERDICT = "{verdict}"
_CONVERGES = Condition(_VERDICT, equals="converged")
_RELATIONS = ("at_most", "at_least", "equals")


def task_sheet(writer: PageWriter) -> FieldSheet:
    def add() -> None:
        controls = writer.page.controls or ("run.learning_rate",)
        writer.change({("task",): Task("", (_CONVERGES,)), ("controls",): controls})

    about = _("A student changes the page's controls until every condition holds, and is told so at once.")
    return OptionalSheet(writer, "task", _TaskFields(writer), Button(_("Add a task"), about, add), about)


class _ConditionRow(FieldSheet):
    """One bound of a condition: the first, if a file gave it several."""

    preview = "ending"

    def __init__(self, writer: PageWriter, index: int, remove: Button) -> None:
        super().__init__(writer)
        self._place: Place = ("task", "conditions", index)
        self.remove = remove
        name = f"condition-{index + 1}"
        self._value = Button("", _("Choose the number that this condition is about"), self._pick_value)
        self._value.setObjectName(f"{name}-value")
        self._value.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.column.addWidget(row_of(self._value, remove))

        verdicts = {key: _(text) for key, text in VERDICTS.items()}
        put = partial(self._change, "equals")
        verdict = self.choice(f"{name}-verdict", _("Verdict"), verdicts, lambda: self._condition.equals, put)
        self._verdict_row = row_of(plain_label(_("must be"), "muted"), verdict)
        self.column.addWidget(self._verdict_row)

        relations = dict(zip(_RELATIONS, (_("at most"), _("at least"), _("equals")), strict=True))
        tip = _("How it is compared")
        relation = self.choice(f"{name}-relation", tip, relations, lambda: self._relation, self._set_relation)
        bound = self._brief_field(f"{name}-bound", _("A number, or one from the list"), self._bound, self._set_bound)
        bound.setProperty("takes_numbers", True)
        bound.setProperty("holds_one", True)
        times = self._factor_field(f"{name}-times", _("What that is multiplied by"), "times", 1)
        within = self._factor_field(f"{name}-within", _("The percentage by which it may miss"), "within", 100)
        signs = [plain_label(sign, "muted") for sign in "×±%"]
        self._bound_row = row_of(relation, bound, signs[0], times, signs[1], within, signs[2])
        self.column.addWidget(self._bound_row)
        tip = _("What a student is told until it holds")
        self.add_words_line(f"{name}-otherwise", _("If not"), tip, (*self._place, "otherwise"))
        self.column.addSpacing(4)

    def _brief_field(self, name: str, tip: str, get: Callable[[], str], put: Put) -> QLineEdit:
        field = QLineEdit()
        self.bind(field, name, tip, tip, get, put, brief=True)
        return field

    def _factor_field(self, name: str, tip: str, key: str, scale: int) -> QLineEdit:
        def get() -> str:
            return typed(round(float(scale * getattr(self._condition, key)), 6))

        def put(text: str) -> None:
            self.writer.type_in((*self._place, key), parse_number(text) / scale or getattr(_CONVERGES, key))

        field = self._brief_field(name, tip, get, put)
        field.setFixedWidth(36)
        return field

    @property
    def _condition(self) -> Condition:
        condition: Condition = self.writer.read(self._place)
        return condition

    @property
    def _relation(self) -> str:
        return next(key for key in _RELATIONS if getattr(self._condition, key) is not None)

    def refresh(self) -> None:
        super().refresh()
        is_verdict = self._condition.value == _VERDICT
        self._value.setText(title_of(self._condition.value))
        self._verdict_row.setVisible(is_verdict)
        self._bound_row.setVisible(not is_verdict)

    def _change(self, key: str, value: object) -> None:
        self.writer.change({(*self._place, key): value})

    def _bound(self) -> str:
        return typed(getattr(self._condition, self._relation))

    def _set_bound(self, text: str) -> None:
        text = text.strip()
        self.writer.type_in((*self._place, self._relation), text if placeholder(text) else parse_number(text))

    def _set_relation(self, relation: str) -> None:
        bounds = {self._relation: None, relation: getattr(self._condition, self._relation)}
        self.writer.change({self._place: replace(self._condition, **bounds)})

    def _pick_value(self) -> None:
        NumberPicker(self.writer.lecture, self, self._set_value, with_letters=False).open()

    def _set_value(self, value: str) -> None:
        condition = replace(self._condition, value=value)
        if value == _VERDICT:
            condition = replace(_CONVERGES, otherwise=condition.otherwise)
        elif self._condition.value == _VERDICT:
            condition = replace(condition, equals=None, at_most=1.0)
        self.writer.change({self._place: condition})


class _TaskFields(FieldSheet):
    preview = "ending"

    def __init__(self, writer: PageWriter) -> None:
        super().__init__(writer)
        self._conditions: list[_ConditionRow] = []
        self._answers: dict[str, tuple[QWidget, Field]] = {}
        self.add_words_box("task-text", _("Task"), _("What to try"), ("task", "text"))
        self.add_words_line("task-hint", _("Hint"), _("Shown on request"), ("task", "hint"))
        self.add_words_line("task-success", _("Once it is done"), _("With the student's numbers"), ("task", "success"))
        self.add_controls("task-controls")
        tip = _("A change to anything else keeps the task from being done")
        allowed = self.ticks("task-may-change", tip, self._changeable, self._allowed, self._allow)
        self.add_row(_("Students may change"), allowed)
        more = Button(_("Add a condition"), _("All of them must hold"), self._add_condition)
        more.setObjectName("add-condition")
        self.column.addWidget(row_of(plain_label(_("It is done when"), "muted"), None, more))
        self._conditions_column = self._add_column()
        self.column.addWidget(plain_label(_("An answer, for “Show me”"), "muted"))
        self._answers_column = self._add_column()
        self._finding = plain_label(wrap=True)
        self._finding.setObjectName("task-finding")
        self.column.addWidget(self._finding)
        writer.words.changed.connect(self._show_answer)

    def _allowed(self) -> tuple[str, ...]:
        return self.writer.page.controls if self._task.may_change is None else self._task.may_change

    def _changeable(self) -> dict[str, str]:
        wholes = {"data": _("All of the data"), "model": _("All of the model"), "runs": _("All runs, and their number")}
        allowed = self._allowed()
        listed = wholes | self.control_labels(allowed)
        return listed | {key: key for key in allowed if key not in listed}  # a file may name any key

    def _allow(self, keys: tuple[str, ...]) -> None:
        is_as_offered = set(keys) == set(self.writer.page.controls)
        self.writer.change({("task", "may_change"): None if is_as_offered else keys})

    def _add_column(self) -> QVBoxLayout:
        column = QVBoxLayout()
        self.column.addLayout(column)
        return column

    @property
    def _task(self) -> Task:
        assert self.writer.page.task
        return self.writer.page.task

    def refresh(self) -> None:
        super().refresh()
        count = len(self._task.conditions)
        for index in range(len(self._conditions), count):
            take_off = partial(self._remove_condition, index)
            remove = remover(f"remove-condition-{index + 1}", _("Remove this condition"), take_off)
            self._conditions.append(_ConditionRow(self.writer, index, remove))
            self._conditions_column.addWidget(self._conditions[-1])
        for index, row in enumerate(self._conditions):
            row.setVisible(index < count)
            row.remove.setEnabled(count > 1)
            if index < count:
                row.refresh()
        self._show_answer()

    def _add_condition(self) -> None:
        def add(value: str) -> None:
            condition = _CONVERGES if value == _VERDICT else Condition(value, at_most=1.0)
            self.writer.change({("task", "conditions"): (*self._task.conditions, condition)})

        NumberPicker(self.writer.lecture, self, add, with_letters=False).open()

    def _remove_condition(self, index: int) -> None:
        old = self._task.conditions
        self.writer.change({("task", "conditions"): (*old[:index], *old[index + 1 :])})

    def _show_answer(self) -> None:
        """The page's controls as the answer sets them, and whether that does the task."""
        page = self.writer.page
        reading = self.writer.words.reading
        answered = reading.answered
        if not (page.task and answered):
            self._finding.clear()
            return
        controls = [CONTROL_BY_KEY[key] for key in page.controls if key in CONTROL_BY_KEY]
        shown = [control for control in controls if control.applies(answered)]
        for control in shown:
            if control.key not in self._answers:
                self._add_answer(control)
            self._answers[control.key][1].show_value(control.value(answered), answered)
        for key, (row, _field) in self._answers.items():
            row.setVisible(CONTROL_BY_KEY[key] in shown)

        is_sound = reading.answer_passes and not reading.is_done
        set_role(self._finding, "muted" if is_sound or not (page.task.answer or reading.is_done) else "alarm")
        if reading.is_done:
            self._finding.setText(_("The page already does the task, so a student has nothing to do."))
        elif is_sound:
            self._finding.setText("✓ " + _("This answer does the task."))
        elif page.task.answer:
            self._finding.setText(_("This answer does not do the task."))
        else:
            self._finding.setText(_("Set an answer to see whether the task can be done."))

    def _add_answer(self, control: Control) -> None:
        field: Field = control.field() if control.field else Switch()
        field.setObjectName(f"answer-{control.key}")
        label = control.label_in(self.writer.page.scene.view.symbols)
        field.setAccessibleName(label)
        field.changed.connect(lambda value: self.writer.attempt(partial(self._set_answer, control, value)))
        if isinstance(field, TextField):
            field.setProperty("preview", self.preview)
            field.installEventFilter(self.writer)
            field.refused.connect(lambda error: self.writer.told.emit(str(error)))
        row = row_of(plain_label(label), field)
        self._answers[control.key] = row, field
        self._answers_column.addWidget(row)

    def _set_answer(self, control: Control, value: object) -> None:
        answered = self.writer.words.reading.answered or self.writer.lecture.store.solution
        answer = with_changes(self._task.answer, control.changes(answered, value))
        self.writer.type_in(("task", "answer"), answer)
