"""What a recovery file holds: the open documents, turned into plain values and back."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from gd_explorer.base.errors import InputError
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources, table_paths
from gd_explorer.files.disk import FileVersion, is_file
from gd_explorer.files.lecture_text import wording_for
from gd_explorer.files.saving import document_text
from gd_explorer.files.toml_text import read_text
from gd_explorer.files.wording import Wording
from gd_explorer.scene.schema import File, Scene
from gd_explorer.scene.validation import scene_from, values_of
from gd_explorer.teaching.lectures.lecture import Lecture
from gd_explorer.ui.state.document import Document
from gd_explorer.ui.state.lecture_document import LectureDocument
from gd_explorer.ui.state.lecture_draft import LectureDraft
from gd_explorer.ui.state.preferences import home
from gd_explorer.ui.state.store import at_step
from gd_explorer.ui.state.workspace import Workspace

Values = dict[str, Any]  # of a scene


class KeptDocument(msgspec.Struct, kw_only=True):
    """Every field that the first release did not write has a default."""

    path: str | None = None
    modified: bool = False
    digest: str | None = None  # of its file, as the window knew it
    step: int | None = None
    chosen_tables: list[str] = []
    edited_tables: list[str] = []
    wording: Wording = Wording()


class KeptLecture(KeptDocument, kw_only=True):
    text: str = ""
    lesson: str = ""
    index: int = 0
    editing: bool = False
    shown: Values | None = None  # the first release's form of the page's figure and step
    trials: dict[int, Values] = {}


class KeptWorkspace(KeptDocument, kw_only=True):
    """What is kept for a crash. As a document, it is the user's own scene."""

    scene: Values | str  # text, where a table's rows may have to be carried
    title: str = ""
    written_paths: dict[str, str] = {}
    lecture: KeptLecture | None = None
    passed_lessons: list[KeptLecture] = []

    def has_work_on(self, path: Path) -> bool:
        lecture = self.lecture
        if lecture and lecture.path == str(path) and (lecture.modified or lecture.trials):
            return True
        return self.modified and self.path == str(path)


class Snapshots:
    """Looks at the documents on the window's thread, and leaves the slow part to a function for any thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._texts: dict[Document, tuple[object, str]] = {}  # each with what it was made from

    def take(self) -> Callable[[], KeptWorkspace]:
        workspace = self._workspace
        document = workspace.scene
        self._texts = {each: text for each, text in self._texts.items() if each in workspace.documents}
        scene = document.store.scene
        facts = _facts(document, document.is_modified)
        kept = KeptWorkspace(scene="", title=document.title, step=document.step, **facts)
        kept.written_paths = table_paths.written_paths()
        solution = document.store.solution
        has_rows = isinstance(scene.data, File) and scene == solution.scene
        as_text = self._text_of(document, solution, scene)
        lectures = [each for each in workspace.lectures if each is workspace.lecture or each.is_modified]
        unfinished = [self._take_lecture(each) for each in lectures]

        def finished() -> KeptWorkspace:
            kept.scene = as_text() if has_rows else values_of(scene)
            if unfinished:
                kept.lecture, *kept.passed_lessons = [each() for each in unfinished]
            return kept

        return finished

    def _take_lecture(self, document: LectureDocument) -> Callable[[], KeptLecture]:
        draft = document.draft
        facts = _facts(document, document.has_unsaved_pages)
        step = None if document.asking else document.step
        kept = KeptLecture(lesson=document.lesson, index=draft.index, editing=draft.editing, step=step, **facts)
        as_text = self._text_of(document, draft.lecture, draft.lecture)

        def finished() -> KeptLecture:
            kept.text = as_text()
            kept.trials = {index: values_of(scene) for index, scene in draft.trials.items()}
            return kept

        return finished

    def _text_of(self, document: Document, content: Solution | Lecture, source: Scene | Lecture) -> Callable[[], str]:
        """The text is made afresh only after a change, and not for every step that is played."""
        folder = _folder_of(document.path)
        chosen = set(document.chosen_tables)
        solutions = document.solutions
        texts = self._texts

        def text() -> str:
            made_from = source, folder, {table: is_file(table) for table in chosen}
            if document not in texts or texts[document][0] != made_from:
                made = document_text(content, folder, chosen=chosen, solutions=solutions, absolute=True)
                texts[document] = made_from, made
            return texts[document][1]

        return text


def _folder_of(path: Path | str | None) -> Path:
    """Where the paths in a document's text start from."""
    return Path(path).parent if path else Path(home().absolute().anchor)


