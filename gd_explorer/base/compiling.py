"""numba, with a cache that is always there, is quick to load, and that a damaged file cannot break."""

import pickle
import tempfile
from typing import Any

from numba import cfunc, config, njit
from numba.core.caching import Cache
from numba.core.runtime import rtsys

__all__ = ["cfunc", "njit"]

try:
    njit(cache=True)(lambda: None)
except RuntimeError:  # neither the installation nor the user's cache folder can be written to
    _scratch = tempfile.TemporaryDirectory(prefix="gd-explorer-")
    vars(config)["CACHE_DIR"] = _scratch.name

_numbas_load: Any = Cache.load_overload


def _load(cache: Any, signature: object, context: object) -> object:
    """Load one of our functions without the compiler, which numba would import and set up first."""
    if not str(cache._py_func.__module__).startswith("gd_explorer."):
        return _numbas_load(cache, signature, context)
    rtsys.initialize(context)
    try:
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)
    except (EOFError, pickle.UnpicklingError):  # a power cut can leave a file empty or cut short
        cache.flush()
    return None


Cache.load_overload = _load  # type: ignore[method-assign]
