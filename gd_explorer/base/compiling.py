"""numba, with a cache that is always there and that a damaged file cannot break."""

import pickle
import tempfile
from typing import Any

from numba import cfunc, config, njit
from numba.core.caching import Cache

__all__ = ["cfunc", "njit"]

try:
    njit(cache=True)(lambda: None)
except RuntimeError:  # neither the installation nor the user's cache folder can be written to
    _scratch = tempfile.TemporaryDirectory(prefix="gd-explorer-")
    vars(config)["CACHE_DIR"] = _scratch.name

_load_overload: Any = Cache.load_overload


def _load_or_forget(cache: Any, *arguments: object) -> object:
    """A power cut can leave a cache file empty or cut short. numba would then raise on every run."""
    try:
        return _load_overload(cache, *arguments)
    except (EOFError, pickle.UnpicklingError):
        cache.flush()
        return None


Cache.load_overload = _load_or_forget  # type: ignore[method-assign]
