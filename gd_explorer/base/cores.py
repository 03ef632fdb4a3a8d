"""Work for the computer's other cores. It gains only where the work is compiled, and so lets go of the GIL."""

import gc
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_MOST_THREADS = 3  # more would only queue for the GIL


@contextmanager
def other_cores() -> Iterator[ThreadPoolExecutor]:
    """Threads that begin with the first job and end with the block. Jobs that have not begun by then are dropped.

    No garbage is collected meanwhile, as a collection on one of them could destroy widgets there, which aborts.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    threads = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), _MOST_THREADS))
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)
        if was_collecting:
            gc.enable()
