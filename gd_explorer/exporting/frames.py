"""What an export shows of a scene: a frame for each picture, slide or movie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting import captions
from gd_explorer.exporting.options import ExportOptions
from gd_explorer.exporting.timing import Timing, chosen_steps, timing_of
from gd_explorer.figures.catalog import figure_for, figures_of
from gd_explorer.scene.edits import edit
from gd_explorer.scene.panels import layers_drawn_by
from gd_explorer.scene.view import View

_USUAL_PANELS = ("fit", "contour", "loss")
# A layer that is not revealed by name comes with the one that it belongs to.
_COMES_WITH = {
    **dict.fromkeys(("earlier", "best-fit", "residuals"), "line"),
    "squares": "residuals",
    **dict.fromkeys(("optimum", "bowl-axes", "penalty", "basins"), "contours"),
    **dict.fromkeys(("ahead", "arrow"), "path"),
}


@dataclass(frozen=True)
class Frame:
    """A solution at one step, before it has a size."""

    solution: Solution  # its view says which panels
    step: int
    title: str = ""
    caption: str = ""
    hidden_layers: frozenset[str] = frozenset()  # laid out for, but not drawn, so that nothing moves when they come
    movie: Timing | None = None  # PowerPoint plays it in place of the picture
    build_up_to: int | None = None  # the last step of the series that it is part of, all of which share their axes

    @property
    def framed_step(self) -> int:
        """The step that the axes hold."""
        return self.step if self.build_up_to is None else min(self.build_up_to, self.solution.resting_step)

    @property
    def headline(self) -> str:
        """The title, or else one that says what is shown."""
        if self.title:
            return self.title
        if self.movie:
            return _("From canyon to bowl") if self.solution.morphs else _("The whole descent")
        return captions.step_title(self.solution, None if "path" in self.hidden_layers else self.step)


def frames_of(solution: Solution, options: ExportOptions, for_movie: bool = False) -> list[Frame]:
    """Layers are revealed at the first of the steps; the other steps follow, and then the movie."""
    solution = with_panels(solution, options.panels)
    drawn = layers_drawn_by(figures_of(solution))
    order = [layer for layer in dict.fromkeys(options.reveal) if layer in drawn]  # no frame repeats the one before

    layers = list(solution.scene.view.layers)
    unfolds = for_movie or options.movie or options.reveal or len(options.steps) > 1
    if unfolds and not options.ahead:  # the faint path would give the ending away
        layers = [layer for layer in layers if layer != "ahead"]
    solution = _with_view(solution, layers=tuple(dict.fromkeys((*layers, *order))))

    steps = chosen_steps(options, solution.last_step) or (solution.saved_step,)
    caption = captions.caption(solution) if options.caption else ""
    whole = Frame(solution, steps[0], options.title, caption, build_up_to=max(steps) if len(steps) > 1 else None)
    frames = [replace(whole, hidden_layers=_still_to_come(order, count)) for count in range(1, len(order))]
    frames += [replace(whole, step=step) for step in steps]
    if options.movie:
        descent = ExportOptions(frames=options.frames, seconds=options.seconds, pace=options.pace, hold=options.hold)
        movie = timing_of(solution, descent)
        frames.append(replace(whole, step=solution.resting_step, movie=movie, build_up_to=None))
    return frames


def _with_view(solution: Solution, **changes: object) -> Solution:
    return replace(solution, scene=edit(solution.scene, {f"view.{key}": value for key, value in changes.items()}))


def with_panels(solution: Solution, panels: Sequence[str] | None) -> Solution:
    """Panels that are asked for must apply. With none, a scene that chose its own keeps them."""
    if panels is None:
        chose_its_own = solution.scene.view.panels != View().panels
        return solution if chose_its_own else _with_view(solution, panels=_USUAL_PANELS)
    for panel in panels:
        if not figure_for(panel, solution):
            raise InputError(_('The panel "{panel}" does not apply to this scene.').format(panel=panel), key="panels")
    return _with_view(solution, panels=tuple(panels))


def _still_to_come(order: list[str], revealed: int) -> frozenset[str]:
    hidden = set(order[revealed:])
    for layer, leader in _COMES_WITH.items():
        if layer not in order and leader in hidden:
            hidden.add(layer)
    return frozenset(hidden)
