"""Scene files. docs/scenes.md describes the format."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, runtime_checkable

from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.files.table_paths import anchored
from gd_explorer.files.toml_edits import TomlText
from gd_explorer.files.toml_text import Values, toml_text
from gd_explorer.scene.conversion import plain
from gd_explorer.scene.fields import Section
from gd_explorer.scene.schema import File, Points, Run, Scene
from gd_explorer.scene.validation import scene_from, values_of

if TYPE_CHECKING:
    from gd_explorer.engine.solution import Solution  # which loads numba


@runtime_checkable
class Solved(Protocol):
    """A solution, or a fitted `LinearRegression`."""

    def solution(self) -> "Solution": ...


SceneLike: TypeAlias = Scene | Run | Solved  # a lone run is on the default data


def scene_in(values: Values, folder: Path | None) -> Scene:
    """The scene that a file in `folder` describes."""
    if not values:  # what a failed download or a full disk leaves
        raise InputError(_("This file is empty: it holds no scene or lecture."))
    return anchored(with_table_accepted(scene_from(values)), folder)


def with_table_accepted(scene: Scene) -> Scene:
    """The scene as a file means it: a table saved with its fingerprint was accepted, and raises no questions."""
    data = scene.data
    if isinstance(data, File) and data.sha256:
        return replace(scene, data=replace(data, reading=data.reading.without_questions()))
    return scene


def solution_in(given: object) -> "Solution | None":
    """The solution that a script gave in place of a scene, itself or as a fitted model."""
    if isinstance(given, Scene):  # the usual case, and asking a protocol is slow
        return None
    return given.solution() if isinstance(given, Solved) else None


def checked_scene(scene: object) -> Scene:
    """The scene of anything SceneLike, checked as a file's is, since its constructor checks nothing.

    None is the default scene.
    """
    if scene is None:
        return Scene()
    if solution := solution_in(scene):
        return solution.scene
    if isinstance(scene, Run):
        scene = Scene(runs=(scene,))
    if not isinstance(scene, Scene):
        raise InputError(_("Expected a Scene, not {kind}. Use load() for a file.").format(kind=type(scene).__name__))
    if isinstance(scene.model, Run):
        raise InputError(_("A Scene's second part is its model. Give a Run as runs=."), key="model")
    return scene_from(plain(scene, keep_paths=True))


def scene_text(scene: Scene) -> str:
    values = values_of(scene)
    if isinstance(scene.data, Points):  # the long lists go last
        values["data"] = values.pop("data")
    return toml_text(values)


def revised_scene_text(text: str, scene: Scene) -> str:
    """The text of another scene, changed only as far as it must be to mean this one."""
    old = TomlText(text)
    return old.with_values(revised(old.values, scene_in(old.values, None), scene))


def revised(written: Any, was: object, now: object) -> Any:
    """The values of a file for `now`, given those that were written for `was`. What is unchanged stays as written."""
    if was == now:
        return written
    if isinstance(now, Section) and type(was) is type(now):
        values = dict(written or {})
        for key in now.__struct_fields__:
            values[key] = revised(values.get(key), getattr(was, key), getattr(now, key))
        return {key: value for key, value in values.items() if value is not None}
    if written and isinstance(was, tuple) and isinstance(now, tuple) and isinstance(was[0], Section):
        return _revised_sections(written, was, now)
    return plain(now)


def _revised_sections(written: list[Any], was: tuple[object, ...], now: tuple[object, ...]) -> list[Any]:
    values = []
    for index, section in enumerate(now):
        if index < len(was) and (section == was[index] or section not in was):
            values.append(revised(written[index], was[index], section))
        elif section in was:
            values.append(written[was.index(section)])
        else:
            values.append(plain(section))
    return values
