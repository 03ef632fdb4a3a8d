"""Choosing a picture for a page."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.plotting.image_file import IMAGE_SUFFIXES, read_image
from gd_explorer.ui.widgets import prompts


def choose_picture(parent: QWidget, then: prompts.PathChosen) -> None:
    """`then` gets the absolute path of a file that has been read as a picture."""

    def chosen(path: Path) -> None:
        try:
            read_image(path)
        except InputError as error:
            prompts.complain(parent, str(error))
        else:
            then(path.absolute())

    filters = [prompts.files_of_kind(_("Pictures"), *IMAGE_SUFFIXES), prompts.all_files()]
    prompts.choose_file(parent, _("Choose a picture"), filters, chosen)
