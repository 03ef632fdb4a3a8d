"""Which steps an export shows, and for how long."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import FASTEST_RATE, USUAL_RATE, USUAL_SECONDS, ExportOptions

_FEW_STEPS = 30  # each of which can be watched at an even pace
_SECONDS_A_STEP = 0.35


@dataclass(frozen=True)
class Timing:
    """The frames of a movie."""

    steps: tuple[float, ...]  # one for each frame; a fraction is the view on its way to framing the next
    seconds: float  # that they take together
    hold: float  # further seconds on the last


def chosen_steps(options: ExportOptions, last: int) -> tuple[int, ...]:
    """The steps that the options name, as numbers. Empty if they name none."""
    steps = tuple(last if step == "last" else step for step in options.steps)
    if max(steps, default=0) > last:
        message = _("Step {step} is past the end of every run. The last step is {last}.")
        raise InputError(message.format(step=max(steps), last=last), key="steps")
    return steps


def timing_of(solution: Solution, options: ExportOptions) -> Timing:
    """A movie of the whole descent, or of the chosen steps at a second each."""
    steps: tuple[float, ...] = chosen_steps(options, solution.last_step)
    if steps:
        seconds = options.seconds or len(steps)
    else:
        frames = options.frames or round((options.seconds or USUAL_SECONDS) * USUAL_RATE)
        logarithmic = _is_logarithmic(solution, solution.resting_step, options)
        steps = paced(solution.resting_step, frames, logarithmic, whole=not solution.explodes)
        seconds = options.seconds or frames / USUAL_RATE
    _check_rate(len(steps), seconds)
    return Timing(steps, seconds, options.hold)


def timing_between(solution: Solution, start: int, end: int, options: ExportOptions) -> Timing:
    """A movie from one stop of a page to the next. It does not hold its end, where a slide's movie stays anyway."""
    usual = min(_SECONDS_A_STEP * (end - start), USUAL_SECONDS)
    seconds = options.seconds or (options.frames / USUAL_RATE if options.frames else usual)
    frames = max(options.frames or round(seconds * USUAL_RATE), 2)
    _check_rate(frames, seconds)
    offsets = paced(end - start, frames, _is_logarithmic(solution, end - start, options), whole=not solution.explodes)
    return Timing(tuple(start + offset for offset in offsets), seconds, hold=0)


def _is_logarithmic(solution: Solution, steps: int, options: ExportOptions) -> bool:
    return options.pace == "log" if options.pace else solution.log_pace and steps > _FEW_STEPS


def _check_rate(frames: int, seconds: float) -> None:
    if frames > seconds * FASTEST_RATE:
        message = _("A movie may have at most {limit} frames a second. Ask for fewer frames or more seconds.")
        raise InputError(message.format(limit=FASTEST_RATE), key="frames")


def paced(last: int, frames: int, logarithmic: bool, whole: bool = True) -> tuple[float, ...]:
    """Each frame's step. At a logarithmic pace the first steps, where most happens, stay for several frames."""
    shares = np.linspace(1, 0, frames)[::-1]  # a lone frame shows the end
    steps = (last + 1.0) ** shares - 1 if logarithmic else last * shares
    return tuple((np.rint(steps).astype(int) if whole else steps.round(6)).tolist())
