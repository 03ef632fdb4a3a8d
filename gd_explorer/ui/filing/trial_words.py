"""Saying which figures of a lecture were changed outside the editor, and how."""

from collections.abc import Collection

from gd_explorer.base.i18n import _, ngettext
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.tasks import differences
from gd_explorer.ui.controls.catalog import CONTROL_BY_KEY
from gd_explorer.ui.state.lecture_draft import LectureDraft


def trials_text(indices: Collection[int]) -> str:
    pages = [str(index + 1) for index in sorted(indices)]
    if not pages:
        return ""
    text = ngettext(
        "You have changed the figure on page {pages}.", "You have changed the figures on pages {pages}.", len(pages)
    )
    return text.format(pages=", ".join(pages))


def changes_by_page(draft: LectureDraft) -> str:
    """A line for each changed figure, as its page may not be the one on screen."""
    lines = []
    for index, trial in sorted(draft.trials.items()):
        keys = differences(draft.lecture.pages[index].scene, trial)
        names = dict.fromkeys(_name_of(key, trial) for key in keys)
        cause = ", ".join(names) or _("the view")
        lines.append(_("Page {number}: {cause}").format(number=index + 1, cause=cause))
    return "\n".join(lines)


def _name_of(key: str, scene: Scene) -> str:
    if key in CONTROL_BY_KEY:
        return CONTROL_BY_KEY[key].label_in(scene.view.symbols)
    if key.startswith("run.start"):
        return _("the start")
    if key.startswith("data"):
        return _("the data")
    return _("other settings")
