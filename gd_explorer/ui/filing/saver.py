"""Saving any document, and asking before its work is lost."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.files import saving
from gd_explorer.files.disk import FileChanged, FileVersion, is_file
from gd_explorer.files.merging import check_builds_on
from gd_explorer.files.sources import scenes_in
from gd_explorer.files.toml_text import read_text
from gd_explorer.scene.schema import Points
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.filing.trial_words import changes_by_page, trials_text
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.preferences import remember_file
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.worker import Then, nothing
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts


class Saver(QObject):
    """`then` runs only if the work is safe or the user has given it up. Cancelling and failing both stop short."""

    reload_wanted = Signal(Document)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._parent = parent

    def has_unsaved_work(self) -> bool:
        return any(document.is_modified or _is_out_of_step(document) for document in self._workspace.documents)

    def leave(self, documents: Sequence[Document], then: Then) -> None:
        """Ask about each of these that has unsaved work."""
        if not documents:
            then()
            return
        document, *others = documents
        go_on = partial(self.leave, others, then)
        if _is_out_of_step(document):  # the window may hold the only copy
            document.mark_at_odds()
        if document.is_modified:
            answers = {_("Save"): partial(self.save, document, go_on), _("Don't save"): go_on}
            prompts.ask(self._parent, self._question_about(document), answers)
        else:
            go_on()

    def _question_about(self, document: Document) -> str:
        if isinstance(document, LectureDocument):
            question = _("Save the changes to the lecture {name}?").format(name=document.name)
            cause = trials_text(document.unsaved_trials)
        elif self._workspace.lecture:
            question = _("Save the changes to {name}, the scene that you had open before?").format(name=document.name)
            cause = ""
        else:
            question = _("Save the changes to {name}?").format(name=document.name)
            cause = ""
        if document.is_at_odds:
            cause = sentences(cause, _("Its file no longer holds what this window does."))
        return sentences(question, cause)

    def save(self, document: Document, then: Then = nothing) -> None:
        if path := document.path:
            self._when_ready(document, partial(self._write, document, path, then))
        else:
            self.save_as(document, then)

    def save_as(self, document: Document, then: Then = nothing) -> None:
        self._when_ready(document, partial(self._choose_path, document, then))

    def save_view(self, lecture: LectureDocument) -> None:
        """Write the figure on screen as a scene file. The lecture stays the open document."""

        def write(path: Path) -> None:
            still = lecture.still
            if self._write_content(lecture, still, path, partial(write, path)):
                lecture.saved_as_scenes.append(at_step(still.scene, None))
                lecture.changed.emit()

        choose = partial(self._ask_for_name, lecture.still, _("Untitled"), write)
        lecture.store.when_solved(lambda: self._with_consent(lecture, lecture.still, choose))

    def copy_view(self, document: Document) -> None:
        def copy() -> None:
            text = saving.document_text(document.still, None, chosen=document.chosen_tables)
            QApplication.clipboard().setText(text)
            self._workspace.notify(_("The scene is on the clipboard, as text."))

        self._with_consent(document, document.still, copy)

    def settle_trials(self, lecture: LectureDocument, then: Then) -> None:
        """If figures that were changed while reading hold work, ask whether they go into their pages."""
        if lecture.unsaved_trials:
            lecture.store.when_edited(partial(self._settle_every_trial, lecture, then))
        else:
            then()

    def offer_both(self, document: Document, then: Then) -> tuple[dict[str, Then], str]:
        """The answer that keeps the window's changes and the file's, if they go together, and a sentence about it."""

        def keep_both() -> None:
            try:
                merge = _merger(document)  # afresh, as either side may have moved on while the question was open
            except InputError as error:
                prompts.complain(self._parent, str(error))
            else:
                merge()
                then()

        try:
            _merger(document)
        except InputError:
            return {}, _("After Reload, Undo brings back your changes.")
        answers: dict[str, Then] = {_("Keep both"): partial(document.store.when_edited, keep_both)}
        return answers, _("Those changes and yours are to different things, so both can be kept.")

    def _settle_every_trial(self, lecture: LectureDocument, then: Then) -> None:
        """Afterwards each page shows what it holds, even if only its start had been dragged."""

        def keep() -> None:
            try:
                lecture.change(lecture.draft.with_trials_kept(lecture.draft.trials))
            except InputError as error:
                prompts.complain(self._parent, str(error))
            else:
                then()

        def discard() -> None:
            lecture.change(replace(lecture.draft, trials={}))
            then()

        if lecture.draft.trials:
            question = sentences(trials_text(lecture.draft.trials), _("Keep that in the lecture?"))
            question += "\n\n" + changes_by_page(lecture.draft)
            # Enter must choose neither: one may lose work, and the other write a demonstration into the talk.
            prompts.ask(self._parent, question, {_("Keep"): keep, _("Discard"): discard}, cautious=True)
        else:
            then()

    def _when_ready(self, document: Document, then: Then) -> None:
        """Once the document holds all that the user means to save, and nothing that they have not agreed to."""

        def ask_consent() -> None:
            self._with_consent(document, document.content, then)

        def check_solved() -> None:
            if fault := document.store.fault:
                prompts.complain(self._parent, str(fault))
            else:
                ask_consent()

        if isinstance(document, LectureDocument):
            document.store.when_edited(partial(self._settle_every_trial, document, ask_consent))
        else:
            document.store.when_solved(check_solved)

    def _with_consent(self, document: Document, content: Solution | Lecture, then: Then) -> None:
        """Points that were edited out of a table are that table's rows, though no path leads to it any more."""
        has_points = any(isinstance(scene.data, Points) for scene in scenes_in(content))
        unseen = sorted(document.edited_tables - document.chosen_tables)
        if has_points and unseen:
            cause = _("The points that you edited are rows of {path}, a table that you did not choose yourself.")
            again = partial(self._with_consent, document, content, then)
            self._ask_to_copy(document, unseen[0], cause.format(path=unseen[0]), again)
        else:
            then()

    def _ask_to_copy(self, document: Document, table: Path, cause: str, then: Then) -> None:
        def agree() -> None:
            document.chosen_tables.add(table)
            then()

        question = sentences(cause, _("Whoever gets the copy can read them."))
        prompts.ask(self._parent, question, {_("Copy the rows in"): agree}, cautious=True)

    def _ask_to_leave(self, document: Document, error: saving.TableLeftBehind, left: set[Path], then: Then) -> None:
        table = error.path
        assert table

        def add_to(tables: set[Path]) -> None:
            tables.add(table)
            then()

        keeping = _(
            "Keep the path, and the file works when it goes back, but opens here only once the table is at that path."
        )
        copying = _(
            "Copy the rows in, and it opens anywhere, but whoever gets it can read them."
            " A table of over {limit:,} numbers is pointed to from the new folder instead."
        )
        question = "\n\n".join((str(error), keeping, copying.format(limit=saving.MOST_COPIED)))
        answers = {
            _("Keep the path"): partial(add_to, left),
            _("Copy the rows in"): partial(add_to, document.chosen_tables),
        }
        prompts.ask(self._parent, question, answers)

    def _choose_path(self, document: Document, then: Then) -> None:
        self._ask_for_name(document.content, document.name, lambda path: self._write(document, path, then))

    def _ask_for_name(self, content: Solution | Lecture, name: str, then: prompts.PathChosen) -> None:
        if isinstance(content, Lecture):
            title = _("Save the lecture")
            kind = _("Lectures")
        else:
            title = _("Save the scene")
            kind = _("Scenes")
        filters = [prompts.files_of_kind(kind, ".toml")]
        prompts.choose_file(self._parent, title, filters, then, prompts.file_name(name, ".toml"))

    def _write(self, document: Document, path: Path, then: Then, overwrite: bool = False) -> None:
        again = partial(self._write, document, path, then, overwrite)
        try:
            save = partial(saving.save, since=document.version, wording=document.wording, overwrite=overwrite)
            version = self._write_content(document, document.content, path, again, save)
        except FileChanged as error:
            document.mark_at_odds()
            both, outlook = self.offer_both(document, partial(self.save, document, then))
            answers = both | {
                _("Save under another name…"): partial(self._choose_path, document, then),
                _("Reload"): partial(self.reload_wanted.emit, document),
                _("Replace it"): partial(self._write, document, path, then, overwrite=True),
            }
            prompts.ask(self._parent, sentences(str(error), outlook), answers)
            return
        if version:
            document.mark_saved(version)
            self._release_scene(document.content)
            then()

    def _write_content(
        self,
        document: Document,
        content: Solution | Lecture,
        path: Path,
        again: Then,
        save: Callable[..., saving.Saved] = saving.save,
    ) -> FileVersion | None:
        """The file as written, or None if the user has been told or asked something. Raises FileChanged."""
        left = document.left_tables.setdefault(path.parent, set())
        try:
            saved = save(content, path, chosen=document.chosen_tables, left=left, solutions=document.solutions)
        except FileChanged:
            raise
        except saving.TableLeftBehind as error:
            self._ask_to_leave(document, error, left, again)
            return None
        except saving.TableGone as error:
            assert error.path
            self._ask_to_copy(document, error.path, str(error), again)
            return None
        except InputError as error:
            prompts.complain(self._parent, str(error))
            return None
        remember_file(path)
        news = _("Saved {name}, with the columns in use inside it.") if saved.copied else _("Saved {name}.")
        if saved.beside:
            news = _("Saved {name}, with its rows beside it in {tables}.")
        self._workspace.notify(news.format(name=path.name, tables=", ".join(table.name for table in saved.beside)))
        return saved.version

    def _release_scene(self, saved: Solution | Lecture) -> None:
        """A scene with no file needs none, once it is a page of a lecture that has one."""
        scene = self._workspace.scene
        if isinstance(saved, Lecture) and not scene.path:
            figures = [at_step(page.scene, None) for page in saved.pages]
            if scene.store.scene in figures:
                scene.detach(scene.title)


def _is_out_of_step(document: Document) -> bool:
    """Whether its file has gone, or has been changed by something else."""
    version = document.version
    return version is not None and (not is_file(version.path) or version.has_changed())


def _merger(document: Document) -> Then:
    known = document.version
    assert known
    text = read_text(known.path)
    check_builds_on(text, known.text, document.wording)
    return document.merger(FileVersion.of(known.path, text))
