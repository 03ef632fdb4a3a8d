"""Saving a scene so that it opens the same on another machine."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from gd_explorer.analysis.point_edits import as_points
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.files import scenes, sources
from gd_explorer.files.disk import write_text
from gd_explorer.files.toml_text import MAX_BYTES
from gd_explorer.scene.schema import File, Scene

CARRIED = 50_000  # numbers of a table that a scene holds itself


def is_carried(solution: Solution) -> bool:
    assert solution.regression
    dataset = solution.regression.dataset
    return (len(dataset.y) + len(dataset.test_y)) * (dataset.x.shape[1] + 1) <= CARRIED


def portable(solution: Solution, folder: Path | None) -> Scene:
    """With a small table's rows inside it, or else with the way from `folder` to the table, and its fingerprint."""
    scene = solution.scene
    if not isinstance(scene.data, File):
        return scene
    if is_carried(solution):
        return replace(scene, data=as_points(solution))
    data, path = sources.pinned(scene.data), Path(scene.data.path).resolve()
    # What was worked out is written down, so that no later guess can read the table differently.
    reading = sources.table_of(data)[0].reading
    if folder:
        with suppress(ValueError):  # on another drive there is no relative path
            path = Path(os.path.relpath(path, folder.resolve()))
    return replace(scene, data=replace(data, path=path.as_posix(), reading=reading))


def save_scene(solution: Solution, path: Path) -> None:
    if not sources.is_scene(path):
        raise InputError(_("A scene's file name must end in .toml, and {name} does not.").format(name=path.name))
    text = scenes.scene_text(portable(solution, path.parent))
    if len(text) > MAX_BYTES:
        raise InputError(_("These points are too many for a scene file. Keep them in a table, and open that."))
    write_text(path, text)
