"""The ways to read a history's rows: at which steps they stand, and whether the intercept comes first."""

from dataclasses import dataclass

import numpy as np

from gd_explorer.base import limits
from gd_explorer.teaching.homework.history import History, Steps

STRIDES = (2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)  # that people print at


@dataclass(frozen=True)
class Placing:
    """A row's step is its count, or else its place from 0, times `stride`, plus `offset`."""

    stride: int = 1
    offset: int = 0
    is_intercept_first: bool = False
    is_guessed: bool = False  # nothing but the numbers speaks for its stride

    def steps_of(self, history: History) -> Steps:
        counts = np.arange(len(history)) if history.counts is None else history.counts
        return np.maximum(counts * self.stride + self.offset, 0)

    def ordered(self, history: History) -> History:
        return history.intercept_last() if self.is_intercept_first else history


def placings(history: History, every: int | None, per_epoch: int, longest: int, has_intercept: bool) -> list[Placing]:
    """The likeliest come first. A stride that is not stated is tried up to `longest`."""
    strides = {every: False} if every and history.counts is None else {1: False, per_epoch: False}
    if not every and history.counts is None:
        strides |= {stride: True for stride in STRIDES if stride <= longest and stride not in strides}
    last = len(history) - 1 if history.counts is None else int(history.counts[-1])
    found = []
    orders = (False, True) if has_intercept else (False,)
    for is_intercept_first in orders:
        for stride, is_guessed in strides.items():
            offsets = [0, stride]  # with the start, or after each stride
            if history.counts is None and stride > 1:
                offsets += [1, 1 - stride, stride - 1]  # as `if i % stride == 0` leaves them, with or without the start
            elif history.counts is not None and history.counts[0] == 1:  # counted from 1, and printed before the update
                offsets.append(-stride)
            for offset in dict.fromkeys(offsets):
                if last * stride + offset <= limits.STEPS:
                    found.append(Placing(stride, offset, is_intercept_first, is_guessed))
    return found
