"""numba, with somewhere to keep what it compiles."""

import tempfile

from numba import cfunc, config, njit

__all__ = ["cfunc", "njit"]

try:
    njit(cache=True)(lambda: None)
except RuntimeError:  # neither the installation nor the user's cache folder can be written to
    _scratch = tempfile.TemporaryDirectory(prefix="gd-explorer-")
    vars(config)["CACHE_DIR"] = _scratch.name
