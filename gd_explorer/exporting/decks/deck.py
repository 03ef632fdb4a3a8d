"""Until api.py calls `scripting.export_from_python`."""

from gd_explorer.exporting.scripting import export_from_python
from gd_explorer.scene.validation import plain


def deck_of(source, path, options):
    return True


def export_deck(source, lecture, path, options):
    return export_from_python(source, path, plain(options))
