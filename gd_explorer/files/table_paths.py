"""Where a scene's table is, and how a file names it.

In memory the path is absolute, so that it means the same in any folder. A file gets back the path that it gave.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.scene.schema import File, Scene

# How scenes and lectures have named their tables, by absolute path, and which tables they gave a fingerprint.
_written: dict[str, str] = {}
_fingerprinted: set[str] = set()


def anchored(scene: Scene, folder: Path | None) -> Scene:
    """The scene of a file in `folder`, with its table's path made absolute. With no folder, it stays as written."""
    data = scene.data
    if folder is None or not isinstance(data, File):
        return scene
    path = str((folder / data.path).absolute())
    if path != data.path or path not in _written:  # a page inherits a path that is absolute already
        _written[path] = data.path
    if data.sha256:
        _fingerprinted.add(path)
    return replace(scene, data=replace(data, path=path))


def named_by_the_user(scene: Scene) -> list[Path]:
    """The scene's table, if the user or their script named it, and not some file that was opened."""
    if isinstance(scene.data, File) and scene.data.path not in _written:
        return [location(scene.data)]
    return []


def location(data: File) -> Path:
    """Where the table really is, whatever links lead there."""
    return _real(Path(data.path))


def as_written(data: File, folder: Path | None) -> File:
    """The table as its file named it, which tells no more than that file did. Any other is reached from `folder`."""
    written = _written.get(data.path)
    if written is None:
        return replace(data, path=way_to(data, folder) or Path(data.path).name)
    return replace(data, path=written, sha256=data.sha256 if data.path in _fingerprinted else None)


def is_found_from(data: File, folder: Path) -> bool:
    """Whether the path, as it is written, leads to the table from a file in `folder`."""
    return _real(folder / as_written(data, folder).path) == location(data)


def written_paths() -> dict[str, str]:
    """How files have named their tables, for `recall` in another process."""
    return dict(_written)


def recall(paths: Mapping[str, str]) -> None:
    _written.update(paths)


def way_to(data: File, folder: Path | None) -> str | None:
    """The table's path relative to `folder`, if there is one."""
    path = Path(data.path)
    table = _real(path.parent) / path.name
    if folder is None or table.drive != _real(folder).drive:
        return None
    return Path(os.path.relpath(table, _real(folder))).as_posix()


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:  # a NUL in the name, which reading will report
        return path.absolute()
