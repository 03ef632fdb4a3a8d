"""`gd-explorer check`."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.cli.parsing import Parser, add_source, checked_path, source_scene

if TYPE_CHECKING:
    from gd_explorer.engine.solution import Solution


def add_arguments(parser: Parser) -> None:
    add_source(parser)
    parser.add_argument("--json", action="store_true", help=_("print strict JSON"))


def run(options: argparse.Namespace) -> int:
    """Returns 0 if every history matches, 1 if one does not, and 2 if one cannot be read."""
    from gd_explorer.files.sources import solve

    if not options.path:
        raise InputError(_("Give a history, or a folder of them, with --path."))
    solution = solve(source_scene(options))
    first, *others = options.path
    if not others and not first.is_dir():
        check = checked_path(solution, first, options.every)
        print(json.dumps(check.summary(), allow_nan=False, indent=1) if options.json else check)
        return 0 if check.matches else 1
    results = [_result(solution, path, name, options.every) for path, name in _files(options.path)]
    print(json.dumps(results, allow_nan=False, indent=1) if options.json else _table(results))
    if any("error" in result for result in results):
        return 2
    return 0 if all(result["matches"] for result in results) else 1


def _files(paths: list[Path]) -> list[tuple[Path, str]]:
    """Each file and its name, with a folder's files, hidden ones aside, in place of the folder."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append((path, str(path)))
            continue
        inside = [each.relative_to(path) for each in sorted(path.rglob("*")) if each.is_file()]
        shown = [each for each in inside if not any(part.startswith(".") for part in each.parts)]
        if not shown:
            raise InputError(_("{name} is empty.").format(name=path), path=path)
        files += [(path / each, str(each)) for each in shown]
    return files


def _result(solution: "Solution", path: Path, name: str, every: int | None) -> dict[str, Any]:
    try:
        return {"file": name, **checked_path(solution, path, every).summary()}
    except InputError as error:
        return {"file": name, "matches": False, "first_difference": None, "slips": [], "error": str(error)}


def _table(results: list[dict[str, Any]]) -> str:
    """A table in Markdown, which reads well as it is."""
    rows = [[_("File"), _("First difference"), _("Finding")]]
    for result in results:
        step = result["first_difference"]
        rows.append([result["file"], "–" if step is None else str(step), _finding(result)])
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    rows.insert(1, ["-" * widths[0], "-" * widths[1], "---"])
    return "\n".join(f"| {name:{widths[0]}} | {step:>{widths[1]}} | {finding} |" for name, step, finding in rows)


def _finding(result: dict[str, Any]) -> str:
    if "error" in result:
        return str(result["error"])
    if result["matches"]:
        return _("matches")
    convention = _("{name} (a convention)")
    names = [convention.format(name=name) if name in result["conventions"] else name for name in result["slips"]]
    if names:
        return ", ".join(names)
    if result["first_difference"] is None:
        return _("Too few digits to tell.")
    return " ".join(result["observations"]) or _("No slip could be named.")
