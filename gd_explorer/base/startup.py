"""What a process of the program's own does before it imports anything heavy."""

import builtins
import gc
import os
import sys
from types import ModuleType

_is_own_process = False


def trim_process() -> None:
    """Spare the process work that it does not need. Not for a script that imports the package: it has its own needs."""
    global _is_own_process
    _is_own_process = True
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small: more threads only spin
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")  # nothing uses OpenGL, and its driver is large
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # or numba loads it, if it happens to be installed
    gc.set_threshold(500_000)  # importing numba and Qt makes half as many objects, and no garbage


def trim_qt(*modules: ModuleType) -> None:
    """The same for PySide's modules, once they are imported and before pyqtgraph is. It is a sixth of the start."""
    if not _is_own_process:
        return
    # PySide's hook for `from __feature__ import` reads, and keeps, the source of every module that is imported.
    builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
    # pyqtgraph copies every name that these list, so PySide would build all its classes. It gets the originals instead.
    for module in modules:
        vars(module)["__dir__"] = list
        sys.modules[module.__name__.replace("PySide6", "pyqtgraph.Qt")] = module
