"""The Python interface. Qt loads only for `show` and for pictures."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.engine.solution import Solution
from gd_explorer.files import sources, table_paths
from gd_explorer.files.scenes import SceneLike, checked_scene, solution_in
from gd_explorer.files.sources import Column
from gd_explorer.scene.conversion import convert
from gd_explorer.scene.reading import Reading
from gd_explorer.scene.schema import File, Scene
from gd_explorer.teaching.lectures.filled import FilledLecture, filled_lecture
from gd_explorer.teaching.lectures.lecture import Lecture

if TYPE_CHECKING:
    from gd_explorer.exporting.scripting import Exportable
    from gd_explorer.teaching.homework.report import Check
    from gd_explorer.ui.window import MainWindow


_KEPT_CELLS = 1_000_000
_last: Solution | None = None
_edited: Scene | None = None  # the last that `edit` made, which need not be checked again


def load(
    source: object,
    x: Column | Iterable[Column] = (),
    y: Column | None = None,
    page: int | None = None,
    where: str | Sequence[str] | Mapping[str, object] | None = None,
    **reading: Any,
) -> Scene:
    """A scene file, a table, a DataFrame, or a `page` of a lesson.

    `x`, `y`, `where` and the other keys of `Reading` say how to read a table: `where={"kind": ["ash", "oak"]}`.
    """
    columns = [x] if isinstance(x, str | int) else list(x)
    how = convert({**reading, "where": _conditions(where)}, Reading)
    if isinstance(source, str | os.PathLike):
        return sources.load(os.fspath(source), columns, y, how, page=page)
    from gd_explorer.files.frames import scene_of_frame

    return scene_of_frame(source, columns, y, how)


def _conditions(where: str | Sequence[str] | Mapping[str, object] | None) -> Sequence[str] | None:
    if not isinstance(where, Mapping):
        return [where] if isinstance(where, str) else where
    conditions = []
    for column, wanted in where.items():
        values = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        conditions += [f"{column}={value}" for value in values]
    return conditions


def load_lecture(source: str | Path) -> FilledLecture:
    """A lesson or a lecture file: its pages, with their scenes and the numbers in their words."""
    found = sources.identify(source)
    if not isinstance(found, Lecture):
        message = _("{name} is not a lesson or a lecture. Use load() for a scene or a table.")
        raise InputError(message.format(name=source), path=Path(source))
    return filled_lecture(found, sources.solve, checked_scene)


def edit(scene: SceneLike, changes: Mapping[str, Any]) -> Scene:
    """A changed copy, such as `edit(scene, {"run.learning_rate": 0.1, "data.n": 20})`."""
    global _edited
    _edited = edited = sources.edited(_checked(scene), changes)
    return edited


def _checked(scene: SceneLike | None) -> Scene:
    edited = _edited
    return edited if edited is not None and scene is edited else checked_scene(scene)


def solve(scene: SceneLike | None = None) -> Solution:
    """The scene's data, its exact optimum and the whole path of every run."""
    global _last
    if solved := solution_in(scene):
        return solved
    solution = sources.solve(_checked(scene), _last)
    # A script that tries many rates on one data set reads its rows once. A table may change on disk, so it is not kept.
    regression = solution.regression
    is_table = isinstance(solution.scene.data, File)
    if regression and regression.dataset.x.size <= _KEPT_CELLS and not is_table:
        _last = Solution(solution.scene, solution.objective, runs=())
    else:
        _last = None
    return solution


def check(scene: SceneLike, history: object, every: int | None = None) -> "Check":
    """Compare your own points with the chosen run: an array, a list, a DataFrame, a printed log or a file.

    `every` is the number of steps between rows, or before a single point, where the history does not tell.
    """
    from gd_explorer.files.histories import checked_history

    if isinstance(history, str) and (os.path.isfile(history) or Path(history).suffix[1:].isalpha()):
        history = Path(history)
    return checked_history(solve(scene), history, every)


def save(scene: SceneLike, path: str | Path, copy_table: bool = False) -> None:
    """Write a scene file. The rows of a table that a loaded file named are copied in only with `copy_table`."""
    from gd_explorer.files import saving

    solution = solve(scene)
    chosen = sources.tables_in(solution.scene) if copy_table else table_paths.named_by_the_user(solution.scene)
    try:
        saving.save(solution, Path(path), chosen=chosen)
    except saving.TableGone as error:
        raise InputError(sentences(str(error), _("To allow that, pass copy_table=True.")), path=error.path) from None


def export(scene: "Exportable", path: str | Path, **options: Any) -> list[Path]:
    """Write a picture, a movie, slides or numbers, by the path's suffix. Returns the files written.

    A source may stand for the scene: a lesson or a lecture gives its whole deck. Several scenes give one PDF or PPTX.
    """
    from gd_explorer.exporting.scripting import export_from_python

    return export_from_python(scene, Path(path), options)


def show(scene: SceneLike | None = None, block: bool = True) -> "MainWindow":
    """Open the main window. With `block`, return once it is closed."""
    from gd_explorer.ui.application import application

    app = application()
    from gd_explorer.scene.presets import FIRST_SCENE
    from gd_explorer.ui.window import MainWindow

    solution = solve(FIRST_SCENE if scene is None else scene)
    window = MainWindow(solution)
    window.show()
    if block:
        app.exec()
    return window
