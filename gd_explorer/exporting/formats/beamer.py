"""A Beamer frame that shows an export's pages as overlays."""

from collections.abc import Sequence
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)
_NOT_IN_NAMES = '%#{}\\"'


def snippet(files: Sequence[Path], pages: int, title: str) -> str:
    """`files` are one PDF of so many pages, or a picture for each."""
    if set(files[0].name) & set(_NOT_IN_NAMES):
        message = _("LaTeX cannot include a file with any of {characters} in its name.")
        raise InputError(message.format(characters=" ".join(_NOT_IN_NAMES)))
    heading = " ".join(title.split()).translate(_ESCAPES)
    lines = [rf"\begin{{frame}}{{{heading}}}" if heading else r"\begin{frame}", r"  \makebox[\textwidth]{%"]
    for number in range(1, pages + 1):
        name, page = (files[0].name, f"page={number},") if len(files) < pages else (files[number - 1].name, "")
        fit = r"width=0.98\paperwidth,height=0.82\paperheight,keepaspectratio"
        lines.append(rf"    \includegraphics<{number}>[{page}{fit}]{{{name}}}%")
    return "\n".join([*lines, "  }", r"\end{frame}", ""])
