"""Which steps of a run a page keeps. Each is a true step; none is made up between two."""

from collections.abc import Iterable, Iterator

from gd_explorer.engine.solution import Solution
from gd_explorer.plotting.axes import nice_step

_ONE_BY_ONE = 10  # the first steps, which every page has
_FINENESSES = (4, 10, 20, 50, 100, 200, 500, 1000)  # every step up to this is kept, and later ones ever more sparsely


def needed_steps(solution: Solution, named: Iterable[int]) -> set[int]:
    """The first steps, the ends, the branches, those that are named, and a few on the way."""
    last = solution.last_step
    steps = {0, solution.resting_step, last, *named}
    if not solution.morphs:
        steps.update(change.step for run in solution.scene.runs for change in run.later)
        steps.update(range(_ONE_BY_ONE + 1))
    steps.update(_round_steps(solution, solution.resting_step, fineness=2))
    return {step for step in steps if step <= last}


def finer_steps(solution: Solution) -> Iterator[set[int]]:
    """Ever more steps, for as long as the page has room. They are round, so that different runs share them.

    What a diverging run does once it has exploded matters least, and so gets fewer.
    """
    for fineness in _FINENESSES:
        steps = set(_round_steps(solution, solution.resting_step, fineness))
        yield steps | set(_round_steps(solution, solution.last_step, fineness / 20))


def _round_steps(solution: Solution, end: int, fineness: float) -> Iterator[int]:
    """Those before `end`. The stages of a morph all matter alike, so they are evenly spaced."""
    step = 0
    while step < end:
        yield step
        gap = (end / 4 if solution.morphs else step + 1) / fineness
        stride = round(nice_step(max(gap, 1)))
        step = (step // stride + 1) * stride
