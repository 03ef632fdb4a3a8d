"""Which rows each mini-batch step uses."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.compiling import njit

_BLOCK_ROWS, _KEPT_ROWS = 16_384, 200_000


@njit(cache=True, nogil=True)
def _shuffle(orders: Any, draws: Any, done: int) -> int:
    """Go on shuffling row after row exactly as `RandomState.shuffle` does, but without its unpredictable branch."""
    last = orders.shape[1] - 1
    epoch, place = done // last, last - done % last
    mask = full = 2 ** (int(np.log2(last)) + 1) - 1
    while place <= mask >> 1:
        mask >>= 1
    for draw in draws:
        fits = (draw & mask) <= place
        other = min(draw & mask, place)  # a draw that is too large swaps the place with itself
        orders[epoch, place], orders[epoch, other] = orders[epoch, other], orders[epoch, place]
        place -= fits
        if place <= mask >> 1:
            mask >>= 1
            if not place:
                epoch, place, mask = epoch + 1, last, full
    return epoch * last + last - place


class Batches:
    """One permutation per epoch, drawn a block of epochs at a time, and again when an old block is wanted."""

    def __init__(self, rows: int, size: int, seed: int) -> None:
        self.rows, self.size = rows, size
        self.per_epoch = -(-rows // size)
        self._epochs = -(-_BLOCK_ROWS // max(rows, 16))
        self.per_block = self.per_epoch * self._epochs  # steps
        self._seed = seed
        self._states: dict[int, Any] = {}  # of the generator, as each block begins
        self._paused: dict[int, np.random.RandomState] = {}  # the last one used, which is slow to make anew
        self.block = lru_cache(max(2, _KEPT_ROWS // (rows * self._epochs)))(self._draw)

    def _draw(self, index: int) -> NDArray[np.int32]:
        """The block's permutations, end to end."""
        for earlier in range(len(self._states), index):
            self._draw(earlier)
        random = self._paused.pop(index, None)
        if random is None:
            random = np.random.RandomState(self._seed)
            if index:
                random.set_state(self._states[index - 1])
        orders = np.tile(np.arange(self.rows, dtype=np.int32), (self._epochs, 1))
        swaps, done = self._epochs * (self.rows - 1), 0
        while done < swaps:  # each swap takes at least one draw, so none is left over
            done = _shuffle(orders, random.randint(0, 2**32, min(swaps - done, 2**16), np.uint32), done)
        self._states[index] = random.get_state()
        self._paused = {index + 1: random}
        return orders.ravel()

    def at(self, step: int) -> NDArray[np.int32]:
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
