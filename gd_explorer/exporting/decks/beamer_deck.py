"""Slides as a Beamer document. Its words are LaTeX, and its plots are the pages of a PDF beside it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF

from gd_explorer.exporting.decks.fitting import Passage, in_one_column, largest_size, passages_of, placed
from gd_explorer.exporting.decks.layout import SlideLayout, lay_out
from gd_explorer.exporting.decks.master import Medium
from gd_explorer.exporting.decks.painting import Cutting
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.formats.latex import NeedsDrawing, formula_source, has_chinese, words_source
from gd_explorer.exporting.formats.pdf_pages import PdfPages
from gd_explorer.exporting.options import figures_file
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.image_file import read_image
from gd_explorer.plotting.prose_column import BODY, Paragraph
from gd_explorer.teaching.lectures.prose import line

_SHAPES = {"169": 16 / 9, "1610": 16 / 10, "32": 3 / 2, "43": 4 / 3}
_PREAMBLE = r"""\documentclass[aspectratio=<shape>,t]{beamer}
\usepackage{iftex,lmodern,exscale}
\ifPDFTeX\usepackage[T1]{fontenc}\fi
<chinese>
% The look. Any \usetheme can take the place of these lines.
<colours>
\setbeamercolor{normal text}{fg=ink,bg=paper}
\setbeamercolor{structure}{fg=ink}
\setbeamerfont{title}{series=\bfseries,size=\LARGE}
\setbeamerfont{frametitle}{series=\bfseries,size=\Large}
\setbeamersize{text margin left=4mm,text margin right=4mm}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{frametitle}{\vbox to8.2mm{\vss\parbox[b]{\textwidth}{\strut\insertframetitle\strut}}\vskip-3mm}
\setbeamertemplate{footline}{\hbox to\paperwidth{\color{muted}\hskip4mm\insertsection\hfill\insertframenumber\hskip4mm}
  \vskip1.5mm}

