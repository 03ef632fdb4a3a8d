"""A lecture as the user has it at one moment. Each change gives a new draft, and Undo goes back to an old one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from gd_explorer.files.lectures import check_page
from gd_explorer.files.merging import Clash, WordedLecture, merged_lecture, merged_scene
from gd_explorer.files.sources import tables_in
from gd_explorer.files.wording import Wording
from gd_explorer.scene.edits import in_notation
from gd_explorer.scene.schema import Points, Scene
from gd_explorer.teaching.lectures.edits import extended, reordered, with_page
from gd_explorer.teaching.lectures.lecture import Lecture, Page, on_page
from gd_explorer.teaching.lectures.letters import page_in_notation
from gd_explorer.teaching.lectures.tasks import strays
from gd_explorer.ui.state.document import with_table_at
from gd_explorer.ui.state.store import at_step


@dataclass(frozen=True)
class LectureDraft:
    """A method that would make the lecture invalid raises InputError."""

    lecture: Lecture
    index: int = 0
    editing: bool = False
    trials: Mapping[int, Scene] = field(default_factory=dict)  # by page: a changed figure that is not the page's
    # The page's figure as it was when the page was entered or last written on, if it has changed since.
    earlier_figure: Scene | None = None
    wording: Wording = field(default_factory=Wording)

    @property
    def page(self) -> Page:
        return self.lecture.pages[self.index]

    @property
    def figure(self) -> Scene:
        """The scene to show for the current page, with no step."""
        return at_step(self.trials.get(self.index, self.page.scene), None)

    @property
    def worked_trials(self) -> dict[int, Scene]:
        """Those worth keeping: using a page's controls, dragging the start and looking around are not work."""
        pages = self.lecture.pages
        return {index: scene for index, scene in sorted(self.trials.items()) if _holds_work(pages[index], scene)}

    def at(self, index: int) -> "LectureDraft":
        return replace(self, index=index, earlier_figure=None)

    @property
    def shown_page(self) -> Page:
        """The page in the notation of its figure, so that the letters in its words are those of the picture."""
        return page_in_notation(self.page, self.figure.view.notation)

    def relettered(self, lecture: Lecture) -> "LectureDraft":
        """The draft with the same lesson in another notation, which its trials take too."""
        trials = {}
        for index, trial in self.trials.items():
            scene = lecture.pages[index].scene
            old_runs = self.lecture.pages[index].scene.runs
            names = {old.name: new.name for old, new in zip(old_runs, scene.runs, strict=True)}
            runs = tuple(structs.replace(run, name=names.get(run.name, run.name)) for run in trial.runs)
            trial = in_notation(structs.replace(trial, runs=runs), scene.view.notation)
            if trial != at_step(scene, None):
                trials[index] = trial
        return replace(self, lecture=lecture, trials=trials, earlier_figure=None)

    def with_trial(self, scene: Scene) -> "LectureDraft":
        trials = {**self.trials, self.index: scene}
        if scene == at_step(self.page.scene, None):
            del trials[self.index]
        return replace(self, trials=trials)

    def without_trial(self) -> "LectureDraft":
        return replace(self, trials={index: scene for index, scene in self.trials.items() if index != self.index})

    def with_page(self, **changes: Any) -> "LectureDraft":
        """The draft with other words, or whatever else is named, on the current page."""
        page = structs.replace(self.page, **changes)
        check_page(page, self.lecture)
        return replace(self, lecture=with_page(self.lecture, self.index, page), earlier_figure=None)

    def with_figure(self, scene: Scene) -> "LectureDraft":
        """The draft with another figure on the current page, at the step that the page had."""
        changed = self.with_page(scene=at_step(scene, self.page.scene.view.step)).without_trial()
        return replace(changed, earlier_figure=self.earlier_figure or self.page.scene)

    def with_trials_kept(self, trials: Mapping[int, Scene]) -> "LectureDraft":
        """The draft with each of these as the figure of its page."""
        draft = self
        for index, scene in trials.items():
            with on_page(index + 1):
                draft = draft.at(index).with_figure(scene)
        return draft.at(self.index)

    def with_lecture(self, **changes: Any) -> "LectureDraft":
        """The draft with another title, or whatever else is named, for the whole lecture."""
        return replace(self, lecture=structs.replace(self.lecture, **changes))

    def with_pages_inserted(self, pages: Sequence[Page]) -> "LectureDraft":
        """The draft at the first of these, which follow the current page. Any pages that they quote are its own."""
        count = len(self.lecture.pages)
        longer = replace(self, lecture=extended(self.lecture, pages))
        after = self.index + 1
        order = [*range(after), *range(count, count + len(pages)), *range(after, count)]
        return longer._in_order(order, current=count)

    def with_page_moved(self, place: int) -> "LectureDraft":
        order = list(range(len(self.lecture.pages)))
        order.insert(place, order.pop(self.index))
        return self._in_order(order, current=self.index)

    def without_page(self) -> "LectureDraft":
        order = [index for index in range(len(self.lecture.pages)) if index != self.index]
        return self._in_order(order, current=order[min(self.index, len(order) - 1)])

    def with_table_at(self, path: Path) -> "LectureDraft":
        """The draft with the current figure's table at another path, on every page that uses it."""
        old = tables_in(self.figure)

        def moved(scene: Scene) -> Scene:
            return with_table_at(scene, path) if tables_in(scene) == old else scene

        pages = tuple(structs.replace(page, scene=moved(page.scene)) for page in self.lecture.pages)
        trials = {index: moved(scene) for index, scene in self.trials.items()}
        return replace(self, lecture=structs.replace(self.lecture, pages=pages), trials=trials, earlier_figure=None)

    def merged(self, base: WordedLecture, theirs: WordedLecture) -> "LectureDraft":
        """The draft with the changes that lead from `base` to `theirs` as well."""
        both, places = merged_lecture(base, WordedLecture(self.lecture, self.wording), theirs)
        pages = both.lecture.pages
        if not self.worked_trials.keys() <= places.keys():
            raise Clash
        trials = {}
        for old, new in places.items():
            if old in self.trials:
                was = at_step(self.lecture.pages[old].scene, None)
                trials[new] = merged_scene(was, self.trials[old], at_step(pages[new].scene, None))
        index = places.get(self.index, min(self.index, len(pages) - 1))
        return LectureDraft(both.lecture, index, self.editing, trials, wording=both.wording)

    def _in_order(self, order: Sequence[int], current: int) -> "LectureDraft":
        trials = {new: self.trials[old] for new, old in enumerate(order) if old in self.trials}
        lecture = reordered(self.lecture, order)
        return LectureDraft(lecture, order.index(current), self.editing, trials, wording=self.wording.reordered(order))


def new_page(scene: Scene) -> Page:
    return Page(controls=("run.learning_rate",), scene=scene)


def _holds_work(page: Page, scene: Scene) -> bool:
    if isinstance(scene.data, Points) and scene.data != page.scene.data:
        return True
    return any(not key.startswith("run.start") for key in strays(page, scene))
