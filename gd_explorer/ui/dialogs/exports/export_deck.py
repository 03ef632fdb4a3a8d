"""The dialog for the deck of a lecture, or of the course."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.decks.storyboard import lecture_slides
from gd_explorer.exporting.delivery import ExportRequest
from gd_explorer.exporting.options import DECKS, FORMATS, ONLY_FOR, format_of
from gd_explorer.exporting.subjects import LectureDeck
from gd_explorer.plotting.theme import Theme
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.ui.dialogs.exports.export_base import PreviewDialog
from gd_explorer.ui.dialogs.exports.export_choices import (
    THEME_TITLES,
    ChoiceForm,
    choice_row,
    template_row,
    text_row,
    theme_name,
    tick_row,
)
from gd_explorer.ui.dialogs.exports.export_job import Notify, export_deck
from gd_explorer.ui.widgets import prompts

_FORMATS = ("pptx", "pdf", "tex", "html")
_LAYOUTS = {"talk": N_("Picture first, for a talk"), "reading": N_("All the words, for reading")}
_SHAPES = {"1080p": "16:9", "4:3": "4:3"}


class DeckForm(ChoiceForm):
    def __init__(self, deck: LectureDeck, theme: str) -> None:
        """`theme` is used until the user has chosen one."""
        rows = {
            "format": choice_row(_("Format"), {kind: FORMATS[kind] for kind in _FORMATS}),
            "layout": choice_row(_("Layout"), _LAYOUTS, deck.parts[0].layout),
            "template": template_row(),
            "size": choice_row(_("Size"), _SHAPES),
            "theme": choice_row(_("Colors"), THEME_TITLES, theme),
            "title": text_row(_("Title"), QLineEdit(maxLength=200, placeholderText=deck.title or _("None"))),
            "movie": tick_row(_("Play the descent between stops")),
            "notes": tick_row(_("With the speaker's notes and answers")),
        }
        super().__init__("deck", rows, forgotten=["layout", "title", "notes"])
        rows["format"].changed.connect(self._reset_notes)
        self._reset_notes()
        self._follow()

    def _reset_notes(self) -> None:
        """A handout has them only if they are asked for, each time."""
        self._rows["notes"].restore(self.kind == "pptx")

    def _relevant(self) -> dict[str, bool]:
        kind = self.kind
        has_own_look = not (kind in ONLY_FOR["template"] and self._value("template"))
        return {
            "format": True,
            "title": True,
            "size": has_own_look and kind in DECKS,
            "theme": has_own_look,
            **{key: kind in ONLY_FOR[key] for key in ("layout", "template", "movie", "notes")},
        }


class DeckDialog(PreviewDialog):
    def __init__(self, parent: QWidget, deck: LectureDeck, name: str, theme: Theme, notify: Notify) -> None:
        super().__init__(parent, DeckForm(deck, theme_name(theme)), name, studies={})
        self._deck = deck
        self._notify = notify
        self._parts = [LectureNumbers(part, deck.held.solve) for part in deck.parts]
        self._story: object = None  # the options that the slides were made for
        self._slides: list[Slide] = []
        self.setWindowTitle(_("Export slides"))
        self._refresh()

    def _begin_preview(self) -> None:
        options = self._options
        title = options.title or self._deck.title
        story = (title, options.layout, options.movie)
        if self.form.kind == "html":
            self.remark.setText(_("The web page has these pictures, with the words beside them and a player."))

        def tell(progress: Progress) -> list[Slide]:
            return list(lecture_slides(self._parts, title, options, progress))

        def keep(slides: list[Slide]) -> None:
            if self._story is None:  # past the title, to a slide that shows the layout
                self.preview.start_at(next((index for index, slide in enumerate(slides) if slide.page), 0))
            self._story = story
            self._slides = slides
            self._show_slides(slides)

        if story == self._story:
            self._show_slides(self._slides)
        else:
            self._show_progress(0)
            self._studies.worker.submit(tell, keep, self._refuse)

    def _confirm(self, target: Path) -> None:
        try:
            if format_of(target, self._options) != self.form.kind:
                message = _("{name} does not end in {suffix}, as the chosen format does.")
                raise InputError(message.format(name=target.name, suffix=f".{self.form.kind}"), path=target)
        except InputError as error:
            prompts.complain(self, str(error))
            return
        request = ExportRequest(self._deck, target, self._options)
        self.accept()
        export_deck(self._parent, request, self._notify)
