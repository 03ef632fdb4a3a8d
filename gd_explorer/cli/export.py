"""`gd-explorer export`."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.cli.parsing import Parser, add_source, is_untouched, scene_of
from gd_explorer.exporting.options import FORMATS, SIZES, USUAL_REVEAL, Options, format_of, options_from


def add_arguments(parser: Parser) -> None:
    add_source(parser)
    suffixes = "OUT.{" + ",".join(FORMATS) + "}"
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=suffixes)
    add_progress(parser)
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
    build_up("--beamer", action="store_true", help=_("also write OUT.tex, a frame that includes the pages"))
    movie = parser.add_argument_group(_("movies")).add_argument
    movie("--frames", type=int, metavar="N", help=_("20 for each second unless given"))
    movie("--seconds", type=float, metavar="N", help=_("the length; 5 unless frames are given"))
    movie("--pace", metavar="NAME", help="even, log")
    movie("--hold", type=float, metavar="N", help=_("seconds on the last frame"))
    movie("--movie", action="store_true", help=_("end a PPTX with the movie"))


def add_progress(parser: Parser) -> None:
    parser.add_argument("--progress", action="store_true", help=_("show progress even when not in a terminal"))


def run(arguments: argparse.Namespace) -> None:
    options = options_from({key: getattr(arguments, key) for key in Options.__struct_fields__})
    format_of(arguments.output, options)  # before anything slow
    with watching(arguments.progress) as progress:
        from gd_explorer.exporting.decks.deck import deck_of, export_deck
        from gd_explorer.exporting.writing import export, leftovers_note
        from gd_explorer.files.sources import solve

        scene, source, output = scene_of(arguments), arguments.source, arguments.output
        if arguments.page is None and is_untouched(arguments) and (lecture := deck_of(source, output, options)):
            written, notes = export_deck(source, lecture, output, options, progress), []
        else:
            solution = solve(scene)
            written, notes = export(solution, output, options, progress), solution.notes
    print(*written, sep="\n")
    for note in filter(None, (*notes, leftovers_note(output, written))):
        print(note, file=sys.stderr)


@contextmanager
def watching(always: bool) -> Iterator[Progress]:
    """Show a percentage on stderr, and let a polite kill clean up just as Ctrl+C does."""
    shown = ""

    def show(fraction: float) -> None:
        nonlocal shown
        if (text := f"{_('Exporting')} {fraction:4.0%}") != shown:
            shown = text
            print("\r" + text, end="", file=sys.stderr, flush=True)

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield show if always or sys.stderr.isatty() else unwatched
    finally:
        signal.signal(signal.SIGTERM, before)
        if shown:
            print("\r" + " " * 2 * len(shown) + "\r", end="", file=sys.stderr, flush=True)
