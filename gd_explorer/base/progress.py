"""How long work reports its progress, and is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Long work calls this now and then with the fraction done.
Progress = Callable[[float], None]
# Work that arrives in parts calls this now and then with a way to make what there is so far.
Onlooker = Callable[[Callable[[], T]], None]


class Cancelled(Exception):
    """Raised by a `Progress` callback to abandon the work that called it."""


def unwatched(fraction: float) -> None:
    """The `Progress` of work that nobody watches."""


def unseen(so_far: Callable[[], object]) -> None:
    """The `Onlooker` of work whose parts nobody wants."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The `Progress` of one of `count` equal parts."""
    return lambda fraction: progress((index + fraction) / count)


def between(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of the part that lies between two fractions of the whole."""
    return lambda fraction: progress(start + fraction * (end - start))


def watched(items: Sequence[T], progress: Progress) -> Iterator[T]:
    """Each item in turn, reporting the share that came before it."""
    for index, item in enumerate(items):
        progress(index / len(items))
        yield item
