"""Until api.py calls `scripting.export_from_python`."""

from gd_explorer.exporting.scripting import export_from_python
from gd_explorer.scene.validation import plain


def export(solution, path, options):
    return export_from_python(solution.scene, path, plain(options))
