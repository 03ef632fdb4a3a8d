"""`gd.export`: from what a script passes to the files."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.delivery import ExportRequest, export
from gd_explorer.exporting.options import DECKS, MOST_PAGES, NUMBERS, format_of, options_from, suffixes
from gd_explorer.exporting.subjects import ListedScene, OneScene, SceneList, SolvedScene, Subject, deck_of
from gd_explorer.files import sources
from gd_explorer.files.scenes import SceneLike, checked_scene, solution_in
from gd_explorer.plotting.qt import start_qt
from gd_explorer.teaching.lectures.lecture import on_page

Entry: TypeAlias = SceneLike | Mapping[str, object]  # "scene", and any of "notes" and the options
Exportable: TypeAlias = SceneLike | str | Path | Sequence[Entry]

_OF_THE_WHOLE_DECK = ("size", "theme", "force", "template", "layout")


def export_from_python(exported: Exportable, path: Path, values: Mapping[str, object]) -> list[Path]:
    """Export a scene, a source or a list of scenes, with options as keyword arguments give them."""
    options = options_from(values)
    kind = format_of(path, options)
    subject: Subject
    if isinstance(exported, (str, Path)):
        subject = deck_of(exported, path, options) or OneScene(sources.load(exported))
    elif isinstance(exported, (list, tuple)):
        subject = _scene_list(exported, path, values)
    elif solution := solution_in(exported):
        subject = SolvedScene(solution)
    else:
        subject = OneScene(checked_scene(exported))
    request = ExportRequest(subject, path, options)
    if kind in NUMBERS or threading.current_thread() is threading.main_thread():
        return export(request).files
    from gd_explorer.exporting.process import export_in_process

    return export_in_process(request).files


def player_html(solution: Solution, still: str = "") -> str:
    """The web page's player, as HTML to put inside another page, such as a notebook. `still` shows without scripts."""
    start_qt(window=False)
    from gd_explorer.exporting.web.scene_page import scene_player

    return scene_player(solution, still)


def _scene_list(entries: Sequence[Entry], path: Path, shared: Mapping[str, object]) -> SceneList:
    if format_of(path, options_from(shared)) not in DECKS:
        raise InputError(_("A list of scenes can be exported only to {suffixes}.").format(suffixes=suffixes(DECKS)))
    if not 1 <= len(entries) <= MOST_PAGES:
        raise InputError(_("A list may have from 1 to {limit} scenes.").format(limit=MOST_PAGES))
    listed = []
    for number, entry in enumerate(entries, 1):
        with on_page(number):
            listed.append(_listed_scene(entry, path, shared))
    return SceneList(tuple(listed))


def _listed_scene(entry: Entry, path: Path, shared: Mapping[str, object]) -> ListedScene:
    own = dict(entry) if isinstance(entry, Mapping) else {"scene": entry}
    if own.get("scene") is None:
        raise InputError(_("This entry has no scene."), key="scene")
    given = own.pop("scene")
    solution = solution_in(given)
    scene = checked_scene(solution or given)
    notes = own.pop("notes", "")
    if not isinstance(notes, str):
        raise InputError(_("notes must be text."), key="notes")
    for key in _OF_THE_WHOLE_DECK:
        if key in own:
            raise InputError(_("{key} applies to the whole deck, not to one of its scenes.").format(key=key), key=key)
    options = options_from({**shared, **own})
    format_of(path, options)  # which refuses a movie in a PDF
    if options.beamer and format_of(path, options) != "tex":
        raise InputError(_("beamer applies to one scene, not to a list."), key="beamer")
    return ListedScene(scene, options, notes, solution)
