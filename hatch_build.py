"""Puts numba's cache into the wheel, so that the first launch after installing with pip or uv need not compile.

The cache suits the Python, numba and processor that built the wheel. With any other, the app compiles its own.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FOR_COMPILING = ("numpy", "numba", "llvmlite", "msgspec")


class CompiledCode(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [each for each in self.metadata.core.dependencies if each.startswith(_FOR_COMPILING)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._scratch = tempfile.TemporaryDirectory()  # a copy, so that nothing stale in the checkout is packed
        copy = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "gd_explorer"), copy / "gd_explorer", ignore=shutil.ignore_patterns("__py*"))
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        subprocess.run([sys.executable, "-m", "gd_explorer.engine.precompile"], cwd=copy, env=environment, check=True)
        for path in copy.rglob("*.nb[ic]"):
            build_data["force_include"][str(path)] = path.relative_to(copy).as_posix()