def _facts(document: Document, modified: bool) -> dict[str, Any]:
    version = document.version
    return {
        "path": str(version.path) if version else None,
        "digest": version.digest if version else None,
        "modified": modified,
        "wording": document.wording,
        "chosen_tables": [str(path) for path in document.chosen_tables],
        "edited_tables": [str(path) for path in document.edited_tables],
    }


def bring_back(kept: KeptWorkspace, workspace: Workspace, kept_at: float) -> None:
    """Replace the workspace's documents. If anything cannot be read, raise InputError and change nothing."""
    table_paths.recall(kept.written_paths)
    if isinstance(kept.scene, str):
        scene = sources.document_in(kept.scene, _folder_of(kept.path))
        assert isinstance(scene, Scene)
    else:
        scene = scene_from(kept.scene)
    kept_lectures = [kept.lecture, *kept.passed_lessons] if kept.lecture else []
    drafts = [_draft_of(each) for each in kept_lectures]

    own = workspace.open_scene(workspace.store.solution, _version_of(kept, kept_at))
    own.title = kept.title
    own.recover(scene if kept.step is None else at_step(scene, kept.step), kept.wording)
    _restore_facts(own, kept)
    documents = []
    for each, draft in zip(kept_lectures, drafts, strict=True):
        document = workspace.new_lecture(draft, _version_of(each, kept_at))
        document.origin = each.lesson
        _restore_facts(document, each)
        documents.append(document)
    if kept.lecture:
        step = kept.lecture.step
        if step is None and kept.lecture.shown:
            step = scene_from(kept.lecture.shown).view.step or 0
        workspace.open_lecture(documents[0], drafts[0].index, step)
        workspace.passed_lessons = documents[1:]


def _draft_of(kept: KeptLecture) -> LectureDraft:
    lecture = sources.document_in(kept.text, _folder_of(kept.path))
    assert isinstance(lecture, Lecture)
    trials = {index: scene_from(values) for index, values in kept.trials.items()}
    wording = kept.wording
    if not wording and kept.path:  # the first release kept none, and the file's pages may be in another order
        with suppress(InputError):
            wording = wording_for(lecture, read_text(Path(kept.path)))
    draft = LectureDraft(lecture, min(kept.index, len(lecture.pages) - 1), kept.editing, trials, wording=wording)
    if kept.shown:
        shown = at_step(scene_from(kept.shown), None)
        draft = draft.with_trial(shown)
        if kept.editing and draft.trials:
            with suppress(InputError):  # then it stays a trial
                draft = draft.with_figure(shown)
    return draft


def _restore_facts(document: Document, kept: KeptDocument) -> None:
    document.chosen_tables = {Path(path) for path in kept.chosen_tables}
    document.edited_tables = {Path(path) for path in kept.edited_tables}
    if kept.modified:
        document.mark_unsaved()


def _version_of(kept: KeptDocument, kept_at: float) -> FileVersion | None:
    """The file's version. With no digest to go by, one older than the recovery file counts as unchanged."""
    if not kept.path:
        return None
    path = Path(kept.path)
    with suppress(InputError, OSError):
        now = FileVersion.of(path, read_text(path))
        if now.digest == kept.digest or (kept.digest is None and path.stat().st_mtime <= kept_at):
            return now
    return FileVersion(path, kept.digest or "")
