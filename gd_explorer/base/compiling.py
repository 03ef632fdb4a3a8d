"""numba, with a cache that is always there, is quick to load, and that a damaged file cannot break."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from llvmlite import binding
from numba import cfunc, config, njit
from numba.core import event
from numba.core.caching import Cache
from numba.core.runtime._nrt_python import c_helpers

__all__ = ["cfunc", "is_cached", "njit"]

try:
    njit(cache=True)(lambda: None)
except RuntimeError:  # neither the installation nor the user's cache folder can be written to
    _scratch = tempfile.TemporaryDirectory(prefix="gd-explorer-")
    vars(config)["CACHE_DIR"] = _scratch.name

_numbas_load: Any = Cache.load_overload
_numbas_save: Any = Cache.save_overload


def _is_ours(store: Any) -> bool:
    return str(store._py_func.__module__).startswith("gd_explorer.")


def _load(store: Any, signature: object, context: object) -> object:
    """Load one of our functions without the compiler, which numba would import and set up first."""
    if not _is_ours(store):
        return _numbas_load(store, signature, context)
    _name_allocators()
    try:
        return store._load_overload(signature, context)
    except Exception:  # a damaged pickle can raise anything
        with suppress(OSError):
            store.flush()
    return None


def _save(store: Any, signature: object, compiled: object) -> None:
    """On a full disk, our code is only compiled again the next time."""
    try:
        _numbas_save(store, signature, compiled)
    except Exception:  # saving reads the index first, which may be damaged too
        if not _is_ours(store):
            raise


@cache
def _name_allocators() -> None:
    """Link cached code to numba's runtime. numba's own way also compiles some, which wakes 30 MB of LLVM."""
    for name, address in c_helpers.items():
        binding.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


Cache.load_overload = _load  # type: ignore[method-assign]
Cache.save_overload = _save  # type: ignore[method-assign]


class _NotCached(Exception):
    """numba was about to compile."""


class _Refusal(event.Listener):
    def on_start(self, event: object) -> None:
        raise _NotCached

    def on_end(self, event: object) -> None:
        pass


def is_cached(function: Callable[[], None]) -> bool:
    """Whether the cache has the function, for this Python, numba and processor. It is not compiled if not."""
    try:
        with event.install_listener("numba:compile", _Refusal()):
            njit((), cache=True)(function)
    except _NotCached:
        return False
    return True
