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
_ROWS_AHEAD = 60_000  # so that the other core does not fall asleep between two small blocks
_ROWS_PER_STATE = 120_000  # reading the bits' state takes as long as shuffling 3,000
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
        self._states: list[Mapping[str, Any]] = [self._bits.state]  # as every so many blocks begin
        self._next_block = 0  # the one that the bits stand before
        self._lock = Lock()  # the window and its workers share the bits
        block_rows = rows * self._epochs
        self._blocks_per_state = max(1, _ROWS_PER_STATE // block_rows)
        self._ahead = max(1, _ROWS_AHEAD // block_rows)  # blocks
        self._most_kept = max(2, _KEPT_ROWS // block_rows)
        self._kept: dict[int, NDArray[np.int32]] = {}  # by index, the oldest first

    def __reduce__(self) -> tuple[Any, ...]:
        return batches, (self.rows, self.size, self._seed)

    def block(self, index: int) -> NDArray[np.int32]:
        """The block's permutations, end to end."""
        rows = self._kept.get(index)  # with no lock, which is held while a later block is drawn
        if rows is not None:
            return rows
        with self._lock:
            if index not in self._kept:
                self._draw_up_to(index)
            return self._kept[index]

    def _draw_up_to(self, index: int) -> None:
        known = min(index // self._blocks_per_state, len(self._states) - 1)
        if not known * self._blocks_per_state <= self._next_block <= index:
            self._bits.state = self._states[known]  # type: ignore[assignment]
            self._next_block = known * self._blocks_per_state
        while self._next_block <= index:
            self._draw_next()

    def _draw_next(self) -> None:
        orders = np.tile(np.arange(self.rows), (self._epochs, 1))
        if self.are_shuffled:
            np.random.Generator(self._bits).permuted(orders, axis=1, out=orders)
        self._kept[self._next_block] = orders.ravel().astype(np.int32)
        if len(self._kept) > self._most_kept:
            del self._kept[next(iter(self._kept))]
        self._next_block += 1
        if self._next_block == len(self._states) * self._blocks_per_state:
            self._states.append(self._bits.state)

    @contextmanager
    def drawn_ahead(self, first: int, last: int) -> Iterator[Blocks]:
        """`block` for a walk from one to another. Shuffling a row takes as long as a step, so another core does it."""
        are_all_kept = all(index in self._kept for index in range(first, last + 1))
        if are_all_kept or last - first < 2 or not self.are_shuffled:
            yield self.block
            return
        with OtherCores() as cores:
            coming: dict[int, Future[NDArray[np.int32]]] = {}

            def block_of(index: int) -> NDArray[np.int32]:
                offered = coming.pop(index, None)
                rows = self.block(index) if offered is None or offered.cancel() else offered.result()
                for later in range(index + 1, min(index + self._ahead, last) + 1):
                    if later not in coming:
                        coming[later] = cores.offer(self.block, later)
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
