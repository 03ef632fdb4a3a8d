"""From a solution and options to files. Each format's libraries load only when it is asked for."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.formats.beamer import snippet
from gd_explorer.exporting.options import IMAGES, MOVIES, NUMBERS, Options, format_of
from gd_explorer.exporting.timing import timing_of
from gd_explorer.files.disk import replacing
from gd_explorer.scene.schema import File

if TYPE_CHECKING:
    from gd_explorer.exporting.pages import Page
    from gd_explorer.exporting.slide import Look


def export(
    solution: Solution, path: Path, options: Options, progress: Progress = unwatched, look: "Look | None" = None
) -> list[Path]:
    """Write all the files or none of them, and return their paths. `look` stands in for the options' own."""
    kind = format_of(path, options)
    if kind in NUMBERS:
        with replacing(*targets_of(solution, path, options, 1)) as (draft,):
            _write_numbers(kind, solution, options, draft, progress)
        return [path]
    from gd_explorer.plotting.qt import start_qt

    start_qt(window=False)  # first, because it explains a missing system library
    from gd_explorer.exporting.pages import pages_of
    from gd_explorer.exporting.slide import Look

    pages, look = pages_of(solution, options, kind in MOVIES), look or Look.of(options)
    targets = targets_of(solution, path, options, len(pages))
    with replacing(*targets) as drafts:
        if options.beamer:  # the frame has the title
            drafts[-1].write_text(snippet(targets[:-1], len(pages), options.title), encoding="utf-8")
            pages = [replace(page, title="") for page in pages]
        if kind in MOVIES:
            _write_movie(kind, pages[0], look, options, drafts[0], progress)
        else:
            _write_pages(kind, pages, look, options.title, drafts, progress)
    return targets


def targets_of(solution: Solution, path: Path, options: Options, pages: int) -> list[Path]:
    """The files that an export of so many pages writes. Numbers are padded, so that the names sort."""
    files, data = [path], solution.scene.data
    if isinstance(data, File) and os.path.realpath(path) == os.path.realpath(data.path):
        raise InputError(_("{path} is the table that is being fitted. Choose another name.").format(path=path))
    if format_of(path, options) in IMAGES and pages > 1:
        files = [path.with_stem(f"{path.stem}-{number:0{len(str(pages))}}") for number in range(1, pages + 1)]
    return [*files, path.with_suffix(".tex")] if options.beamer else files


def leftovers_note(path: Path, written: Sequence[Path]) -> str:
    """Names the numbered pictures that would pass for part of this export. They are the user's to delete."""
    numbered, old = re.compile(rf"{re.escape(path.stem)}-[0-9]{{1,3}}{re.escape(path.suffix)}"), list[str]()
    if path.suffix.lower().removeprefix(".") in IMAGES:
        with suppress(OSError):  # a folder may be writable and yet not listable
            old = sorted(set(filter(numbered.fullmatch, os.listdir(path.parent))) - {file.name for file in written})
    message = ngettext(
        "{names} was already there and is not part of this export.",
        "{names} were already there and are not part of this export.",
        len(old),
    )
    return message.format(names=", ".join(old if len(old) <= 6 else [*old[:4], "…", old[-1]])) if old else ""


def _write_numbers(kind: str, solution: Solution, options: Options, draft: Path, progress: Progress) -> None:
    if kind == "csv":
        from gd_explorer.exporting.formats.steps_csv import write_csv

        write_csv(solution, options, draft, progress)
    else:
        from gd_explorer.exporting.formats.script import script_of

        draft.write_text(script_of(solution), encoding="utf-8")


def _write_movie(kind: str, page: "Page", look: "Look", options: Options, draft: Path, progress: Progress) -> None:
    timing = timing_of(page.solution, options)
    if kind == "gif":
        from gd_explorer.exporting.formats.gif import write_gif

        write_gif(page, look, timing, draft, progress)
    else:
        from gd_explorer.exporting.formats.mp4 import write_mp4

        write_mp4(page, look, timing, draft, progress)


def _write_pages(
    kind: str, pages: list["Page"], look: "Look", title: str, drafts: list[Path], progress: Progress
) -> None:
    from gd_explorer.exporting.formats import stills

    if kind == "pptx":
        from gd_explorer.exporting.formats.powerpoint import write_pptx

        parts = 2 if pages[-1].movie else 1
        write_pptx(watched(pages, part_of(progress, 0, parts)), drafts[0], look, title, part_of(progress, 1, parts))
    elif kind == "pdf":
        stills.write_pdf(watched(pages, progress), drafts[0], look, title)
    else:
        for page, draft in zip(watched(pages, progress), drafts, strict=False):  # a Beamer snippet may follow
            (stills.write_png if kind == "png" else stills.write_svg)(page, draft, look)
