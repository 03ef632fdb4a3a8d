"""A scene or a solution as a notebook's output: the player, a picture for viewers that run no scripts, and text."""

import html

from gd_explorer import api
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.exporting.cell_output import drawn
from gd_explorer.files.scenes import SceneLike


def bundle_of(shown: SceneLike) -> dict[str, str]:
    """The output by MIME type. What cannot be solved or drawn is text that says why."""
    text = repr(shown)
    try:
        output = drawn(api.solve(shown))
    except InputError as error:
        text += "\n" + sentences(_("There is no picture."), str(error))
        return {"text/plain": text, "text/html": f'<pre style="white-space: pre-wrap">{html.escape(text)}</pre>'}
    return {"text/plain": text, "text/html": output.player, "image/png": output.png}
