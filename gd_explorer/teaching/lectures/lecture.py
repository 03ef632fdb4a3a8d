"""A lecture: pages that each hold a scene and the words that go with it. A built-in lesson is a short lecture."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, json
from msgspec.structs import replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, language
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.edits import Changes, edit
from gd_explorer.scene.fields import Name, Real, Section, Steps
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.schema import File, Run, Scene
from gd_explorer.scene.stretches import all_stretches, with_path_until

if TYPE_CHECKING:  # the engine is slow to import, and `export --help` comes through here
    from gd_explorer.engine.solution import Solution

MOST_PAGES = 500
CHOICE_LETTERS = "ABCDEF"
UNSET = "unset"  # TOML has no null

Words = Annotated[str, Meta(max_length=10_000)]
Latex = Annotated[str, Meta(max_length=1000)]
Part = Literal["timeline", "verdict", "readouts"]  # of the window, under the plots
Shown = Literal["both", "words", "picture"]
SlideStyle = Literal["talk", "reading"]  # the picture first, or the words beside it
Ordinal = Annotated[int, Meta(ge=1, le=MOST_PAGES)]


class Translated(Section, frozen=True):
    en: Words = ""
    zh: Words = ""


Text = Translated | Words


def in_language(text: Text) -> str:
    """The text in the current language, or else in the one that it was written in."""
    if isinstance(text, str):
        return text
    return getattr(text, language()) or text.en or text.zh


class Prediction(Section, frozen=True):
    question: Text
    choices: Annotated[tuple[Text, ...], Meta(min_length=2, max_length=len(CHOICE_LETTERS))]
    answer: Ordinal
    explanation: Text = ""
    before: Changes = {}  # noqa: RUF012 (msgspec copies it)


class Condition(Section, frozen=True):
    value: Name
    equals: Real | Name | None = None
    at_least: Real | Name | None = None
    at_most: Real | Name | None = None
    times: Real = 1.0
    within: Annotated[float, Meta(ge=0, le=1)] = 1e-9
    otherwise: Text = ""  # what a student is told while this fails


class Task(Section, frozen=True):
    text: Text
    conditions: Annotated[tuple[Condition, ...], Meta(min_length=1, max_length=10)]
    hint: Text = ""
    success: Text = ""
    may_change: tuple[Name, ...] | None = None  # None: the page's controls
    answer: Changes = {}  # noqa: RUF012


class Page(Section, frozen=True):
    title: Text = ""
    text: Text = ""
    formulas: Annotated[tuple[Translated | Latex, ...], Meta(max_length=6)] = ()
    ending: Text = ""  # shown from the last stop on
    line: Text = ""  # all that stands under the title of a talk's slide
    ending_line: Text = ""  # in its place from the last stop on
    notes: Text = ""
    show: Shown = "both"
    image: Annotated[str, Meta(max_length=4096)] = ""  # in place of the plots. In memory the path is absolute.
    controls: Annotated[tuple[Name, ...], Meta(max_length=30)] = ()
    steps: Annotated[tuple[Steps | Literal["last"], ...], Meta(max_length=50)] = ()
    hide: tuple[Part, ...] = ()
    prediction: Prediction | None = None
    task: Task | None = None
    scene: Scene = Scene()
    folder: str = ""  # of its file, if its words may name a table. It is not a key of the file.

    @property
    def descends(self) -> bool:
        return any(run.max_steps for run in self.scene.runs)

    @property
    def has_figure(self) -> bool:
        """Whether the scene's plots are on show."""
        return self.show != "words" and not self.image

    @property
    def has_words(self) -> bool:
        """Whether the text, the lines and the formulas are on show. A title, a question and a task always are."""
        return self.show != "picture"

    @property
    def picture_path(self) -> Path | None:
        """The image that is on show in place of the plots."""
        return Path(self.image) if self.image and self.show != "words" else None

    def shows(self, part: Part) -> bool:
        """Runs that take no step have no timeline or verdict, and have numbers only if their line is drawn."""
        exists = self.descends or (part == "readouts" and "line" in self.scene.view.layers)
        return self.has_figure and exists and part not in self.hide

    @property
    def _wanted_stops(self) -> list[int | None]:
        """The stops in order, with None for the last step."""
        wanted: list[int | None] = [*sorted(step for step in self.steps if step != "last")]
        if "last" in self.steps:
            wanted.append(None)
        return wanted or [self.scene.view.step]

    def stops(self, solution: "Solution") -> list[int]:
        """The steps to pause at, in order."""
        last = solution.last_step
        stops = sorted({solution.resting_step if step is None else min(step, last) for step in self._wanted_stops})
        return stops if self.has_figure else stops[-1:]

    @property
    def still(self) -> Scene:
        """The scene at the last stop."""
        return edit(self.scene, {"view.step": self._wanted_stops[-1]})

    @property
    def scene_while_asking(self) -> Scene:
        """The scene while the prediction is open. Its runs end at the first stop, so no axis can hint at the rest."""
        assert self.prediction
        scene = changed(self.scene, self.prediction.before, self.folder)
        first = self._wanted_stops[0]
        runs = tuple(_ended_at(run, first) for run in scene.runs)
        layers = tuple(layer for layer in scene.view.layers if layer != "ahead")
        panels = tuple(panel for panel in scene.view.panels if not PANELS[panel].tells_outcome) or ("loss",)
        return edit(scene, {"runs": runs, "view.layers": layers, "view.panels": panels, "view.step": first})


def _ended_at(run: Run, step: int | None) -> Run:
    if step is None:
        return run
    if run.path is not None:
        return with_path_until(run, step)
    if step > 0 and any(spec.rates_follow_max_steps for _first, spec in all_stretches(run)):
        return run
    return replace(run, max_steps=min(run.max_steps, step))


class Lecture(Section, frozen=True):
    title: Text = ""
    summary: Text = ""
    part: Text = ""  # the heading that the gallery lists it under
    cover: Ordinal = 1
    layout: SlideStyle = "talk"
    sources: Annotated[tuple[File, ...], Meta(max_length=MOST_PAGES)] = ()  # of rows that were copied into the file
    pages: Annotated[tuple[Page, ...], Meta(max_length=MOST_PAGES)] = ()

    @property
    def folder(self) -> str:
        """Where a path in a placeholder starts from."""
        return next((page.folder for page in self.pages if page.folder), "")

    def page(self, number: int | None = None) -> Page:
        """Counted from 1. With no number, the page that stands for the whole."""
        number = self.cover if number is None else number
        if not 1 <= number <= len(self.pages):
            message = _("There is no page {number}: the pages go from 1 to {count}.")
            raise InputError(message.format(number=number, count=len(self.pages)), page=number)
        return self.pages[number - 1]


@contextmanager
def on_page(number: int) -> Iterator[None]:
    """Say which page an error is about."""
    try:
        yield
    except InputError as error:
        error.args = (_("Page {number}: {cause}").format(number=number, cause=error),)
        error.page = number
        raise


def changed(scene: Scene, changes: Mapping[str, Any], folder: str = "") -> Scene:
    """The scene after changes as a file writes them, where dotted keys have become tables within tables.

    A table that they name is looked for in `folder`.
    """
    flat = dict(_flattened(changes))
    if isinstance(flat.get("data.path"), str):
        flat["data.path"] = _path_from(folder, flat["data.path"])
        flat.setdefault("data.sha256", None)  # which was the other table's
    whole = {key: flat.pop(key) for key in list(flat) if "." not in key}
    typed = convert(whole, Scene)
    if isinstance(typed.data, File):
        typed = replace(typed, data=replace(typed.data, path=_path_from(folder, typed.data.path)))
    return edit(scene, {key: getattr(typed, key) for key in whole} | flat)


def with_changes(written: Mapping[str, Any], more: Mapping[str, Any]) -> Changes:
    """Changes as a file writes them, with more of them, which are given as for `edit`."""
    changes: Changes = {}
    for key, value in (dict(_flattened(written)) | dict(more)).items():
        *tables, last = key.split(".")
        table = changes
        for name in tables:
            table = table.setdefault(name, {})
        table[last] = UNSET if value is None else json.decode(json.encode(plain(value)))  # with lists for tuples
    return changes


def _path_from(folder: str, path: str) -> str:
    return str(Path(folder, path)) if folder else path


def _flattened(changes: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each change by its dotted key."""
    for key, value in changes.items():
        if isinstance(value, dict) and "kind" not in value and prefix.count(".") < 3:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, None if value == UNSET else value
