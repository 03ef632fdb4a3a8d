"""Which steps an export shows, and for how long."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import FASTEST_RATE, USUAL_RATE, USUAL_SECONDS, Options


@dataclass(frozen=True)
class Timing:
    steps: tuple[int, ...]  # one for each frame
    seconds: float  # that they take together
    hold: float  # further seconds on the last


def chosen_steps(options: Options, last: int) -> tuple[int, ...]:
    steps = tuple(last if step == "last" else step for step in options.steps)
    if max(steps, default=0) > last:
        message = _("Step {step} is past the end of every run. The last step is {last}.")
        raise InputError(message.format(step=max(steps), last=last))
    return steps


def timing_of(solution: Solution, options: Options) -> Timing:
    """A movie of the whole descent, or of the chosen steps at a second each."""
    if steps := chosen_steps(options, solution.last_step):
        seconds = options.seconds or len(steps)
    else:
        frames = options.frames or round((options.seconds or USUAL_SECONDS) * USUAL_RATE)
        logarithmic = options.pace == "log" if options.pace else solution.log_steps
        steps, seconds = paced(solution.last_step, frames, logarithmic), options.seconds or frames / USUAL_RATE
    if len(steps) > seconds * FASTEST_RATE:
        message = _("A movie may have at most {limit} frames a second. Ask for fewer frames or more seconds.")
        raise InputError(message.format(limit=FASTEST_RATE))
    return Timing(steps, seconds, options.hold)


def paced(last: int, frames: int, logarithmic: bool) -> tuple[int, ...]:
    """From step 0 to the last. At a logarithmic pace the first steps, where most happens, stay for several frames."""
    shares = np.linspace(1, 0, frames)[::-1]  # a lone frame shows the end
    steps = (last + 1.0) ** shares - 1 if logarithmic else last * shares
    return tuple(np.rint(steps).astype(int).tolist())
