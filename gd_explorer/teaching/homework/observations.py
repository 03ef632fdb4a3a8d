"""What a history shows by itself, when each move is set beside the right move from the same point."""

from dataclasses import dataclass

import numpy as np
from msgspec import structs

from gd_explorer.base.arrays import Array
from gd_explorer.base.errors import InputError
from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, ngettext
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.objectives.regression import inputs_of
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.walker import Walker, work_per_step
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.schema import Run
from gd_explorer.teaching.homework.history import History, Steps
from gd_explorer.teaching.homework.implied_data import on_other_data
from gd_explorer.teaching.homework.search import right_program_of

_MOST_MOVES = 300
_MOST_WORK = 100_000_000  # multiplications
_MOST_LINES = 4
_LEAST_SIGNAL = 20  # times what rounding could do


@dataclass(frozen=True, eq=False)
class _Moves:
    """All are (moves, parameters), in the run's own coordinates."""

    before: Array
    made: Array
    right: Array
    downhill: Array  # minus the gradient
    blur: Array  # (moves,): what rounding may leave in a move
    steps: Steps  # (moves + 1,)

    def factors(self, index: int, *causes: Array) -> list[float] | None:
        """The factors on these series that add up to a parameter's moves, if there are any and they are sure."""
        made = self.made[:, index]
        design = np.column_stack(causes) / self.blur[:, None]
        if len(made) <= 2 * (len(causes) - 1) + 1 or not np.isfinite(design).all():
            return None
        factors = np.linalg.lstsq(design, made / self.blur, rcond=None)[0]
        missed = np.abs(design @ factors - made / self.blur).max()
        # Each cause must do something that the others cannot.
        strengths = np.abs(factors) / np.maximum(np.linalg.norm(np.linalg.pinv(design), axis=1), 1e-300)
        is_sure = np.linalg.matrix_rank(design) == len(causes) and strengths.min() >= _LEAST_SIGNAL
        return factors.tolist() if is_sure and missed <= 2 + 0.05 * np.abs(factors).max() else None

    @property
    def is_every_step(self) -> bool:
        return bool(self.steps[-1] - self.steps[0] == len(self.made))

    def are_apart(self, index: int, other: int) -> bool:
        """Whether these parameters' right moves are clearly no multiples of each other."""
        own, others = (self.right[:, [index, other]] / self.blur[:, None]).T
        with np.errstate(all="ignore"):
            return bool(np.abs(own - others * (own @ others) / (others @ others)).max() >= _LEAST_SIGNAL)

    def is_right(self) -> Array:
        return np.asarray(np.abs(self.made - self.right) <= 2 * self.blur[:, None])


@dataclass(frozen=True)
class Observed:
    """Sentences that hold for every move that was compared."""

    lines: list[str]
    is_whole: bool = True  # they leave no parameter's moves unexplained


def observations(solution: Solution, history: History, steps: Steps, first_miss: int, progress: Progress) -> Observed:
    if not np.ptp(history.values, axis=0).any():
        if history.fits(solution.objective.point(solution.scene.run.start)):
            return Observed([_("It never moves. A loop that never stores its update does that too.")])
        return Observed(
            [_("Every row is the same. If your loop changes an array in place, record a copy of it each time.")]
        )
    on_data = on_other_data(solution, history, steps)
    # The run's start is only a guess at the loop's, and a wrong one would hide every habit.
    for from_start in (True, False)[: 1 + int(steps[0] == 1)]:
        moves = _moves_of(solution, history, steps, progress, from_start)
        if not moves:
            continue
        habits = _on_each(solution, moves)
        lines = _on_all(solution, moves, first_miss) or on_data or habits.lines
        if lines and moves.steps[-1] < steps[-1]:
            lines = [*lines, _("This was compared up to step {step:,}.").format(step=int(moves.steps[-1]))]
        if lines:
            return Observed(lines, habits.is_whole)
    return Observed(on_data, is_whole=False)


