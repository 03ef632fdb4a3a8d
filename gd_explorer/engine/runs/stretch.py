"""A part of a run with one set of settings, and what adds up over several such parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.engine.runs.batches import Batches
from gd_explorer.engine.runs.walker import Updates, rates_of
from gd_explorer.scene.schema import Run

Replay = Callable[[Array, int, int], Updates]  # from the whole path, a first step and a count


@dataclass(frozen=True)
class Stretch:
    """The settings that hold from the update that leaves a step, until the next stretch."""

    first_step: int
    spec: Run
    replay: Replay | None = None  # None for points that no rule of ours made
    batches: Batches | None = None  # None when every step uses all rows


def pieces_of(stretches: Sequence[Stretch], first: int, count: int) -> list[tuple[Stretch, int, int]]:
    """A span of updates, cut where the settings change: each piece's stretch, first step and count."""
    ends = [*(stretch.first_step for stretch in stretches[1:]), first + count]
    pieces = []
    for stretch, end in zip(stretches, ends, strict=True):
        begin = max(first, stretch.first_step)
        length = min(end, first + count) - begin
        if length > 0:
            pieces.append((stretch, begin, length))
    return pieces


def rates_along(stretches: Sequence[Stretch], first: int, count: int) -> Array:
    """The scheduled rates of a span of updates; NaN where none is known."""
    pieces = [
        rates_of(stretch.spec, begin, length) if stretch.replay else np.full(length, np.nan)
        for stretch, begin, length in pieces_of(stretches, first, count)
    ]
    return np.concatenate([*pieces, []])


def epochs_along(stretches: Sequence[Stretch], steps: Any) -> Any:
    """The passes over the data after some steps, each stretch going at its own pace."""
    ends = [*(stretch.first_step for stretch in stretches[1:]), None]
    passes = 0.0
    for stretch, end in zip(stretches, ends, strict=True):
        first = stretch.first_step
        reached = np.clip(steps, first, end)
        batches = stretch.batches
        passes = passes + (batches.epochs(reached) - batches.epochs(first) if batches else reached - first)
    return passes


def joined(pieces: list[Updates]) -> Updates:
    """Updates that follow each other, as one. The memory is left out unless all have the same kind."""

    def end_to_end(name: str) -> Array:
        return np.concatenate([getattr(piece, name) for piece in pieces])

    def memory(memories: list[dict[str, Array]]) -> dict[str, Array]:
        if any(each.keys() != memories[0].keys() for each in memories):
            return {}
        return {name: np.concatenate([each[name] for each in memories]) for name in memories[0]}

    return Updates(
        rate=end_to_end("rate"),
        gradient=end_to_end("gradient"),
        effective_rate=end_to_end("effective_rate"),
        direction=end_to_end("direction"),
        after=end_to_end("after"),
        memory_before=memory([piece.memory_before for piece in pieces]),
        memory_after=memory([piece.memory_after for piece in pieces]),
    )
