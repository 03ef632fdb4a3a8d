"""Mini-batches after a change of settings: the order of the rows goes on, whatever size is now taken from it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.engine.runs.batches import Batches


class ResumedBatches(Batches):
    """The batches of `whole`, but that the update which leaves `first_step` begins after `drawn` rows."""

    def __init__(self, whole: Batches, first_step: int, drawn: int) -> None:
        vars(self).update(vars(whole))  # its shuffles are shared
        self._whole = whole
        epoch, within = divmod(drawn, self.rows)
        # The epoch that is under way is cut into batches from where it stands, and so may take a step less.
        steps_left = -(-(self.rows - within) // self.size)
        self._next_epoch = first_step + steps_left  # a step of the run
        self.lead = (epoch + 1) * self.per_epoch - self._next_epoch  # how far `whole` is ahead from then on
        self._first_step = first_step
        self._drawn = drawn

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._whole, self._first_step, self._drawn)

    def block(self, index: int) -> NDArray[np.int32]:
        return self._whole.block(index)

    def place_of(self, step: int) -> tuple[int, int]:
        if step >= self._next_epoch:
            return self._whole.place_of(step + self.lead)
        epoch, within = divmod(self._drawn + (step - self._first_step) * self.size, self.rows)
        block, first = self._whole.place_of(epoch * self.per_epoch)
        return block, first + within

    def epochs(self, steps: Any) -> Any:
        under_way = (self._drawn + (steps - self._first_step) * self.size) / self.rows
        return np.where(steps < self._next_epoch, under_way, self._whole.epochs(steps + self.lead))
