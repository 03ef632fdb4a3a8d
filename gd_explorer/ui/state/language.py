"""Putting the window into a language: our own texts, Qt's dialogs and menus, and a font that can show them."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from gd_explorer.base import i18n
from gd_explorer.plotting.theme import has_glyph

# In English only, since it is shown when Chinese cannot be.
_NO_FONT = (
    "Chinese cannot be shown, because no installed font has its characters. Install Noto Sans CJK SC "
    "(on Debian or Ubuntu: sudo apt-get install fonts-noto-cjk), then start gd-explorer again."
)


def chinese_font_problem() -> str:
    return "" if all(map(has_glyph, i18n.LANGUAGES["zh"])) else _NO_FONT


def speak(code: str) -> str:
    """Switch to a language. If it cannot be shown, switch to English and return the reason."""
    problem = chinese_font_problem() if code == "zh" else ""
    i18n.set_language("en" if problem else code)
    if i18n.language() == "zh":
        QCoreApplication.installTranslator(_qt_in_chinese())
    else:
        QCoreApplication.removeTranslator(_qt_in_chinese())
    return problem


@cache
def _qt_in_chinese() -> QTranslator:
    translator = QTranslator(QCoreApplication.instance())
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator
