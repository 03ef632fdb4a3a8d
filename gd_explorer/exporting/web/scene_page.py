"""The page of one scene, with a slider if a setting is varied."""

from collections.abc import Sequence

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, labeled
from gd_explorer.base.progress import Progress, between, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting import captions
from gd_explorer.exporting.fonts import require_glyphs
from gd_explorer.exporting.frames import Frame, with_panels
from gd_explorer.exporting.options import ExportOptions, VariedSetting
from gd_explorer.exporting.picture import Look
from gd_explorer.exporting.timing import chosen_steps
from gd_explorer.exporting.web import document, words
from gd_explorer.exporting.web.archive import Archive, packed
from gd_explorer.exporting.web.films import Allowance, Film, Studio, record
from gd_explorer.files import sources
from gd_explorer.scene.edits import read
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.placeholders import Solve
from gd_explorer.teaching.lectures.prose import line

_ALONE = Allowance(size=2_500_000, steps=1100)
_EACH_VALUE = Allowance(size=120_000, steps=300)
_USUAL_VALUES = 20  # fewer share the room of so many
_QUICK = Allowance(size=150_000, steps=120)


def scene_page(
    solution: Solution, options: ExportOptions, solve: Solve = sources.solve, progress: Progress = unwatched
) -> str:
    """A whole HTML file. `solve` is for the values of a varied setting."""
    solutions = [solution]
    allowance = _ALONE
    if options.vary:
        solutions = _varied(solution, options.vary, solve, between(progress, 0, 0.1))
        allowance = Allowance(_EACH_VALUE.size * max(len(solutions), _USUAL_VALUES), _EACH_VALUE.steps)
    body = _player(solutions, solution.scene, options, allowance, between(progress, 0.1, 1))
    return document.standalone(options.title, body)


def scene_player(solution: Solution, still: str = "") -> str:
    """HTML to put inside another page, such as a notebook. It keeps fewer steps, so as to be made quickly."""
    return _player([solution], solution.scene, ExportOptions(), _QUICK, unwatched, still)


def _player(
    solutions: Sequence[Solution],
    scene: Scene,
    options: ExportOptions,
    allowance: Allowance,
    progress: Progress,
    still: str = "",
) -> str:
    studio = Studio(Archive(), document.themes_for(options.theme), Look.of(options).studies)
    named = chosen_steps(options, max(solution.last_step for solution in solutions))
    opening = named[0] if named else scene.view.step or 0
    films = []
    for solution in solutions:
        shown = with_panels(solution, options.panels)
        require_glyphs(Frame(shown, 0))
        films.append(Film(shown, studio, (opening, *named)))
    record(films, studio.archive, allowance, progress)
    page = {
        "title": words.spans(line(options.title)),
        "films": [_with_words(film, options.caption) for film in films],
        "opening": opening,
        "timeline": any(solution.last_step for solution in solutions),
        "slider": slider_of(scene, options.vary) if options.vary else None,
    }
    part = packed({**studio.archive.tables(), "pages": [page]})
    return document.embedded(options.title, options.theme, contents=(), parts=[part], still=still)


def _with_words(film: Film, with_caption: bool) -> words.Record:
    solution = film.solution
    remarks = [words.verdict_on(solution, with_cure=True)]
    if with_caption:
        remarks.append(captions.caption(solution))
    return film.for_player(words.worked_line(solution), remarks)


def _varied(solution: Solution, varied: VariedSetting, solve: Solve, progress: Progress) -> list[Solution]:
    """A solution for each value. All are checked before any is solved."""
    scenes = [_with_value(solution.scene, varied.key, value) for value in varied.values]
    return [solve(scene, solution, unwatched) for scene in watched(scenes, progress)]


def _with_value(scene: Scene, key: str, value: object) -> Scene:
    is_listed = isinstance(_present_value(scene, key), tuple) and not isinstance(value, list | tuple)
    try:
        return sources.edited(scene, {key: [value] if is_listed else value})  # such as a start with one weight
    except InputError as error:
        raise InputError(labeled(f"vary {key}={value}", str(error)), key="vary") from None


def _present_value(scene: Scene, key: str) -> object:
    """None for a key that the scene lacks, which `edit` will explain."""
    try:
        return read(scene, key.removeprefix("every_"))
    except AttributeError:
        return None


def slider_of(scene: Scene, varied: VariedSetting) -> words.Record:
    """It starts at the scene's own value, if that is one of them."""
    present = _present_value(scene, varied.key)
    labels = {
        "learning_rate": f"{_('Learning rate')} {scene.view.symbols.rate}",
        "degree": _("Degree"),
        "l1": _("L1 penalty λ"),
        "l2": _("L2 penalty λ"),
    }
    return {
        "label": labels.get(varied.key.rpartition(".")[2], varied.key),
        "values": [_shown(value) for value in varied.values],
        "first": varied.values.index(present) if present in varied.values else 0,
    }


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    if isinstance(value, str):
        return value
    return (f"{value:.10g}" if isinstance(value, float) else str(value).lower()).replace("-", "−")
