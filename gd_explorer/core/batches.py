"""Which rows each mini-batch step uses."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_BLOCK_ROWS = 16_384


class Batches:
    """One permutation per epoch, drawn a block of epochs at a time, and again when an old block is wanted."""

    def __init__(self, rows: int, size: int, seed: int) -> None:
        self.rows, self.size = rows, size
        self.per_epoch = -(-rows // size)
        self._epochs = -(-_BLOCK_ROWS // max(rows, 16))
        self.per_block = self.per_epoch * self._epochs  # steps
        self._seed = seed
        self._states: dict[int, Any] = {}  # of the generator, as each block begins
        self.block = lru_cache(max(2, 1_000_000 // (rows * self._epochs)))(self._draw)

    def _draw(self, index: int) -> NDArray[np.intp]:
        """The block's permutations, end to end."""
        for earlier in range(len(self._states), index):
            self._draw(earlier)
        random = np.random.RandomState(self._seed)
        if index:
            random.set_state(self._states[index - 1])
        orders = np.tile(np.arange(self.rows), (self._epochs, 1))
        for order in orders:
            random.shuffle(order)
        self._states[index] = random.get_state()
        return orders.ravel()

    def at(self, step: int) -> NDArray[np.intp]:
        """The rows of the update that leaves this step."""
        block, within = divmod(step, self.per_block)
        epoch, batch = divmod(within, self.per_epoch)
        return self.block(block)[epoch * self.rows : (epoch + 1) * self.rows][batch * self.size :][: self.size]

    def epochs(self, steps: Any) -> Any:
        """How many passes over the data so many steps make."""
        whole, rest = np.divmod(steps, self.per_epoch)
        return whole + rest * self.size / self.rows


@lru_cache(12)
def batches(rows: int, size: int, seed: int) -> Batches:
    """Shared, so that dragging the learning rate does not shuffle again."""
    return Batches(rows, size, seed)
