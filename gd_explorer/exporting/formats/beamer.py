"""A Beamer frame that shows an export's pages as overlays."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.formats.latex import ESCAPES, NeedsDrawing, has_chinese, text_source

if TYPE_CHECKING:
    from gd_explorer.plotting.theme import Theme

_ESCAPED_TEXT = "(?:{}|[^{}\\n])*".format("|".join(map(re.escape, ESCAPES.values())), re.escape("".join(ESCAPES)))
_NOT_IN_NAMES = '%#{}\\"'
_RULES = {".png": r"\ifdefined\XeTeXversion bmp\else png\fi", ".pdf": "pdf"}
_TITLE_PIXELS = 40
_FIT = r"width=0.98\paperwidth,height=0.82\paperheight,keepaspectratio"


def write_snippet(path: Path, files: Sequence[Path], pages: int, title: str, theme: "Theme") -> list[Path]:
    """Write the frame. A title that LaTeX may have no font for is drawn too; returns that file, if there is one."""
    if set(files[0].name) & set(_NOT_IN_NAMES):
        message = _("LaTeX cannot include a file with any of {characters} in its name.")
        raise InputError(message.format(characters=" ".join(_NOT_IN_NAMES)), key="beamer")
    title = " ".join(title.split())
    drawing = path.with_name(f"{path.stem}-title.pdf")
    drawn = rf"\includegraphics[height=1.3em]{{{_spelt(drawing.name)}}}"
    try:
        heading = text_source(title)
    except NeedsDrawing:
        heading = drawn
    if has_chinese(heading) and heading != drawn:
        heading = rf"\ifdefined\setCJKmainfont {heading}\else{drawn}\fi"
    path.write_text(_snippet(files, pages, heading), encoding="utf-8")
    if drawn not in heading:
        return []
    _draw_title(title, drawing, theme)
    return [drawing]


def _draw_title(title: str, path: Path, theme: "Theme") -> None:
    from gd_explorer.exporting.fonts import require_characters
    from gd_explorer.exporting.formats.pdf_pages import PdfPages
    from gd_explorer.plotting.theme import font, text_width

    require_characters(title)
    with PdfPages(path, title) as pages:
        painter = pages.add(text_width(title, _TITLE_PIXELS) + 2, 1.3 * _TITLE_PIXELS)
        painter.setFont(font(_TITLE_PIXELS))
        painter.setPen(theme.ink)
        painter.drawText(0, _TITLE_PIXELS, title)


def _spelt(name: str) -> str:
    """A file's name in which TeX keeps every space."""
    return re.sub("  +", lambda spaces: r"\space" * len(spaces[0]) + " ", name)


def _snippet(files: Sequence[Path], pages: int, heading: str) -> str:
    """The LaTeX of the frame. `files` are one PDF of so many pages, or a picture for each."""
    lines = [rf"\begin{{frame}}{{{heading}}}" if heading else r"\begin{frame}"]
    suffix = files[0].suffix
    if suffix not in (suffix.lower(), suffix.upper()):  # LaTeX tells a picture's type by the exact spelling
        lines.append(rf"  \DeclareGraphicsRule{{{suffix}}}{{{_RULES[suffix.lower()]}}}{{{suffix}}}{{}}")
    lines.append(r"  \makebox[\textwidth]{%")
    for number in range(1, pages + 1):
        if len(files) < pages:
            lines.append(rf"    \includegraphics<{number}>[page={number},{_FIT}]{{{_spelt(files[0].name)}}}%")
        else:
            lines.append(rf"    \includegraphics<{number}>[{_FIT}]{{{_spelt(files[number - 1].name)}}}%")
    return "\n".join([*lines, "  }", r"\end{frame}", ""])


def is_snippet(text: str) -> bool:
    """Whether the text is just a frame of ours, for the title and the files that it names."""
    heading = re.match(rf"\\begin\{{frame\}}(\{{{_ESCAPED_TEXT}\}})?\n", text)
    names = re.findall(r"keepaspectratio\]\{([^%#{}\\\"]+)\}%$", text, re.MULTILINE)
    if not heading or not names:
        return False
    files = [Path(name) for name in dict.fromkeys(names)]
    untitled = "\\begin{frame}\n" + text[heading.end() :]
    return untitled == _snippet(files, len(names), "")
