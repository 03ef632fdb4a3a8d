"""What a process of the program's own does before it imports anything heavy."""

import gc
import os
import sys


def trim_process() -> None:
    """Spare the process work that it does not need. Not for a script that imports the package: it has its own needs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small: more threads only spin
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")  # nothing uses OpenGL, and its driver is large
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # or numba loads it, if it happens to be installed
    gc.set_threshold(500_000)  # importing numba and Qt makes half as many objects, and no garbage
