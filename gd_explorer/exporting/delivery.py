"""An export from start to end. It is made in a scratch folder, and only then do its files go to their place.

So it can fail, or be killed, while it works, and nothing half-made is ever beside the user's files.
"""

import errno
import os
import re
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, ngettext, sentences
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.exporting import authorship
from gd_explorer.exporting.options import IMAGES, ExportOptions, files_of, format_of
from gd_explorer.exporting.subjects import ExportReport, Subject
from gd_explorer.files.disk import check_writable, replacing

_MOST_NAMED = 6  # of the leftovers


@dataclass(frozen=True)
class ExportRequest:
    subject: Subject
    target: Path
    options: ExportOptions
    agreed: Collection[Path] = ()  # hand-made files that the user has said may be replaced


def export(request: ExportRequest, progress: Progress = unwatched) -> ExportReport:
    """Write all the files or none of them."""
    check_ahead(request)
    with scratch_folder() as folder:
        return deliver(request, make(request, Path(folder), progress))


def scratch_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="gd-explorer-", ignore_cleanup_errors=True)


def check_ahead(request: ExportRequest) -> None:
    """Refuse now what would be refused after a long wait."""
    options = request.options
    files = files_of(request.target, options, frames=1)
    if format_of(request.target, options) in IMAGES and (options.reveal or len(options.steps) > 1):
        files[0] = files_of(request.target, options, frames=max(len(options.steps), 2))[0]
    _check(request, files, request.subject.tables)


def make(request: ExportRequest, folder: Path, progress: Progress) -> ExportReport:
    """Write the files into a scratch folder, under the names that they will have."""
    try:
        made = request.subject.write(folder / request.target.name, request.options, progress)
        for draft in made.files:
            authorship.seal(draft)
    except OSError as error:
        message = _("Cannot write {path}: {cause}.").format(path=request.target, cause=error.strerror or error)
        if error.errno == errno.ENOSPC:
            message = sentences(message, _("It is first made in {folder}.").format(folder=folder.parent))
        raise InputError(message, path=request.target) from None
    return made


def deliver(request: ExportRequest, made: ExportReport, progress: Progress = unwatched) -> ExportReport:
    """Put what `make` made in its place."""
    targets = [request.target.with_name(file.name) for file in made.files]
    _check(request, targets, made.tables)  # again, because a file may have been edited in the meantime
    with replacing(*targets) as drafts:
        for file, draft in zip(made.files, drafts, strict=True):
            shutil.copyfile(file, draft)
            progress(1.0)
    for target in targets:
        authorship.record(target)
    return replace(made, files=targets)


def _check(request: ExportRequest, targets: Sequence[Path], tables: Sequence[Path]) -> None:
    for target in targets:
        if any(_is_same_file(target, table) for table in tables):
            message = _("{path} is the table that is being fitted. Choose another name.")
            raise InputError(message.format(path=target), path=target)
        if request.options.template and _is_same_file(target, Path(request.options.template)):
            raise InputError(_("{path} is the template. Choose another name.").format(path=target), path=target)
        check_writable(target)
    for target in targets:
        if not request.options.force and target not in request.agreed:
            authorship.require_replaceable(target)


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):  # one of them is not there
        return False


def tables_note(report: ExportReport) -> str:
    """Names every table that was read, as its rows may now be in a file that goes to other people."""
    if not report.tables:
        return ""
    message = ngettext("Read the table {paths}", "Read the tables {paths}", len(report.tables))
    return message.format(paths=", ".join(map(str, report.tables)))


def leftovers_note(target: Path, report: ExportReport) -> str:
    """Names the numbered pictures that would pass for part of this export. They are the user's to delete."""
    if target.suffix.lower().removeprefix(".") not in IMAGES:
        return ""
    numbered = re.compile(rf"{re.escape(target.stem)}-[0-9]{{1,3}}{re.escape(target.suffix)}")
    present: set[str] = set()
    with suppress(OSError):  # a folder may be writable and yet not listable
        present = set(filter(numbered.fullmatch, os.listdir(target.parent)))
    old = sorted(present - {file.name for file in report.files})
    if not old:
        return ""
    message = ngettext(
        "{names} was already there and is not part of this export.",
        "{names} were already there and are not part of this export.",
        len(old),
    )
    named = old if len(old) <= _MOST_NAMED else [*old[:4], "…", old[-1]]
    return message.format(names=", ".join(named))
