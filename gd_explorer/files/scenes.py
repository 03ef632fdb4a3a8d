"""Scene files: TOML in, TOML out."""

import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.disk import read_bytes
from gd_explorer.scene.schema import File, Points, Scene
from gd_explorer.scene.validation import scene_from, values_of

MAX_BYTES = 100_000_000


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(read_bytes(path, MAX_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(_("{path} is not UTF-8 text, as a scene must be.").format(path=path.name)) from None


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(_("This is not valid TOML: {cause}.").format(cause=error)) from None


def scene_in(values: dict[str, Any], folder: Path) -> Scene:
    return anchored(scene_from(values), folder)


def anchored(scene: Scene, folder: Path) -> Scene:
    """With its table's path made absolute, so that it means the same anywhere."""
    if isinstance(scene.data, File):
        return replace(scene, data=replace(scene.data, path=str((folder / scene.data.path).absolute())))
    return scene


def scene_text(scene: Scene) -> str:
    values = values_of(scene)
    if isinstance(scene.data, Points):  # the long lists go last
        values["data"] = values.pop("data")
    return tomli_w.dumps(values)
