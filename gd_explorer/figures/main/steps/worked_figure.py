"""What the worked step's two forms share: numbers, and matrices."""

from functools import cached_property

from gd_explorer.base.formatting import steady
from gd_explorer.base.i18n import _
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided
from gd_explorer.scene.edits import Changes
from gd_explorer.scene.view import View
from gd_explorer.teaching.worked_step.replays import Replays
from gd_explorer.teaching.worked_step.worked import Worked

_ALONE = ("step",)


class WorkedFigure(Figure):
    """What the step's two forms share. A click gives the panel the whole board.

    One figure works one stretch of settings. For a branched run it hands each step to a figure of that stretch.
    """

    zoomable = False
    first_step = 0  # of its stretch

    @cached_property
    def worked(self) -> Worked:
        return Worked(self.solution, self.first_step)

    @cached_property
    def _parts(self) -> dict[int, "WorkedFigure"]:
        return {}

    def _part_at(self, step: int) -> "WorkedFigure":
        first_step = self.run.during(self.own_step(step)).stretch.first_step
        if first_step not in self._parts:
            self._parts[first_step] = type(self)(self.solution)
            self._parts[first_step].first_step = first_step
        return self._parts[first_step]

    @property
    def is_branched(self) -> bool:
        return len(self.run.stretches) > 1

    def prepare(self, canvas: Canvas) -> None:
        """Laying out typesets the formulas. A branched run has those of its first and its last stretch."""
        ends = (self._part_at(0), self._part_at(self.solution.last_step)) if self.is_branched else (self,)
        for part in ends:
            part.layout(canvas)

    def layout(self, canvas: Canvas) -> object:
        """Where its parts go on this canvas."""
        raise NotImplementedError

    def draw_backdrop(self, canvas: Canvas) -> None:
        if not self.is_branched:
            self.draw_formulas(canvas)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        if not self.is_branched:
            self.draw_numbers(canvas, step)
            return
        part = self._part_at(step)
        part.draw_formulas(canvas)
        part.draw_numbers(canvas, step)

    def draw_formulas(self, canvas: Canvas) -> None:
        """Draw what is the same at every step of the stretch."""
        raise NotImplementedError

    def draw_numbers(self, canvas: Canvas, step: int) -> None:
        raise NotImplementedError

    def subtitle(self, step: int) -> str:
        own = self.own_step(step)
        run = self.run.during(own)
        caption = Replays(run, run.span).caption(own)
        if yours := self._given_numbers(step):
            return f"{caption} · {yours}"
        return f"{caption} · {self._name}" if self._name else caption

    def _given_numbers(self, step: int) -> str:
        """Where a user's own path is at the step that this one leads to."""
        given = [index for index in self.solution.shown if self.solution.runs[index].is_given]
        if not given:
            return ""
        path = self.solution.runs[given[-1]]
        reached = self._part_at(step).worked.replays.reached(self.own_step(step))
        if path.clamp(reached) != reached:
            return ""
        pairs = zip(self.objective.symbols(self.view.notation), path.theta[reached].tolist(), strict=True)
        values = ", ".join(f"{name} = {steady(value, 6)}" for name, value in pairs)
        return _("Yours has {values}.").format(values=values)

    @cached_property
    def _name(self) -> str:
        return elided(self.solution.name, 150) if len(self.solution.runs) > 1 else ""

    @property
    def is_alone(self) -> bool:
        return self.view.panels == _ALONE

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes:
        return {"view.panels": View().panels if self.is_alone else _ALONE}

    def hover(self, canvas: Canvas, pointer: Pointer) -> str:
        return _("Click to show the other panels") if self.is_alone else ""

    def abridged_cue(self, canvas: Canvas) -> str:
        """Says that something is left out, and on screen what a click does."""
        return _("Show all ›") if canvas.on_screen and not self.is_alone else _("abridged")
