"""The two ways in which work ends early."""

from collections.abc import Callable


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and is shown as it is."""


class Cancelled(Exception):
    """Raised by a `Progress` callback to abandon the work that called it."""


# Long work calls this now and then with the fraction done.
Progress = Callable[[float], None]


def unwatched(fraction: float) -> None:
    """The `Progress` of work that nobody watches."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The `Progress` of one of `count` equal parts."""
    return lambda fraction: progress((index + fraction) / count)
