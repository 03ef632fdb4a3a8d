"""Qt draws a box for a character that no font has, and says nothing. An export must not."""

import unicodedata

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.frames import Frame
from gd_explorer.plotting.theme import has_glyph


def require_glyphs(frame: Frame) -> None:
    """Refuse a frame with a character in its title, caption, names or marks that cannot be drawn."""
    solution = frame.solution
    texts = [frame.title, frame.caption, _("loss"), *(solution.names[index] for index in solution.shown)]
    if solution.regression:
        texts += [*solution.regression.dataset.x_names, solution.regression.dataset.y_name]
    view = solution.scene.view
    texts += [each.text for each in view.annotations if each.panel in view.panels]
    texts += [
        text or "" for each in view.titles if each.panel in view.panels for text in (each.heading, each.x, each.y)
    ]
    require_characters("".join(texts))


def require_characters(text: str) -> None:
    for character in dict.fromkeys(text):
        if character.isascii() or unicodedata.category(character)[0] not in "LNPS" or has_glyph(character):
            continue
        if unicodedata.name(character, "").startswith(("CJK", "IDEOGRAPHIC", "FULLWIDTH")):
            message = _(
                'No installed font has Chinese characters such as "{character}". '
                "Install Noto Sans CJK SC; on Debian or Ubuntu, run: sudo apt-get install fonts-noto-cjk"
            )
        else:
            message = _('No installed font has the character "{character}". Install a Noto font that does, or drop it.')
        raise InputError(message.format(character=character))