def steady_parameters(solution: Solution, history: History, steps: Steps) -> int:
    """How many parameters always move by one multiple of their right move."""
    moves = _moves_of(solution, history, steps, unwatched)
    if not moves:
        return 0
    return sum(bool(moves.factors(index, right)) for index, right in enumerate(moves.right.T))


def _moves_of(
    solution: Solution, history: History, steps: Steps, progress: Progress, from_start: bool = True
) -> _Moves | None:
    """None if the right move depends on steps that the history leaves out."""
    program = right_program_of(solution)
    run = program.run
    objective = solution.objective
    surface = objective.surface(run.scaling)
    history = history.head(_MOST_MOVES + 1)
    steps = steps[: len(history)]
    points = history.values
    units = history.blur
    if steps[0] == 1 and from_start:
        points = np.vstack([objective.point(run.start), points])
        units = np.vstack([units[0], units])
        steps = np.append(0, steps)
    count = max(int(np.searchsorted((steps - steps[0]) * work_per_step(objective, run), _MOST_WORK)), 2)
    steps = steps[:count]
    z = surface.from_data(points[:count])
    gaps = np.diff(steps).tolist()
    is_timeless = not (OPTIMIZERS[run.optimizer].memory or run.batch_size or run.later) and run.has_steady_rate
    try:
        if is_timeless:
            starts = [objective.start_at(point) for point in points[: len(gaps)]]
            runs = [structs.replace(run, start=start, max_steps=gap) for start, gap in zip(starts, gaps, strict=True)]
            reached = [descend(objective, each, progress).z[-1] for each in runs]
        elif program.suits_own_loop and steps[-1] == len(gaps):
            reached = _one_step_from_each(objective, run, z[:-1])
        elif steps[-1] - steps[0] == len(gaps):  # the rule's memory is unknown, but the gradient is not
            reached = list(np.full_like(z[1:], np.nan))
        else:
            return None
        downhill = -np.array([surface.gradient(point) for point in z[:-1]])
    except (InputError, OverflowError):  # from points so far out that their loss overflows
        return None
    blur = (units[:count] @ np.abs(surface.z_from_data).T).max(axis=1)
    blur = np.maximum(blur[1:] + blur[:-1], 1e-150)
    return _Moves(z[:-1], np.diff(z, axis=0), np.array(reached) - z[:-1], downhill, blur, steps)


def _one_step_from_each(objective: Objective, run: Run, points: Array) -> list[Array]:
    """Where the run goes from each point, as its steps 0, 1, 2, …, with the memory that the earlier points leave."""
    reached = []
    walker = None
    for step, point in enumerate(points):
        walker = Walker(objective, run, step, walker)
        path = np.array([point, np.full_like(point, np.nan)])
        walker.walk(path, np.empty(2), may_stop=False, progress=unwatched)
        reached.append(path[1])
    return reached


