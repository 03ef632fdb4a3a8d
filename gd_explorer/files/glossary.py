"""The glossary, in English and Chinese."""

from gd_explorer.core.lecture import Translated, said
from gd_explorer.core.validation import convert
from gd_explorer.files.scenes import read_toml
from gd_explorer.resources import RESOURCES


def glossary() -> list[tuple[str, str, str]]:
    """Each term in English and in Chinese, then its meaning in the current language."""
    terms = read_toml(RESOURCES / "glossary.toml")["terms"]
    return [(term["en"], term["zh"], said(convert(term["meaning"], Translated))) for term in terms]
