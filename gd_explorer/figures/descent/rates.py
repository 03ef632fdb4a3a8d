"""Each parameter's effective rate by step, so that decay and adaptive rules can be seen at work."""

from functools import cached_property

import numpy as np

from gd_explorer.analysis.effective_rates import effective_rates
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, labeled
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.figure import Path, Study
from gd_explorer.figures.timeline import TimelineFigure
from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import DASHED, Dash, text_width

_DASHES: tuple[Dash, ...] = ((), (3, 2), (0.5, 2), (6, 2, 0.5, 2))
_AT_ONCE = 2_000_000  # multiplications that may be replayed while the window waits
_DECADES = 14  # a rate that fades to nothing is followed only so far
_MOST_LABELLED = 4  # runs


class Rates(TimelineFigure):
    panel = "rates"
    result: list[Array] | None

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return not all(solution.runs[index].is_given for index in (*solution.shown, solution.scene.view.run))

    @cached_property
    def parameters(self) -> tuple[int, ...]:
        """Those that get a line: all if they are few, and otherwise the contour's two."""
        count = self.objective.parameters
        most = len(_DASHES) if len(self.solution.shown) < 2 else 2
        return tuple(range(count) if count <= most else self.solution.pair)

    @cached_property
    def _indices(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((*self.solution.shown, self.chosen)))

    @cached_property
    def _replay(self) -> Study:
        return Study(effective_rates, (tuple(self.solution.runs[index] for index in self._indices), self.parameters))

    def study(self) -> Study | None:
        work = sum(_work_to_replay(self.solution.runs[index]) for index in self._indices)
        return self._replay if work > _AT_ONCE else None

    @cached_property
    def rates(self) -> dict[int, Array]:
        """Each run's rates: (steps + 1, parameters), or a single column when every parameter has the same."""
        found = self.result or self._replay.run(unwatched)
        return {
            index: rates[:, :1] if self._shared(index) else rates
            for index, rates in zip(self._indices, found, strict=True)
        }

    def _shared(self, index: int) -> bool:
        """Whether all the parameters of a run move at one rate."""
        parts = self.solution.runs[index].by_stretch
        return all(not part.optimizer.adaptive and part.intercept_factor == 1 for part in parts)

    def _names(self, index: int) -> list[str]:
        prime = self.solution.runs[index].surface.prime
        rate = self.view.symbols.rate
        return [rate] if self._shared(index) else [f"{rate}({self.symbols[each]}{prime})" for each in self.parameters]

    def subtitle(self, step: int) -> str:
        if self.run.is_given:
            return ""
        now = self.rates[self.chosen][self.own_step(step)]
        pairs = zip(self._names(self.chosen), now, strict=True)
        return " · ".join(f"{name} = {number(rate, 4, zeros=True)}" for name, rate in pairs)

    @cached_property
    def _limit(self) -> float | None:
        """The stability limit, where it is a theorem: for full batches in a bowl."""
        if self.run.batches or not self.run.surface.bowl:
            return None
        limit = self.run.rate_limit
        if any(part.rate_limit != limit for part in self.run.by_stretch):  # one line would be wrong for some steps
            return None
        return limit if limit and np.isfinite(limit) else None

    def axes(self) -> Axes:
        low = self._limit or np.inf
        high = self._limit or 0.0
        for rates in self.rates.values():
            seen = np.isfinite(rates) & (rates > 0)
            low = rates.min(initial=low, where=seen)
            high = rates.max(initial=high, where=seen)
        high = high or 1.0
        low = max(min(low, high), high / 10.0**_DECADES)
        # Whole powers of ten, so that the axis seldom moves while the rate is dragged.
        ends = np.floor(np.log10(low) - 0.05), np.ceil(np.log10(high) + 0.05)
        return Axes(self.time_axis(), Axis(1, 10, _("effective rate"), "log").spanning(*ends).padded(0.02))

    def backdrop_key(self) -> object:
        return None

    def draw_runs(self, canvas: Canvas) -> None:
        if self._limit:
            y = canvas.px(0, self._limit)[1]
            canvas.line((canvas.left, y), (canvas.right, y), canvas.theme.alarm, 1.0, DASHED)
            text = _("stable below {limit}").format(limit=number(self._limit, 4))
            if len(self.solution.shown) > 1:
                text = labeled(self.solution.name, text)
            ends = (canvas.right - 4, canvas.left + text_width(text) + 12)
            canvas.label(text, [(x, y + drop) for drop in (-2, 19) for x in ends], canvas.theme.alarm, (1, 1))

    def paths(self) -> list[Path]:
        return [
            Path(index, self.times(index), self.rates[index][:, column], label, _DASHES[column], dots=False)
            for index in self.solution.shown
            if not self.solution.runs[index].is_given
            for column, label in enumerate(self._labels(index))
        ]

    def _labels(self, index: int) -> list[str]:
        """What is written along each of a run's lines."""
        shown = len(self.solution.shown)
        if shown > _MOST_LABELLED and index != self.chosen:
            return [""] * len(self._names(index))
        if self._shared(index):
            return [self.solution.names[index] if shown > 1 else _("every parameter")]
        return self._names(index)


def _work_to_replay(run: Trajectory) -> int:
    """Roughly how many multiplications it takes to walk a run again."""
    parameters = run.objective.parameters
    gradient = run.batches.size * parameters if run.batches else run.surface.work_per_point
    return run.steps * (8 * parameters + gradient)