def _on_all(solution: Solution, moves: _Moves, first_miss: int) -> list[str]:
    """What holds for all parameters together."""
    is_right = np.asarray(moves.is_right().all(axis=1))
    is_telling = np.abs(moves.right).max(axis=1) >= _LEAST_SIGNAL * moves.blur
    if is_right.all() and first_miss > moves.steps[0] and is_telling.any():
        return [
            _(
                "No single move is off by more than its last digit, but the differences add up. "
                "Give more digits, and look for round() or // in the loop."
            )
        ]
    if is_right.all():
        return [_("From its first row on, every move is right.")] if is_telling.any() else []
    symbols = solution.scene.view.symbols
    factors = [moves.factors(index, right) for index, right in enumerate(moves.right.T)]
    ratios = [each[0] for each in factors if each]
    if len(ratios) == len(factors) and np.ptp(ratios) <= 0.005 * min(ratios) and moves.is_every_step:
        text = _("Every move is {factor} times the right one, as if {s.rate} were {rate}.")
        rate = number(ratios[0] * solution.scene.run.learning_rate, 3)
        if solution.scene.run.has_rate:
            return [text.format(s=symbols, factor=number(ratios[0], 3), rate=rate)]
    if (
        OPTIMIZERS[solution.scene.run.optimizer].memory
        and np.ptp(moves.made, axis=0).max() > _LEAST_SIGNAL * moves.blur.max()
    ):
        for causes in (moves.downhill, np.sign(moves.downhill)):
            if all(moves.factors(index, cause) for index, cause in enumerate(causes.T)):
                return [_("Your moves remember nothing of earlier steps. Look for an optimizer made inside the loop.")]
    if (~is_right).sum() == 1 and (is_right & is_telling).sum() >= 3:
        text = _("Every move is right but the one to step {step:,}.")
        return [text.format(step=int(moves.steps[is_right.argmin() + 1]))]
    lines = []
    last_right = int(moves.steps[is_right.argmin()])
    has_drifted = last_right > first_miss > moves.steps[0]  # by errors too small to show in a single move
    if is_right[:2].all() and is_telling[0] and not any(factors) and not has_drifted:
        lines.append(_("Every move is right up to step {step:,}.").format(step=last_right))
    if moves.right.shape[1] > 1 and is_telling.sum() >= 3 and not any(factors):
        made = moves.made[is_telling]
        right = moves.right[is_telling]
        lengths = (made * right).sum(axis=1) / (right * right).sum(axis=1)
        room = (2 + np.abs(lengths)) * moves.blur[is_telling]
        if (np.abs(made - lengths[:, None] * right).max(axis=1) <= room).all() and (lengths > 0).all():
            text = _(
                "Each move points the right way, but it goes from {first} to {last} times the right length. "
                "Look for something that changes {s.rate}, or rescales the gradient."
            )
            lines.append(text.format(s=symbols, first=number(lengths[0], 3), last=number(lengths[-1], 3)))
    return lines


def _on_each(solution: Solution, moves: _Moves) -> Observed:
    """A sentence for each group of parameters that do the same."""
    prime = solution.run.surface.prime
    names = [name + prime for name in solution.objective.symbols(solution.scene.view.notation)]
    groups: dict[str, list[str]] = {}
    for index, name in enumerate(names):
        groups.setdefault(_habit(solution, moves, index, names), []).append(name)
    lines = []
    for habit, group in groups.items():
        if habit and len(group) > 1:
            habit = _habit(solution, moves, names.index(group[0]), names, len(group))
        if habit:
            lines.append(habit.replace("{name}", ", ".join(group)))
    if len(lines) < len(groups):
        lines.append(_("{name}: no simple pattern was found.").format(name=", ".join(groups[""])))
    return Observed(lines[:_MOST_LINES] if any(groups) else [], is_whole=all(groups))


