"""Messages and file choosers. None blocks: each answers through a callback."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gd_explorer.base.i18n import _
from gd_explorer.ui.state.preferences import settings
from gd_explorer.ui.state.worker import Then

PathChosen = Callable[[Path], object]

_SUFFIX = re.compile(r"\.[A-Za-z]\w{1,3}")  # which the .2 of week1.2 is not


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "gd-explorer", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def complain(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    box = _box(parent, QMessageBox.Icon.Warning, text)
    box.setDetailedText(details)
    box.addButton(_("OK"), QMessageBox.ButtonRole.AcceptRole)
    box.open()
    return box


def inform(parent: QWidget, text: str) -> None:
    box = _box(parent, QMessageBox.Icon.Information, text)
    box.addButton(_("OK"), QMessageBox.ButtonRole.AcceptRole)
    box.open()


def ask(parent: QWidget, text: str, answers: Mapping[str, Then], cautious: bool = False) -> None:
    """Cancel is always offered. It is the default if `cautious`, and otherwise the first answer is."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    buttons = [box.addButton(label, QMessageBox.ButtonRole.ActionRole) for label in answers]
    cancel = box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setEscapeButton(cancel)
    box.setDefaultButton(cancel if cautious else buttons[0])

    def answered() -> None:
        for button, action in zip(buttons, answers.values(), strict=True):
            if button is box.clickedButton():
                action()

    box.finished.connect(answered)
    box.open()


def file_name(name: str, suffix: str) -> str:
    """A name to suggest for a new file, which any system takes."""
    stem = re.sub(r"\.\w+$", "", name)
    return re.sub(r'[<>:"/\\|?*]', "", stem) + suffix


def files_of_kind(kind: str, *suffixes: str) -> str:
    """A filter for `choose_file`."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{kind} ({patterns})"


def all_files() -> str:
    """The filter that lets any file through."""
    return f"{_('All files')} (*)"


def files_in(offered: QMimeData) -> list[Path]:
    """The local files among what was pasted or dropped."""
    return [Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()]


def choose_file(parent: QWidget, title: str, filters: list[str], then: PathChosen, save_as: str = "") -> None:
    """Ask for a file. `save_as` suggests a name for a new one; if that exists, the user has agreed to replace it."""
    dialog = QFileDialog(parent, title, str(settings().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        settings().setValue("folder", str(path.parent))
        if save_as and not _SUFFIX.fullmatch(path.suffix):
            _add_suffix(parent, path, Path(save_as).suffix, then)
        else:
            then(path)

    dialog.accepted.connect(chosen)
    dialog.open()


def _add_suffix(parent: QWidget, typed: Path, suffix: str, then: PathChosen) -> None:
    """This is not left to Qt, since GTK's chooser asks only about the name as it was typed."""
    path = typed.with_name(typed.name + suffix)
    if os.path.lexists(path):
        question = _("{name} already exists. Replace it?").format(name=path.name)
        ask(parent, question, {_("Replace"): partial(then, path)}, cautious=True)
    else:
        then(path)
