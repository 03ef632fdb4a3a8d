"""`gd-explorer export`."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.cli.parsing import Parser, add_source, is_untouched, scene_of
from gd_explorer.exporting.options import FORMATS, SIZES, USUAL_REVEAL, ExportOptions, format_of, options_from
from gd_explorer.plotting.qt import NO_DOCK_ICON


def add_arguments(parser: Parser) -> None:
    add_source(parser)
    suffixes = "OUT.{" + ",".join(FORMATS) + "}"
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=suffixes)
    parser.add_argument("--force", action="store_true", help=_("replace a file that was written or edited by hand"))
    parser.add_argument("--progress", action="store_true", help=_("show progress even when not in a terminal"))
    picture = parser.add_argument_group(_("the picture")).add_argument
    picture("--panels", metavar="NAMES", help=_("such as fit,contour,loss"))
    picture("--size", help=_("WIDTHxHEIGHT in pixels, or one of {names}").format(names=", ".join(SIZES)))
    picture("--theme", metavar="NAME", help="light, dark, transparent, transparent-dark, greyscale")
    picture("--title", metavar="TEXT")
    picture("--caption", action="store_true", help=_("write the settings underneath"))
    build_up = parser.add_argument_group(_("building up")).add_argument
    build_up("--steps", metavar="LIST", help=_("a page for each, such as 0,1,2,10,last"))
    usual = ",".join(USUAL_REVEAL)
    build_up("--reveal", nargs="?", const=usual, metavar="LAYERS", help=_("a page for each layer:") + " " + usual)
    build_up("--ahead", action="store_true", help=_("keep the faint path ahead in build-ups and movies"))
    build_up("--beamer", action="store_true", help=_("also write OUT.tex: a scene's frame, or a lecture's deck"))
    slides = parser.add_argument_group(_("slides")).add_argument
    slides("--layout", metavar="NAME", help=_("talk, with the picture first, or reading, with all the words"))
    notes_help = _("the speaker's notes and the answers; unless given, only a PPTX has them")
    slides("--notes", action=argparse.BooleanOptionalAction, help=notes_help)
    slides("--template", metavar="FILE", help=_("a .potx or .pptx whose master a PPTX is built on"))
    web = parser.add_argument_group(_("web pages")).add_argument
    vary_help = _("a slider over one setting, such as {example}").format(example="run.learning_rate=0.01,0.1,0.4")
    web("--vary", action="append", metavar="KEY=LIST", help=vary_help)
    movie = parser.add_argument_group(_("movies")).add_argument
    movie("--frames", type=int, metavar="N", help=_("20 for each second unless given"))
    movie("--seconds", type=float, metavar="N", help=_("the length; 5 unless frames are given"))
    movie("--pace", metavar="NAME", help="even, log")
    movie("--hold", type=float, metavar="N", help=_("seconds on the last frame"))
    movie("--movie", action="store_true", help=_("in a PPTX, end a scene with its movie, or animate a lecture"))


def run(arguments: argparse.Namespace) -> None:
    options = options_from({key: getattr(arguments, key) for key in ExportOptions.__struct_fields__})
    target = arguments.output
    format_of(target, options)  # before anything slow
    os.environ.update(NO_DOCK_ICON)
    with _cancelled_by_signals(), _shown_progress(arguments.progress) as progress:
        from gd_explorer.exporting.delivery import ExportRequest, export, leftovers_note, tables_note
        from gd_explorer.exporting.subjects import OneScene, deck_of

        scene = scene_of(arguments)  # which refuses options that the source cannot use
        as_it_is = arguments.source is not None and arguments.page is None and is_untouched(arguments)
        deck = deck_of(arguments.source, target, options, arguments.notation) if as_it_is else None
        report = export(ExportRequest(deck or OneScene(scene), target, options), progress)
    print(*report.files, sep="\n")
    for note in (tables_note(report), *report.notes, leftovers_note(target, report)):
        if note:
            print(note, file=sys.stderr)


@contextmanager
def _cancelled_by_signals() -> Iterator[None]:
    """Let a polite kill, or the closing of the terminal, clean up just as Ctrl+C does."""
    with ExitStack() as handlers:
        for number in signal.Signals:
            # One that is ignored, as under `nohup`, stays so.
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
                before = signal.signal(number, signal.default_int_handler)
                handlers.callback(signal.signal, number, before)
        yield


@contextmanager
def _shown_progress(always: bool) -> Iterator[Progress]:
    """Show a percentage on stderr, and wipe it at the end."""
    shown = ""

    def show(fraction: float) -> None:
        nonlocal shown
        text = f"{_('Exporting')} {fraction:4.0%}"
        if text != shown:
            shown = text
            print("\r" + text, end="", file=sys.stderr, flush=True)

    try:
        yield show if always or sys.stderr.isatty() else unwatched
    finally:
        if shown:
            blank = " " * (2 * len(shown))  # a Chinese character is two columns wide
            print(f"\r{blank}\r", end="", file=sys.stderr, flush=True)
