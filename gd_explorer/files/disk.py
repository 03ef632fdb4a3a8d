"""Reading and writing whole files, with failures that name their cause and damage nothing."""

import errno
import hashlib
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _

_CAUSES: dict[int | None, str] = {
    errno.ENAMETOOLONG: N_("the name is too long"),
    errno.ELOOP: N_("its symbolic links go round in a loop"),
}
_LONGEST_WINDOWS_NAME = 255
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]|conin\$|conout\$) *(\..*)?", re.IGNORECASE)
_NOT_IN_WINDOWS_NAMES = re.compile(r'[<>:"|?*]')  # with a colon, the data would go into a hidden part of another file
_RIGHT_TO_REPLACE = 0x10000  # Windows's DELETE
_SHARE_ALL = 7
_SHARING_VIOLATION = 32


class FileChanged(InputError):
    """Something else has written to a file since it was read, and saving would wipe that out."""


@dataclass(frozen=True)
class FileVersion:
    """A text file as it was when it was read or written."""

    path: Path
    digest: str
    text: str = field(default="", compare=False, repr=False)

    @classmethod
    def of(cls, path: Path, text: str) -> "FileVersion":
        return cls(path.absolute(), hashlib.sha256(text.encode()).hexdigest(), text)

    def is_at(self, path: Path) -> bool:
        """Whether `path` leads to this file, under whatever name."""
        return is_file(path) and is_file(self.path) and self.path.samefile(path)

    def has_changed(self) -> bool:
        """Whether the file holds something else now. One that has gone holds nothing to lose, and has not."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() != self.digest
        except OSError:
            return is_file(self.path)


def is_file(path: str | Path) -> bool:
    """Unlike `Path.is_file`, this is False for a name that the system cannot look up."""
    return os.path.isfile(path)


def read_bytes(path: Path, limit: int) -> bytes:
    with _blaming(path, _("Cannot read {path}: {cause}.")):
        status = _status(path)
        if status is None:
            raise InputError(_("There is no file {path}.").format(path=path), path=path)
        if status.st_size > limit:
            message = _("{path} is larger than the limit of {limit:,} MB.")
            raise InputError(message.format(path=path, limit=limit // 10**6), path=path)
        return path.read_bytes()


def check_writable(path: Path) -> None:
    """Raise InputError unless a file can be made or replaced there."""
    with _writing(path):
        status = _status(path)
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(_("There is no folder {path}.").format(path=path.parent), path=path)
        # Renaming over a file needs no right to write to it, and root has every right, so the mode is looked at.
        if status and not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(_("{path} is read-only. Choose another name.").format(path=path), path=path)
        if not os.access(folder, os.W_OK):
            raise InputError(_("The folder {path} cannot be written to.").format(path=folder), path=path)
        if status and _is_held_open(path):
            message = _("{path} is open in another program. Close it there, or choose another name.")
            raise InputError(message.format(path=path), path=path)


@contextmanager
def replacing(*targets: Path) -> Iterator[list[Path]]:
    """Yield a draft beside each target. Once all are written they take the targets' places, all or none."""
    for target in targets:
        check_writable(target)
    replacements = [_Replacement(target) for target in targets]
    try:
        for replacement in replacements:
            with _writing(replacement.target):
                replacement.draft.touch(exist_ok=False)
        try:
            yield [replacement.draft for replacement in replacements]
        except OSError as error:
            at_fault = (each.target for each in replacements if str(each.draft) == str(error.filename))
            with _writing(next(at_fault, targets[0])):
                raise
        _put_in_place(replacements)
    finally:
        for replacement in replacements:
            replacement.clean_up()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as (draft,):
        draft.write_text(text, encoding="utf-8", newline="\n")


class _Replacement:
    """A target, its draft, and a copy of what it held."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self._real = target.resolve()  # write through a link, not over it
        self.draft = self._real.with_name(f".{secrets.token_hex(6)}.part{self._real.suffix}")
        self._backup = self.draft.with_suffix(".old")

    def prepare(self, undoable: bool) -> None:
        with self.draft.open("rb+") as written:
            os.fsync(written.fileno())
        if self._real.exists():
            shutil.copymode(self._real, self.draft)
            if undoable:
                shutil.copy2(self._real, self._backup)

    def commit(self) -> None:
        self.draft.replace(self._real)

    def undo(self) -> None:
        if self._backup.exists():
            self._backup.replace(self._real)
        else:
            self._real.unlink()

    def clean_up(self) -> None:
        for leftover in (self.draft, self._backup):
            with suppress(OSError):
                leftover.unlink()


def _put_in_place(replacements: Sequence[_Replacement]) -> None:
    for replacement in replacements:
        check_writable(replacement.target)  # again, as drafts can take minutes
        with _writing(replacement.target):
            replacement.prepare(undoable=replacement is not replacements[-1])
    for index, replacement in enumerate(replacements):
        try:
            with _writing(replacement.target):
                replacement.commit()
        except InputError:
            for done in replacements[:index]:
                with _writing(done.target):
                    done.undo()
            raise


def _status(path: Path) -> os.stat_result | None:
    """A plain file's status, or None if nothing is there."""
    if sys.platform == "win32":
        _check_windows_name(path)
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(_("{path} is not a file.").format(path=path), path=path)
    return status


def _check_windows_name(path: Path) -> None:
    if any(len(part) > _LONGEST_WINDOWS_NAME for part in path.parts):  # Windows would say that it is not found
        raise OSError(errno.ENAMETOOLONG, "")
    if device := _WINDOWS_DEVICE.fullmatch(path.name):
        message = _("Windows keeps the name {name} for a device, so {path} cannot be a file. Choose another name.")
        raise InputError(message.format(name=device[1], path=path), path=path)
    if character := _NOT_IN_WINDOWS_NAMES.search(path.name):
        message = _("On Windows a file's name cannot hold {character}, as {path} does.")
        raise InputError(message.format(character=character[0], path=path), path=path)


def _is_held_open(path: Path) -> bool:
    """Windows does not replace a file that PowerPoint or Excel has open, and says only that access is denied."""
    if sys.platform == "win32":
        import _winapi

        try:
            handle = _winapi.CreateFile(str(path), _RIGHT_TO_REPLACE, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0)
        except OSError as error:
            return error.winerror == _SHARING_VIOLATION
        _winapi.CloseHandle(handle)
    return False


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    with _blaming(path, _("Cannot write {path}: {cause}.")):
        yield


@contextmanager
def _blaming(path: Path, message: str) -> Iterator[None]:
    """Turn the system's errors into an InputError about `path`."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        cause = _(_CAUSES.get(error.errno, "")) or error.strerror or error
        raise InputError(message.format(path=path, cause=cause), path=path) from None
    except ValueError as error:  # a name with a NUL in it
        raise InputError(message.format(path=path, cause=error), path=path) from None
