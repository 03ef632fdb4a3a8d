"""The sheets that every page has: its words, and what its slide shows and where it stops."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from gd_explorer.base.i18n import _
from gd_explorer.teaching.lectures.edits import rewritten
from gd_explorer.teaching.lectures.lecture import Part, in_language
from gd_explorer.ui.lectures.editor.sheet import FieldSheet, remover, text_box
from gd_explorer.ui.lectures.editor.writer import PageWriter
from gd_explorer.ui.lectures.pictures import choose_picture
from gd_explorer.ui.widgets.commands import as_typed
from gd_explorer.ui.widgets.fields import Button, Switch, row_of


class WordsSheet(FieldSheet):
    label_width = 54

    def __init__(self, writer: PageWriter) -> None:
        super().__init__(writer)
        self.add_words_line("page-title", _("Title"), _("The heading of this page"), ("title",))
        self.add_words_line("page-line", _("Key line"), _("The one line on a talk's slide"), ("line",))
        tip = _("For readers, and in a talk's notes. Use **bold**, lists with -, and maths such as $x^2$")
        self.add_words_box("page-words", _("Text"), tip, ("text",), stretch=5)
        formulas = text_box()
        tip = _("LaTeX, one on each line. A talk's slide shows them if it has no key line")
        self.bind(formulas, "page-formulas", _("Formulas"), tip, self._formulas, self._set_formulas)
        self.add_box(_("Formulas"), formulas, stretch=2)
        self.add_words_box("page-notes", _("Notes"), _("For the speaker"), ("notes",), stretch=3)

    def _formulas(self) -> str:
        return "\n".join(" ".join(in_language(formula).split()) for formula in self.writer.page.formulas)

    def _set_formulas(self, text: str) -> None:
        rows = [row.strip() for row in text.splitlines() if row.strip()]
        old = dict(enumerate(self.writer.page.formulas))
        self.writer.type_in(("formulas",), [rewritten(old.get(index, ""), row) for index, row in enumerate(rows)])


class ShowSheet(FieldSheet):
    label_width = 60

    def __init__(self, writer: PageWriter) -> None:
        super().__init__(writer)
        shown = {"both": _("Words and a picture"), "words": _("Only words"), "picture": _("Only a picture")}
        tip = _("What this page shows")
        kind = self.choice("page-show", tip, shown, lambda: writer.page.show, self._set_show)
        self.add_row(_("Shows"), kind)
        self._image = Button("", _("Show a picture from a file in place of the plots"), self._choose_image)
        self._image.setObjectName("page-image")
        self._image.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._no_image = remover("remove-image", _("Show the plots again"), partial(self._set_image, ""))
        self.add_row(_("Picture"), self._image, self._no_image)

        stops = QLineEdit()
        tip = _("Where PageDown pauses, such as 0, 1, 10, last")
        self.bind(stops, "page-steps", _("Stops"), tip, self._steps, self._set_steps, brief=True)
        here = Button(_("Add this step"), _("Pause at the step that is on show"), self._add_stop)
        here.setObjectName("add-stop")
        self.add_row(_("Stops"), stops, here)
        tip = _("Takes the line's place at the last stop")
        self.add_words_line("page-ending-line", _("Last line"), tip, ("ending_line",), preview="ending")
        tip = _("How it ends. It appears at the last stop")
        self.add_words_box("page-ending", _("Ending"), tip, ("ending",), preview="ending")

        self.add_controls("page-controls")
        labels: dict[Part, str] = {"readouts": _("Readouts"), "verdict": _("Verdict"), "timeline": _("Timeline")}
        self._parts = {part: Switch(label) for part, label in labels.items()}
        for part, switch in self._parts.items():
            switch.setObjectName(f"show-{part}")
            switch.setToolTip(_("Show this under the plots, to readers and in a hall"))
            switch.changed.connect(partial(self._set_shown, part))
        self.column.addWidget(row_of(*self._parts.values(), None))

    def refresh(self) -> None:
        super().refresh()
        page = self.writer.page
        self._image.setText(as_typed(Path(page.image).name) if page.image else _("The plots; choose a file…"))
        self._no_image.setVisible(bool(page.image))
        for part, switch in self._parts.items():
            switch.setChecked(part not in page.hide)
            switch.setEnabled(page.has_figure)

    def _set_show(self, shown: str) -> None:
        self.writer.change({("show",): shown})

    def _choose_image(self) -> None:
        choose_picture(self.window(), lambda path: self._set_image(str(path)))

    def _set_image(self, path: str) -> None:
        shown = self.writer.page.show
        self.writer.change({("image",): path, ("show",): "both" if shown == "words" else shown})

    def _set_shown(self, part: Part, shown: bool) -> None:
        others = tuple(other for other in self.writer.page.hide if other != part)
        self.writer.change({("hide",): others if shown else (*others, part)})

    def _steps(self) -> str:
        return ", ".join(map(str, self.writer.page.steps))

    def _set_steps(self, text: str) -> None:
        entries = re.findall(r"[^\s,，]+", text)
        steps = [int(entry) if re.fullmatch("[0-9]{1,9}", entry) else entry for entry in entries]
        self.writer.type_in(("steps",), steps)

    def _add_stop(self) -> None:
        lecture = self.writer.lecture
        steps = {*lecture.page.steps, "last" if lecture.step == lecture.store.solution.last_step else lecture.step}
        numbered = sorted(step for step in steps if isinstance(step, int))
        self.writer.change({("steps",): (*numbered, *steps.difference(numbered))})
