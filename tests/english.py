"""Finding English words in text that should be Chinese."""

import re

from gd_explorer.rules.optimizers import OPTIMIZERS

_NAMES = """gd-explorer Python PyTorch PowerPoint LaTeX Beamer Qt PySide MIT LGPL PNG SVG PDF GIF CSV PPTX JSON MSE
Rosenbrock Himmelblau Beale Huber Lasso numpy English Language"""
_KEYS = "Ctrl Shift Alt Esc PgUp PgDown PageDown Home End"
_SYMBOLS = "sin cos max min log"
_KEPT = {*f"{_NAMES} {_KEYS} {_SYMBOLS}".split(), *(rule.title for rule in OPTIMIZERS.values())} - {"Momentum"}


def english_in(texts, but=""):
    """The texts that have a word of three letters or more which is no name, key or symbol."""
    kept = _KEPT | set(but.split())
    return sorted({text for text in texts if set(re.findall("gd-explorer|[A-Za-z]{3,}", text)) - kept})
