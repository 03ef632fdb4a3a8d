"""`gd-explorer lessons`."""

import argparse
import json

from gd_explorer.base.i18n import _
from gd_explorer.cli.parsing import Parser


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print strict JSON"))


def run(options: argparse.Namespace) -> None:
    from gd_explorer.files.lectures import lesson, lesson_paths
    from gd_explorer.teaching.lectures.lecture import in_language

    lessons = {name: lesson(name) for name in lesson_paths()}
    if options.json:
        rows = [
            {
                "name": name,
                "title": in_language(each.title),
                "summary": in_language(each.summary),
                "pages": len(each.pages),
            }
            for name, each in lessons.items()
        ]
        print(json.dumps(rows, indent=1))
        return
    width = max(map(len, lessons), default=0)
    for number, (name, each) in enumerate(lessons.items(), 1):
        print(f"{number:2}  {name:{width}}  {in_language(each.title)}")
