"""Where a scene's table is, and how a file names it.

In memory the path is absolute, so that it means the same in any folder. A file gets back the path that it gave.
"""

import os
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.scene.schema import File, Scene

# Every table that a scene or a lecture has named, as it was written, by its absolute path.
_written: dict[str, File] = {}


def anchored(scene: Scene, folder: Path | None) -> Scene:
    """The scene of a file in `folder`, with its table's path made absolute. With no folder, it stays as written."""
    data = scene.data
    if folder is None or not isinstance(data, File):
        return scene
    path = str((folder / data.path).absolute())
    if path != data.path or path not in _written:  # a page inherits a path that is absolute already
        _written[path] = data
    return replace(scene, data=replace(data, path=path))


def is_named_by_a_file(data: File) -> bool:
    return data.path in _written


def location(data: File) -> Path:
    """The table's absolute path, with no `..` in it."""
    path = Path(data.path)
    return _real(path.parent) / path.name


def as_written(data: File, folder: Path | None) -> File:
    """The table as its file named it, but reached from `folder`. That tells no more than the file did."""
    written = _written.get(data.path)
    if written is None:
        return replace(data, path=way_to(data, folder) or Path(data.path).name)
    sha256 = data.sha256 if written.sha256 else None
    if folder is None or location(File(str(folder / written.path))) == location(data):
        return replace(data, path=written.path, sha256=sha256)
    return replace(data, path=way_to(data, folder) or written.path, sha256=sha256)


def way_to(data: File, folder: Path | None) -> str | None:
    """The table's path relative to `folder`, if there is one."""
    table = location(data)
    if folder is None or table.drive != _real(folder).drive:
        return None
    return Path(os.path.relpath(table, _real(folder))).as_posix()


def _real(folder: Path) -> Path:
    try:
        return Path(os.path.realpath(folder))
    except ValueError:  # a NUL in the name, which reading will report
        return folder.absolute()
