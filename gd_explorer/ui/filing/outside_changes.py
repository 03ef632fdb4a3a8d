"""Noticing that an open document's file was changed, moved or deleted by something else."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gd_explorer.base.i18n import _, sentences
from gd_explorer.files.disk import is_file
from gd_explorer.ui.filing.opener import Opener
from gd_explorer.ui.filing.saver import Saver
from gd_explorer.ui.state.worker import Then, nothing
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets import prompts


class OutsideChanges:
    def __init__(self, workspace: Workspace, opener: Opener, saver: Saver, parent: QWidget) -> None:
        self._workspace = workspace
        self._opener = opener
        self._saver = saver
        self._parent = parent
        self._mentioned: object = None  # the state of the file that the user last heard of

    def check(self) -> None:
        """Offer to reload the document on screen, once for each change to its file."""
        document = self._workspace.current
        version = document.version
        if not version:
            return
        is_there = is_file(version.path)
        if is_there and not version.has_changed():
            document.mark_at_odds(False)
            return
        state = version, _written_at(version.path)
        if state == self._mentioned:
            return
        self._mentioned = state
        had_changes = document.is_modified
        document.mark_at_odds()
        if not is_there:
            news = _("{path} has been moved or deleted. Saving writes it again.")
            self._workspace.notify(news.format(path=version.path))
            return
        answers: dict[str, Then] = {_("Reload"): partial(self._opener.reload, document)}
        question = _("{name} has been changed by something else since it was opened or saved here.")
        question = question.format(name=document.name)
        if had_changes:
            both, outlook = self._saver.offer_both(document, nothing)
            question = sentences(question, outlook)
            answers = both | answers
            answers[_("Save under another name…")] = partial(self._saver.save_as, document)
        prompts.ask(self._parent, question, answers, cautious=had_changes)


def _written_at(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
