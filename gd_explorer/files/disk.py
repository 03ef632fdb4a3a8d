"""Reading and writing whole files, with failures that name their cause and damage nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(_("{path} is not a file.").format(path=path))
        if path.stat().st_size > limit:
            raise InputError(
                _("{path} is larger than the limit of {limit:,} MB.").format(path=path, limit=limit // 10**6)
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(_("There is no file {path}.").format(path=path)) from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=_cause(error))) from None


@contextmanager
def replacing(*targets: Path) -> Iterator[list[Path]]:
    """Yield a draft beside each target. Only when all are written do they take the targets' places."""
    for target in targets:
        if not target.parent.is_dir():
            raise InputError(_("There is no folder {path}.").format(path=target.parent))
        if target.exists() and not target.is_file():
            raise InputError(_("{path} is not a file.").format(path=target))
    real = [target.resolve() for target in targets]  # write through a link, not over it
    drafts = [target.with_name(f".{secrets.token_hex(6)}.part{target.suffix}") for target in real]
    try:
        for draft in drafts:
            draft.touch(exist_ok=False)
        yield drafts
        for draft, target in zip(drafts, real, strict=True):
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in zip(drafts, real, strict=True):
            draft.replace(target)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {cause}.").format(path=targets[0], cause=_cause(error))) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as (draft,):
        draft.write_text(text, encoding="utf-8", newline="\n")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
