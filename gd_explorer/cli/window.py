"""`gd-explorer` with no command: the window."""

import argparse

from gd_explorer.cli.parsing import Parser, add_source, overrides_of, scene_of


def add_arguments(parser: Parser) -> None:
    add_source(parser)


def run(options: argparse.Namespace) -> None:
    from gd_explorer.ui.application import launch

    untouched = not (options.x or options.y or overrides_of(options))
    launch(lambda: scene_of(options), options.source, untouched, options.language, options.page)
