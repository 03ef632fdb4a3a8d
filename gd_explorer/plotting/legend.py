"""A key in one line along the top of a plot, for marks that have no curve to carry a label."""

from collections.abc import Iterable

from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import text_width


def draw_key(canvas: Canvas, entries: Iterable[tuple[str, str, str]]) -> None:
    """Each entry is a text, a color and a marker's shape."""
    x, y = canvas.left + 10, canvas.top + LINE / 2 + 1
    for text, colour, shape in entries:
        if x + text_width(text) + 14 > canvas.right:
            x, y = canvas.left + 10, y + LINE + 1
        if canvas.label(text, [(x + 6, y)], canvas.theme.ink, (0, 0.5)):
            canvas.marker((x, y), colour, 6 if shape == "star" else 4, shape)
            canvas.reserve((x, y), 5)
        x += text_width(text) + 28
