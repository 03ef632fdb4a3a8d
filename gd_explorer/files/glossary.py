"""The glossary, in English and Chinese."""

from gd_explorer.base.resources import RESOURCES
from gd_explorer.files.scenes import read_toml
from gd_explorer.scene.validation import convert
from gd_explorer.teaching.lectures.lecture import Translated, said


def glossary() -> list[tuple[str, str, str]]:
    """Each term in English and in Chinese, then its meaning in the current language."""
    terms = read_toml(RESOURCES / "glossary.toml")["terms"]
    return [(term["en"], term["zh"], said(convert(term["meaning"], Translated))) for term in terms]
