"""Which rewritten loop makes each of a history's moves, from the history's own points and at any one rate.

So it matters neither where the loop started, nor which multiple of the loss it descends.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.least_squares.basis import features
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.solution import Solution
from gd_explorer.teaching.homework.history import History, Steps
from gd_explorer.teaching.homework.rewrites import LINEAR, LOGISTIC, Chain, Rewrite, misprinted, rewrites_of
from gd_explorer.teaching.homework.search import right_program_of

_MOST_MOVES = 300
_LEAST_MISS = 20  # of the right loop, in units of rounding
_LONG_MOVES = 6
_MOST_WORK = 400_000_000  # multiplications, for the whole search
_CALL = 20_000  # multiplications that take as long as a gradient's calls into numpy do
_LEAST_DIGITS = 5  # that must agree, beside those that choosing the rate explains
_ROUND_RATES = np.outer(10.0 ** np.arange(-6, 1), [1, 2, 3, 4, 5, 6]).ravel()


@dataclass(frozen=True)
class Rewritten:
    lines: list[str]
    is_other_order: bool  # the first column had to be taken as the intercept


@dataclass(frozen=True, eq=False)
class _Reading:
    """What a loop may do otherwise than the run, and be no worse for it."""

    x: Array
    right: Chain
    is_other_order: bool
    words: tuple[str, ...]


def rewritten(
    solution: Solution, history: History, steps: Steps, progress: Progress, *, by_misprints: bool
) -> Rewritten | None:
    """None unless one rewrite alone gives the moves, in more digits than luck would. Named ones are always tried."""
    regression = solution.regression
    program = right_program_of(solution)
    if not regression or not (regression.has_intercept and regression.weights) or program.model.l1:
        return None
    is_steady = program.is_plain and program.run.has_steady_rate and not program.run.later
    if not is_steady or not (program.is_squared_error or regression.classifies) or len(history) < 4:
        return None
    if regression.rows * regression.parameters > _MOST_WORK // 2000:
        return None
    with np.errstate(all="ignore"):
        return _RewriteSearch(solution, regression, history, steps, progress).found(by_misprints)


class _RewriteSearch:
    def __init__(
        self, solution: Solution, regression: Regression, history: History, steps: Steps, progress: Progress
    ) -> None:
        self._solution = solution
        self._regression = regression
        self._progress = progress
        self._y = regression.dataset.y
        self._history = history.head(_MOST_MOVES + 1)
        self._steps = steps[: len(self._history)]
        self._is_cut = len(self._history) < len(history)
        self._gaps = np.diff(self._steps)
        # Where rounding blurs single moves, the long ones between every few rows still have their digits.
        count = len(self._history)
        self._samples = (np.arange(count), np.linspace(0, count - 1, min(count, _LONG_MOVES + 1)).astype(int))
        self._work = 0
        # A rate here multiplies the mean of error · x, whatever the loss.
        self._times = regression.loss.share(regression.rows) * regression.rows * 2 * (regression.loss.squares or 0.5)
        rows = regression.rows
        conventions = np.outer([0.5, 1, 2], [1, 1 / rows, rows, rows / max(rows - 1, 1)]).ravel()
        self._rates = np.append(solution.scene.run.learning_rate * self._times * conventions, _ROUND_RATES)

    def found(self, by_misprints: bool) -> Rewritten | None:
        named = partial(rewrites_of, rows=self._regression.rows, weights=self._regression.weights)
        sources: list[Callable[[Chain], list[Rewrite]]] = [named, misprinted] if by_misprints else [named]
        for candidates, reading in product(sources, list(self._readings())):
            fitting = []
            for rewrite in candidates(reading.right):
                if self._work > _MOST_WORK:
                    return None
                if rate := self._rate_that_fits(rewrite, reading):
                    fitting.append((rewrite, rate))
                    if not rewrite.words:
                        break
            if not fitting:
                continue
            rewrite, rate = fitting[0]
            if not (rewrite.words or reading.words) and self._gaps.max() == 1:
                return None  # only the rate or the start differs, which plainer observations tell
            if not all(self._are_alike(fitting[0], rival, reading) for rival in fitting[1:]):
                return None
            lines = self._lines(rewrite, rate, reading)
            return Rewritten(lines, reading.is_other_order) if lines else None
        return None

    def _are_alike(self, first: tuple[Rewrite, float], second: tuple[Rewrite, float], reading: _Reading) -> bool:
        """Whether they are two ways to write one loop, which shows at points off the path."""
        points = np.random.default_rng(0).normal(size=(3, self._regression.parameters))
        one, other = (self._after(each, reading, points, np.array(rate)) - points for each, rate in (first, second))
        return bool(np.allclose(one, other, rtol=0.01, atol=0))

    def _readings(self) -> Iterator[_Reading]:
        regression = self._regression
        x = features(regression.dataset.x, regression.model.degree)
        centered = x - x.mean(axis=0)
        unscaled = "" if self._solution.scene.run.scaling == "none" else N_("This run scales x, and you do not.")
        standardized = N_("Your numbers are for standardized x, not in the data's units.")
        scalings = [
            (x, unscaled),
            (centered / x.std(axis=0), standardized),
            (centered / x.std(axis=0, ddof=1), standardized),
            (
                (x - x.min(axis=0)) / np.ptp(x, axis=0),
                N_("Your numbers are for x scaled onto 0 to 1, not in the data's units."),
            ),
        ]
        chains = [(LOGISTIC if regression.classifies else LINEAR, "")]
        if not regression.classifies and np.isin(self._y, (0, 1)).all():
            chains.append(
                (LOGISTIC, N_("You do logistic regression, and this run does not. Choose the logistic loss."))
            )
        orders = [False] if self._history.named else [False, True]
        for (inputs, on_scale), (right, on_loss), is_other_order in product(scalings, chains, orders):
            yield _Reading(inputs, right, is_other_order, tuple(words for words in (on_loss, on_scale) if words))

    def _rate_that_fits(self, rewrite: Rewrite, reading: _Reading) -> float | None:
        history = self._history.intercept_last() if reading.is_other_order else self._history
        can_be_fitted = self._gaps.max() == 1 and not rewrite.row_by_row
        rates = np.array([self._fitted_rate(rewrite, reading, history.head(4))]) if can_be_fitted else self._rates
        start, end = history.values[:2]
        reached = self._reached(rewrite, reading, np.tile(start, (len(rates), 1)), rates[:, None], self._gaps[:1])
        room = 10 * history.blur[:2].max() + 0.01 * np.abs(end - start).max()
        rates = rates[(np.abs(reached - end) <= room).all(axis=1) & (rates > 0)]
        if can_be_fitted and len(rates):
            fitted = self._fitted_rate(rewrite, reading, history)
            rates = np.array([self._rates[np.abs(self._rates - fitted).argmin()], fitted])
        return next((rate for rate in rates.tolist() if self._is_proven(rewrite, reading, history, rate)), None)

    def _is_proven(self, rewrite: Rewrite, reading: _Reading, history: History, rate: float) -> bool:
        """Whether it gives the moves in enough digits, while the right loop is far from giving them."""
        for rows in self._samples:
            miss, digits = self._weighed(rewrite, reading, history, rows, rate)
            if not miss <= 1.5:
                return False
            if digits < _LEAST_DIGITS:
                continue
            right = Rewrite("", reading.right)
            rates = [rate, self._fitted_rate(right, reading, history)] if self._gaps.max() == 1 else [rate]
            misses = (self._weighed(right, reading, history, rows, each)[0] for each in rates)
            if not rewrite.words or not any(each < _LEAST_MISS for each in misses):
                return True
        return False

    def _fitted_rate(self, rewrite: Rewrite, reading: _Reading, history: History) -> float:
        room = history.blur[1:] + history.blur[:-1]
        self._work += _CALL + len(history) * reading.x.size
        pulls = -self._gradient(rewrite, reading, history.values[:-1]) / room
        return float((pulls * np.diff(history.values, axis=0) / room).sum() / (pulls * pulls).sum())

    def _weighed(
        self, rewrite: Rewrite, reading: _Reading, history: History, rows: Steps, rate: float
    ) -> tuple[float, float]:
        """The worst miss of a move between these rows, in units of its rounding, and how many digits they have."""
        points = history.values[rows]
        blur = history.blur[rows]
        gaps = np.diff(self._steps[rows])
        size = points.shape[1]
        # Each point is also nudged by its last digits, one at a time, to see what its rounding does to its move.
        nudges = np.vstack([np.zeros(size), np.eye(size)])
        starts = (points[:-1] + nudges[:, None] * blur[:-1]).reshape(-1, size)
        ends = self._reached(rewrite, reading, starts, np.array([[rate]]), np.tile(gaps, size + 1))
        reached, *nudged = ends.reshape(size + 1, -1, size)
        room = blur[1:] + np.abs(np.array(nudged) - reached).sum(axis=0)
        if history.may_be_single:
            room = room + 2.0**-22 * history.size[rows[1:]] * gaps[:, None]
        miss = float((np.abs(reached - points[1:]) / room).max())
        speeds = np.diff(points, axis=0) / gaps[:, None]
        room = room / gaps[:, None]
        direction = np.sort((np.abs(speeds) / room).max(axis=0))[:-1]
        change = (np.abs(speeds - speeds[0]) / (room + room[0])).max()
        return miss, float(np.log10(np.maximum([*direction, change], 1)).sum())

    def _reached(self, rewrite: Rewrite, reading: _Reading, theta: Array, rates: Array, gaps: Steps) -> Array:
        """Where each point is after its own number of steps. NaN if that is too much work."""
        calls = len(self._y) if rewrite.row_by_row else 1
        work = int(gaps.max()) * (calls * _CALL + len(theta) * reading.x.size)
        if work > _MOST_WORK // 4:
            return np.full_like(theta, np.nan)
        self._work += work
        self._progress(min(self._work / _MOST_WORK, 1))
        for step in range(gaps.max()):
            theta = np.where((step < gaps)[:, None], self._after(rewrite, reading, theta, rates), theta)
            if not np.isfinite(theta).any():
                break
        return theta

    def _after(self, rewrite: Rewrite, reading: _Reading, theta: Array, rates: Array) -> Array:
        if not rewrite.row_by_row:
            return np.asarray(theta - rates * self._gradient(rewrite, reading, theta))
        total = np.zeros_like(theta)
        for row in range(len(self._y)):
            sums = rewrite.chain.sums(theta, reading.x[row : row + 1], self._y[row : row + 1])
            total = total + sums if rewrite.row_by_row == "running" else sums
            theta = theta - rates * total / self._divisor(rewrite)
        return theta

    def _divisor(self, rewrite: Rewrite) -> int:
        return 1 if rewrite.row_by_row == "each" else len(self._y)

    def _gradient(self, rewrite: Rewrite, reading: _Reading, theta: Array) -> Array:
        sums = rewrite.chain.sums(theta, reading.x, self._y)
        if rewrite.only:
            touched = sums[:, rewrite.only]
            sums = reading.right.sums(theta, reading.x, self._y)
            sums[:, rewrite.only] = touched
        gradient = sums / len(self._y)
        gradient[:, :-1] += 2 * self._regression.model.l2 / self._times * theta[:, :-1]
        return gradient

    def _lines(self, rewrite: Rewrite, rate: float, reading: _Reading) -> list[str]:
        symbols = self._solution.scene.view.symbols
        letters = {"w": symbols.slope, "b": symbols.intercept, "z": f"{symbols.slope} · x + {symbols.intercept}"}
        quoted = dict(zip(("yours", "right"), (each.written(letters) for each in rewrite.formulas), strict=False))
        lines = [
            _(words).format(s=symbols, count=rewrite.count, **quoted)
            for words in (rewrite.words, *reading.words)
            if words
        ]
        if rewrite.only:
            name = symbols.intercept if rewrite.only.start else symbols.slope
            lines[0] = _("For {name} only: {finding}").format(name=name, finding=lines[0])
        rate /= 1 if reading.right is LOGISTIC and not self._regression.classifies else self._times
        if abs(rate / self._solution.scene.run.learning_rate - 1) > 0.002:
            text = _("Your moves fit {s.rate} = {rate} here. Compare the rate, and the factor before the gradient.")
            lines.append(text.format(s=symbols, rate=number(rate, 3)))
        if lines and self._is_cut:
            lines.append(_("This was compared up to step {step:,}.").format(step=int(self._steps[-1])))
        return lines