% Lengths are in units, of which a slide is 540 high. Make the unit smaller if a theme leaves less room.
\newcommand{\slideunit}{\dimexpr\textheight/520\relax}
\DeclareRobustCommand{\typesize}[1]{\fontsize{\dimexpr#1\slideunit\relax}{1.35\dimexpr#1\slideunit\relax}\selectfont}
% \drawn{width}{page}
\newcommand{\drawn}[2]{\includegraphics[page=#2,width=#1\slideunit]{<figures>}}
% \begin{words}{share of the width}{height}{size of type}
\newenvironment{words}[3]{\ifvmode\nointerlineskip\fi\begin{minipage}[t][#2\slideunit]{#1\linewidth}\vspace{0pt}
  \raggedright\typesize{#3}\parskip=0.3em}{\end{minipage}}
% \begin{plots}{share of the width}
\newenvironment{plots}[1]{\begin{minipage}[t]{#1\linewidth}\vspace{0pt}\hbox to\linewidth\bgroup\hss\ignorespaces}
  {\unskip\hss\egroup\end{minipage}}
<notes>
\begin{document}
"""
_CHINESE = r"""% XeLaTeX and LuaLaTeX set the Chinese. pdfLaTeX, which has no font for it, shows it as drawn.
\ifPDFTeX
  \newcommand{\cjk}[2]{#2}
\else
  \usepackage[UTF8,scheme=plain]{ctex}
  \newcommand{\cjk}[2]{#1}
\fi
"""


def write_beamer(slides: Iterable[Slide], path: Path, look: Look, title: str, with_notes: bool) -> list[Path]:
    """Write the document and its figures. Returns those files."""
    shape = min(_SHAPES, key=lambda name: abs(_SHAPES[name] - look.width / look.height))
    look = replace(look, width=round(1080 * _SHAPES[shape]), height=1080)
    figures = figures_file(path)
    with PdfPages(figures, title) as pages:
        writer = _FrameWriter(Medium(look, editable=True), pages, with_notes)
        body = "\n".join(map(writer.frame, slides))
    theme = look.theme
    colours = {"ink": theme.ink, "paper": theme.paper, "muted": theme.muted, "accent": theme.run(1)}
    colours |= {"right": theme.truth, "wrong": theme.alarm}
    parts = {
        "shape": shape,
        "chinese": _CHINESE if has_chinese(body) else "",
        "colours": "\n".join(rf"\definecolor{{{name}}}{{HTML}}{{{rgb[1:].upper()}}}" for name, rgb in colours.items()),
        "figures": figures.name,
        "notes": "\\setbeamertemplate{note page}[plain]\n\\setbeameroption{show notes}\n" if with_notes else "",
    }
    preamble = re.sub("<([a-z]+)>", lambda name: parts[name[1]], _PREAMBLE)
    engine = "% !TeX program = xelatex\n" if has_chinese(body) else ""
    path.write_text(f"{engine}{preamble}\n{body}\n\\end{{document}}\n", encoding="utf-8")
    return [path, figures] if pages.count else [path]


class _FrameWriter:
    """Gives the source of each slide, and meanwhile draws what that includes."""

    def __init__(self, medium: Medium, pages: PdfPages, with_notes: bool) -> None:
        self._medium = medium
        self._pages = pages
        self._with_notes = with_notes

    def frame(self, slide: Slide) -> str:
        layout = lay_out(slide, None, self._medium)
        title = self._passages(passages_of(layout.title)) if layout.title else ""
        if slide.arrangement == "opening":
            return self._opening(slide, layout, title)
        if layout.title and (size := passages_of(layout.title)[0].size) < self._medium.master.title.size - 1:
            title = rf"\typesize{{{size:.1f}}}{title}"
        if title and layout.stop:
            stop = self._passages(passages_of(placed([line(slide.stop)], layout.stop.box, BODY)))
            title += rf"\hfill{{\scriptsize\mdseries {stop}}}"
        heading = f"{{{title}}}" if title else ""
        lines = [rf"\begin{{frame}}{heading}", *self._body(layout)]
        if self._with_notes and slide.notes:
            box = self._medium.master.body.box
            size = largest_size(in_one_column, [(tuple(slide.notes),)], box, 18)
            lines += [r"  \note{", *self._words(passages_of(placed(slide.notes, box, size)), 0.98, box.height()), "  }"]
        return "\n".join([*lines, r"\end{frame}", ""])

    def _opening(self, slide: Slide, layout: SlideLayout, title: str) -> str:
        """A title's frame. It begins a section, whose name the footline shows."""
        name = self._passages(passages_of(placed([line(slide.title)], self._medium.master.footer, 12)))
        summary = self._passages(layout.columns[0]) if layout.words else ""
        lines = [
            rf"\section{{\texorpdfstring{{{name}}}{{}}}}",
            r"\begin{frame}[c,plain]",
            rf"  \vfill{{\usebeamerfont{{title}}\usebeamercolor[fg]{{structure}}{title}\par}}\bigskip",
            rf"  {summary}\vfill",
            r"\end{frame}",
        ]
        return "\n".join([*lines, ""])

    def _body(self, layout: SlideLayout) -> list[str]:
        body = self._medium.master.body.box
        figure = layout.figure_box
        is_beside = figure is not None and any(words.box.top() >= figure.top() for words in layout.words)
        depth = figure.top() - body.top() if figure and not is_beside else body.height() - 12
        lines = []
        if layout.words and not figure:
            lines.append(r"  \vspace*{12\slideunit}")
            depth -= 12
        used = 0.0
        for column in layout.columns:
            share = column[0].room.width() / body.width()
            used += share
            lines += self._words(column, share, depth, in_rows=bool(layout.row_width))
        if not lines and layout.title and figure and depth > 1:  # another stop of the page has words here
            lines.append(rf"  \vspace*{{{depth:.0f}\slideunit}}")
        if figure:
            if not is_beside:
                lines.append(r"  \par\nointerlineskip")
            share = 0.98 - used if is_beside else 1
            lines += [rf"  \begin{{plots}}{{{share:.2f}}}", f"    {self._picture(layout, figure)}", r"  \end{plots}"]
        return lines

    def _words(self, passages: Sequence[Passage], share: float, depth: float, in_rows: bool = False) -> list[str]:
        size = max(passage.size for passage in passages)
        paragraphs = []
        for passage in passages:
            source = self._passage(passage)
            if passage.blocks[0].kind == "formula" and not in_rows:
                source = rf"\centerline{{{source}}}"
            paragraphs.append(rf"    {source}\par")
        return [rf"  \begin{{words}}{{{share:.2f}}}{{{depth:.0f}}}{{{size:.1f}}}", *paragraphs, r"  \end{words}\hfill%"]

    def _picture(self, layout: SlideLayout, box: QRectF) -> str:
        if layout.image:
            image = read_image(layout.image)
            return self._drawn(Cutting(image.fitted(box), lambda painter: image.paint(painter, box)))
        assert layout.figure
        look = layout.figure.look
        Picture(layout.figure.frame, look).paint(self._pages.add(look.width, look.height))
        return rf"\drawn{{{box.width():.0f}}}{{{self._pages.count}}}"

    def _drawn(self, cutting: Cutting) -> str:
        density = self._medium.pixels_per_point
        box = cutting.box
        cutting.paint_alone(self._pages.add(box.width() * density, box.height() * density), density)
        return rf"\drawn{{{box.width():.0f}}}{{{self._pages.count}}}"

    def _passages(self, passages: Sequence[Passage]) -> str:
        return " ".join(map(self._passage, passages))

    def _passage(self, passage: Passage) -> str:
        """As LaTeX where that is sure to work, and else as drawn."""
        cutting = Cutting.of_words(passage, self._medium.look.theme)
        try:
            source = "".join(_block_source(block, is_first=not index) for index, block in enumerate(passage.blocks))
        except NeedsDrawing:
            return self._drawn(cutting)
        if passage.indent:
            source = rf"\hangindent=1.2em {source}"
        return rf"\cjk{{{source}}}{{{self._drawn(cutting)}}}" if has_chinese(source) else source


def _block_source(block: Paragraph, is_first: bool) -> str:
    if block.kind == "formula":
        source = rf"$\displaystyle {formula_source(block.text)}$"
    else:
        spans = [words_source(span) for span in block.spans]
        spans[1::2] = [rf"\textbf{{{span}}}" for span in spans[1::2]]
        source = "".join(spans)
    if block.kind == "label":
        source = rf"\textbf{{{source}}}"
    if block.marker:
        source = rf"\textbf{{{words_source(block.marker)}}}\enspace {source}"
    if block.tone != "ink":
        source = rf"\textcolor{{{block.tone}}}{{{source}}}"
    if is_first:
        return source
    return (r"\qquad " if block.marker or block.kind == "formula" else " ") + source