def _habit(solution: Solution, moves: _Moves, index: int, names: list[str], count: int = 1) -> str:
    """What one parameter does, as said of `count` of them, with {name} still to be filled in. Empty if not simple."""
    made = moves.made[:, index]
    right = moves.right[:, index]
    before = moves.before[:, index]

    def filled(text: str, factor: float = 0.0, other: str = "") -> str:
        return text.format(name="{name}", factor=number(factor, 3), other=other)

    if not (np.maximum(np.abs(right), np.abs(made)) >= _LEAST_SIGNAL * moves.blur).any():
        return ""
    if moves.is_right()[:, index].all():
        return filled(_("{name}: right throughout."))
    if not made.any():
        return filled(ngettext("{name}: never moves.", "{name}: never move.", count))
    if found := moves.factors(index, right):
        if found[0] < 0:
            return filled(
                ngettext(
                    "{name}: moves the wrong way, {factor} times as far as it should.",
                    "{name}: move the wrong way, {factor} times as far as they should.",
                    count,
                ),
                -found[0],
            )
        if found[0] > 1:
            return filled(
                ngettext("{name}: moves {factor} times too far.", "{name}: move {factor} times too far.", count),
                found[0],
            )
        return filled(
            ngettext(
                "{name}: moves only {factor} times as far as it should.",
                "{name}: move only {factor} times as far as they should.",
                count,
            ),
            found[0],
        )
    if moves.factors(index, np.ones(len(made))):
        return filled(
            ngettext(
                "{name}: makes the same move every time, as if the gradient were never worked out again.",
                "{name}: make the same move every time, as if the gradient were never worked out again.",
                count,
            )
        )
    if moves.factors(index, np.sign(right)):
        return filled(
            ngettext(
                "{name}: moves equally far every time, following only the sign of the gradient.",
                "{name}: move equally far every time, following only the sign of the gradient.",
                count,
            )
        )
    if moves.factors(index, np.cumsum(right)):
        return filled(
            ngettext(
                "{name}: follows the sum of all gradients so far.",
                "{name}: follow the sum of all gradients so far.",
                count,
            )
        )
    for other, name in enumerate(names):
        if moves.are_apart(index, other) and (found := moves.factors(index, moves.right[:, other])):
            if other == len(names) - 1 and solution.objective.has_intercept and abs(found[0] - 1) > 0.005:
                text = ngettext(
                    "{name}: follows the gradient for {other} times {factor}, as if every row had the same x.",
                    "{name}: follow the gradient for {other} times {factor}, as if every row had the same x.",
                    count,
                )
                return filled(text, found[0], name)
            return filled(
                ngettext(
                    "{name}: follows the gradient for {other}.", "{name}: follow the gradient for {other}.", count
                ),
                other=name,
            )
    for other, name in enumerate(names):
        for source in (moves.before[:, other], moves.before[:, other] + moves.made[:, other]):
            found = moves.factors(index, right, source - before) if other != index else None
            if found and abs(found[1] - 1) < 0.005:
                return filled(
                    ngettext(
                        "{name}: its update starts from {other}, where its own value belongs.",
                        "{name}: their updates start from {other}, where their own values belong.",
                        count,
                    ),
                    other=name,
                )
    if by_rows := _by_rows(solution, moves, index, count):
        return by_rows
    if found := moves.factors(index, right, np.append(0, made[:-1])):
        text = _("{name}: each move keeps {factor} of the one before, as momentum or a sum that is not reset does.")
        return filled(text, found[1])
    if found := moves.factors(index, right, before):
        if abs(found[1] + 1) < 0.005:
            return filled(
                ngettext(
                    "{name}: is set to its move, where the move should be added to it.",
                    "{name}: are set to their moves, where the moves should be added to them.",
                    count,
                )
            )
        is_otherwise_right = any(abs(found[0] / factor - 1) < 0.002 for factor in (0.5, 1, 2))
        if abs(found[1]) >= 1e-5 and is_otherwise_right and moves.is_every_step:
            text = ngettext(
                "{name}: is also multiplied by {factor} at each step.",
                "{name}: are also multiplied by {factor} at each step.",
                count,
            )
            return text.format(name="{name}", factor=number(1 + found[1]))
    return ""


def _by_rows(solution: Solution, moves: _Moves, index: int, count: int) -> str:
    """What a parameter does, if the first or the last row of the data has a part of its own in it."""
    regression = solution.regression
    if not regression or not right_program_of(solution).is_plain:
        return ""
    ends = [0, -1]
    inputs = inputs_of(regression.factored, solution.run.surface)[ends]
    y = regression.dataset.y[ends]
    residuals = moves.before @ inputs.T + regression.fixed_b - y
    slopes = regression.loss.on_rows(regression.loss.slope, residuals, y, regression.model.settings)
    first, last = (-slopes * inputs[:, index]).T
    right = moves.right[:, index]
    if moves.factors(index, last):
        return ngettext(
            "{name}: follows the last row of the data alone. Look for = where += belongs.",
            "{name}: follow the last row of the data alone. Look for = where += belongs.",
            count,
        )
    one_row = solution.scene.run.learning_rate * regression.loss.share(regression.rows)
    texts = (
        ngettext(
            "{name}: leaves out the first row of the data.", "{name}: leave out the first row of the data.", count
        ),
        ngettext("{name}: leaves out the last row of the data.", "{name}: leave out the last row of the data.", count),
    )
    for pull, text in zip((first, last), texts, strict=True):
        found = moves.factors(index, right, pull)
        if found and abs(found[1] / (found[0] * one_row) + 1) < 0.05:
            return text
    return ""
