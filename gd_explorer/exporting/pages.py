"""The pages of an export. Writers take any iterable of them, one at a time, so a deck may mix many scenes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting import captions
from gd_explorer.exporting.options import Options
from gd_explorer.exporting.timing import Timing, chosen_steps, timing_of
from gd_explorer.figures.catalog import figure_for, figures_of
from gd_explorer.scene.edits import edit
from gd_explorer.scene.schema import View

_USUAL_PANELS = ("fit", "contour", "loss")
# A layer that is not revealed by name comes with the one that it belongs to.
_COMES_WITH = {
    **dict.fromkeys(("earlier", "best-fit", "residuals"), "line"),
    "squares": "residuals",
    **dict.fromkeys(("optimum", "bowl-axes", "penalty", "basins"), "contours"),
    **dict.fromkeys(("ahead", "arrow"), "path"),
}
_ONLY_IN_FIT = ("data", "line", "earlier", "residuals", "squares", "best-fit", "truth")


@dataclass(frozen=True)
class Page:
    solution: Solution  # its view says which panels
    step: int
    title: str = ""
    caption: str = ""
    hidden_layers: frozenset[str] = frozenset()  # laid out for, but not drawn, so that nothing moves when they come
    movie: Timing | None = None  # PowerPoint plays it in place of the picture

    @property
    def slide_title(self) -> str:
        """For PowerPoint, where every slide should have one."""
        step = None if "path" in self.hidden_layers else self.step
        return self.title or (_("The whole descent") if self.movie else captions.step_title(self.solution, step))


def _viewed(solution: Solution, **changes: object) -> Solution:
    return replace(solution, scene=edit(solution.scene, {f"view.{key}": value for key, value in changes.items()}))


def with_panels(solution: Solution, panels: Sequence[str] | None) -> Solution:
    """Panels that are asked for must apply. With none, a scene that chose its own keeps them."""
    if panels is None:
        return _viewed(solution, panels=_USUAL_PANELS) if solution.scene.view.panels == View().panels else solution
    for panel in panels:
        if not figure_for(panel, solution):
            raise InputError(_('The panel "{panel}" does not apply to this scene.').format(panel=panel))
    return _viewed(solution, panels=tuple(panels))


def pages_of(solution: Solution, options: Options, filmed: bool = False) -> list[Page]:
    """Layers are revealed at the first of the steps; the other steps follow, and then the movie."""
    solution = with_panels(solution, options.panels)
    panels = figures_of(solution)
    idle = {*_ONLY_IN_FIT} if "fit" not in panels else set()
    idle |= {"contours"} if set(panels) <= {"fit", "loss"} else set()
    idle |= {"path"} if set(panels) == {"fit"} else set()
    order = [layer for layer in dict.fromkeys(options.reveal) if layer not in idle]  # no page repeats the one before
    unfolds = filmed or options.movie or options.reveal or len(options.steps) > 1
    spoiler = "ahead" if unfolds and not options.ahead else None
    layers = (layer for layer in solution.scene.view.layers if layer != spoiler)
    solution = _viewed(solution, layers=tuple(dict.fromkeys((*layers, *order))))
    first, *later = chosen_steps(options, solution.last_step) or (solution.saved_step,)
    whole = Page(solution, first, options.title, caption=captions.caption(solution) if options.caption else "")
    pages = [replace(whole, hidden_layers=_still_to_come(order, count)) for count in range(1, len(order))]
    pages += [replace(whole, step=step) for step in (first, *later)]
    if options.movie:
        timing = timing_of(solution, Options(frames=options.frames, seconds=options.seconds, pace=options.pace))
        pages.append(replace(whole, step=solution.last_step, movie=replace(timing, hold=options.hold)))
    return pages


def _still_to_come(order: list[str], revealed: int) -> frozenset[str]:
    hidden = set(order[revealed:])
    for layer, leader in _COMES_WITH.items():
        if layer not in order and leader in hidden:
            hidden.add(layer)
    return frozenset(hidden)
