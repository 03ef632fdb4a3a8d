"""Work for the computer's other cores. It gains only where the work is compiled, and so lets go of the GIL."""

import gc
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 3  # more would only queue for the GIL
_THREADS = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), _MOST_THREADS))  # each begins when first needed


class OtherCores:
    """A `with` block in which work can be offered to them. None of it goes on after the block.

    They may all be busy, so whoever needs a result first cancels its future, and does the work if that succeeds.
    No garbage is collected meanwhile, as a collection on another thread could destroy widgets there, which aborts.
    """

    def __enter__(self) -> "OtherCores":
        self._offered: list[Future[Any]] = []
        self._was_collecting = gc.isenabled()
        gc.disable()
        return self

    def offer(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        future = _THREADS.submit(work, *arguments)
        self._offered = [future, *(earlier for earlier in self._offered if not earlier.done())]
        return future

    def __exit__(self, *error: object) -> None:
        wait([future for future in self._offered if not future.cancel()])
        if self._was_collecting:
            gc.enable()
