"""`gd-explorer` with no command: the window."""

import argparse

from gd_explorer.cli.parsing import Parser, add_source, is_untouched, scene_of


def add_arguments(parser: Parser) -> None:
    add_source(parser)


def run(options: argparse.Namespace) -> None:
    from gd_explorer.ui.application import launch

    launch(
        lambda: scene_of(options),
        options.source,
        is_untouched(options),
        options.language,
        options.page,
        options.notation,
    )
