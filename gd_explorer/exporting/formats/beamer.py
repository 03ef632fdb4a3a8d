"""A Beamer frame that shows an export's pages as overlays."""

import re
from collections.abc import Sequence
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)
_ESCAPED_TEXT = "(?:{}|[^{}\\n])*".format(
    "|".join(map(re.escape, _ESCAPES.values())), re.escape("".join(map(chr, _ESCAPES)))
)
_NOT_IN_NAMES = '%#{}\\"'
_FIT = r"width=0.98\paperwidth,height=0.82\paperheight,keepaspectratio"


def snippet(files: Sequence[Path], pages: int, title: str) -> str:
    """The LaTeX of the frame. `files` are one PDF of so many pages, or a picture for each."""
    if set(files[0].name) & set(_NOT_IN_NAMES):
        message = _("LaTeX cannot include a file with any of {characters} in its name.")
        raise InputError(message.format(characters=" ".join(_NOT_IN_NAMES)), key="beamer")
    heading = " ".join(title.split()).translate(_ESCAPES)
    lines = [rf"\begin{{frame}}{{{heading}}}" if heading else r"\begin{frame}", r"  \makebox[\textwidth]{%"]
    for number in range(1, pages + 1):
        if len(files) < pages:
            lines.append(rf"    \includegraphics<{number}>[page={number},{_FIT}]{{{files[0].name}}}%")
        else:
            lines.append(rf"    \includegraphics<{number}>[{_FIT}]{{{files[number - 1].name}}}%")
    return "\n".join([*lines, "  }", r"\end{frame}", ""])


def is_snippet(text: str) -> bool:
    """Whether the text is just what `snippet` gives for the title and the files that it names."""
    heading = re.match(rf"\\begin\{{frame\}}(\{{{_ESCAPED_TEXT}\}})?\n", text)
    names = re.findall(r"keepaspectratio\]\{([^%#{}\\\"]+)\}%$", text, re.MULTILINE)
    if not heading or not names:
        return False
    files = [Path(name) for name in dict.fromkeys(names)]
    untitled = "\\begin{frame}\n" + text[heading.end() :]
    return untitled == snippet(files, len(names), "")
