"""Run by the download's Python as it starts. numba keys compiled code by processor, so it is told which."""

import os

os.environ["NUMBA_CPU_NAME"] = "generic"
os.environ.pop("NUMBA_CACHE_DIR", None)
