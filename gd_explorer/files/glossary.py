"""The glossary, in English and Chinese."""

from gd_explorer.base.resources import RESOURCES
from gd_explorer.files.toml_text import read_toml
from gd_explorer.scene.conversion import convert
from gd_explorer.teaching.lectures.lecture import Translated, in_language


def glossary() -> list[tuple[str, str, str]]:
    """Each term in English and in Chinese, then its meaning in the current language."""
    terms = read_toml(RESOURCES / "glossary.toml")["terms"]
    return [(term["en"], term["zh"], in_language(convert(term["meaning"], Translated))) for term in terms]
