"""Which rows each mini-batch step uses."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_explorer.base.cores import OtherCores

Blocks = Callable[[int], NDArray[np.int32]]  # from a block's index to its rows

_BLOCK_ROWS = 16_384  # shuffled at a time
_KEPT_ROWS = 200_000


class Batches:
    """One permutation per epoch, drawn a block of epochs at a time, and again when an old block is wanted.

    With no seed, every epoch takes the rows in their order.
    """

    def __init__(self, rows: int, size: int, seed: int | None) -> None:
        self.rows = rows
        self.size = size
        self._seed = seed
        self.are_shuffled = seed is not None
        self.per_epoch = -(-rows // size)
        self._epochs = -(-_BLOCK_ROWS // max(rows, 16))
        self.per_block = self.per_epoch * self._epochs  # steps
        # On RandomState's bits, a Generator shuffles exactly as RandomState does, and many epochs in one call.
        self._bits = np.random.MT19937(0)
        np.random.RandomState(self._bits).seed(seed or 0)
        self._states: list[Mapping[str, Any]] = [self._bits.state]  # as each block begins
        self._next_block = 0  # the one that the bits stand before
        self._lock = Lock()  # the window and its workers share the bits
        self._kept = max(2, _KEPT_ROWS // (rows * self._epochs))  # blocks
        self.block = lru_cache(self._kept)(self._block)

    def __reduce__(self) -> tuple[Any, ...]:
        return batches, (self.rows, self.size, self._seed)

    def _block(self, index: int) -> NDArray[np.int32]:
        """The block's permutations, end to end."""
        with self._lock:
            for earlier in range(len(self._states) - 1, index):
                self._draw(earlier)
            return self._draw(index)

    def _draw(self, index: int) -> NDArray[np.int32]:
        if index != self._next_block:
            self._bits.state = self._states[index]  # type: ignore[assignment]
        orders = np.tile(np.arange(self.rows), (self._epochs, 1))
        if self.are_shuffled:
            np.random.Generator(self._bits).permuted(orders, axis=1, out=orders)
        self._next_block = index + 1
        if self._next_block == len(self._states):
            self._states.append(self._bits.state)
        return orders.ravel().astype(np.int32)

    @contextmanager
    def drawn_ahead(self, first: int, last: int) -> Iterator[Blocks]:
        """`block` for a walk from one to another. Shuffling a row takes as long as a step, so another core does it."""
        are_all_kept = last < len(self._states) - 1 <= self._kept
        if are_all_kept or last - first < 2 or not self.are_shuffled:
            yield self.block
            return
        with OtherCores() as cores:
            coming: dict[int, Future[NDArray[np.int32]]] = {}

            def block_of(index: int) -> NDArray[np.int32]:
                offered = coming.pop(index, None)
                rows = self.block(index) if offered is None or offered.cancel() else offered.result()
                if index < last and not coming:
                    coming[index + 1] = cores.offer(self.block, index + 1)
                return rows

            yield block_of

    def place_of(self, step: int) -> tuple[int, int]:
        """The block that the update leaving this step draws from, and where in it the batch begins."""
        block, within = divmod(step, self.per_block)
        epoch, batch = divmod(within, self.per_epoch)
        return block, epoch * self.rows + batch * self.size

    def at(self, step: int) -> NDArray[np.int32]:
        """The rows of the update that leaves this step."""
        block, first = self.place_of(step)
        left_in_epoch = self.rows - first % self.rows
        return self.block(block)[first : first + min(self.size, left_in_epoch)]

    def epochs(self, steps: Any) -> Any:
        """How many passes over the data so many steps make. `steps` may be an array."""
        whole, rest = np.divmod(steps, self.per_epoch)
        return whole + rest * self.size / self.rows


@lru_cache(12)
def batches(rows: int, size: int, seed: int | None) -> Batches:
    """Shared, so that dragging the learning rate does not shuffle again."""
    return Batches(rows, size, seed)
