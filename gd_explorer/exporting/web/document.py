"""The page's one file: an element that holds the recordings, and the player that brings it to life.

It reads the same as a file of its own or pasted into another page. So it styles nothing outside the element, has no
ids, and names the element after the player's source, in case pages from two versions meet.
"""

import hashlib
import html
from collections.abc import Sequence
from functools import cache
from string import Template

from gd_explorer.base.i18n import _, language
from gd_explorer.base.resources import RESOURCES
from gd_explorer.exporting.options import ThemeName
from gd_explorer.exporting.web.archive import packed
from gd_explorer.exporting.web.words import Record
from gd_explorer.plotting.theme import DARK, LIGHT, THEMES, Theme, families

_SCRIPTS = ("elements.js", "figure.js", "words.js", "transport.js", "steering.js", "player.js")
_COLOURS = ("paper", "ink", "muted", "rule", "grid", "data", "truth", "alarm")
_LANGUAGE_TAGS = {"zh": "zh-Hans"}


def themes_for(name: ThemeName) -> dict[str, Theme]:
    """The themes that a page is recorded in. Between light and dark, the reader may choose."""
    return {"light": LIGHT, "dark": DARK} if name in ("light", "dark") else {name: THEMES[name]}


def embedded(title: str, theme: ThemeName, contents: Sequence[Record], parts: Sequence[str], still: str = "") -> str:
    """The HTML to put inside another page. `parts` are packed, and `contents` lists them for a lecture or a course.

    `still` is HTML that stands in for the player where scripts do not run.
    """
    index = {
        "title": title,
        "language": _language_tag(),
        "texts": _texts(),
        "css": _source("player.css"),
        "fonts": families(),
        "themes": {name: _colours_of(each) for name, each in themes_for(theme).items()},
        "theme": None if theme == "light" else theme,
        "contents": contents,
    }
    script = "\n".join(map(_source, _SCRIPTS))
    return Template(_source("embedded.html")).substitute(
        element="gd-player-" + hashlib.sha256(script.encode()).hexdigest()[:8],
        packed=" ".join([packed(index), *parts]),
        fallback=still or html.escape(_("This figure needs JavaScript, and a browser from 2023 or later.")),
        script=script,
    )


def standalone(title: str, body: str) -> str:
    page = Template(_source("page.html"))
    return page.substitute(language=_language_tag(), title=html.escape(title or _("Gradient descent")), body=body)


@cache
def _source(name: str) -> str:
    return (RESOURCES / "web" / name).read_text(encoding="utf-8")


def _language_tag() -> str:
    return _LANGUAGE_TAGS.get(language(), language())


def _colours_of(theme: Theme) -> Record:
    named = {name: getattr(theme, name) for name in _COLOURS}
    return {"colours": named | {"accent": theme.run(1)}, "runs": theme.runs, "transparent": theme.transparent}


def _texts() -> dict[str, str]:
    return {
        "player": _("Gradient descent"),
        "first": _("First step"),
        "back": _("One step back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "forward": _("One step forward"),
        "last": _("Last step"),
        "step": _("Step"),
        "speed": _("Speed"),
        "theme": _("Light or dark"),
        "contents": _("Contents"),
        "previous": _("Back"),
        "next": _("Next"),
        "predict": _("Predict"),
        "task": _("Try it in gd-explorer"),
        "taskHere": _("Try it"),
        "hint": _("Hint"),
        "notKept": _("This page does not hold step {wanted}. Step {shown} is the nearest before it."),
    }
