"""The language of every text that users read."""

import gettext
import io
from functools import cache, lru_cache

from gd_explorer.base.resources import RESOURCES

LANGUAGES = {"en": "English", "zh": "简体中文"}

_language = "en"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    import polib

    source = polib.pofile(str(RESOURCES / "translations" / f"{code}.po"))
    return gettext.GNUTranslations(io.BytesIO(source.to_binary()))


def _(text: str) -> str:
    return _translated(text, _language)


@lru_cache(4096)  # a frame asks for a hundred
def _translated(text: str, code: str) -> str:
    return catalogue(code).gettext(text) if text else text


def ngettext(one: str, many: str, count: int) -> str:
    return catalogue(_language).ngettext(one, many, count)


def sentences(*parts: str) -> str:
    """One after another. A Chinese stop or colon brings its own space."""
    return "".join(part if part.endswith(("。", "？", "：")) else part + " " for part in parts if part).rstrip()


def labeled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text)


def N_(text: str) -> str:
    """Mark a text in a table, to be translated with `_` when it is shown."""
    return text
