"""See gradient descent.

>>> import gd_explorer as gd
>>> gd.solve(gd.Scene()).runs[0].verdict
'converged'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gd_explorer.base.version import __version__ as __version__

if TYPE_CHECKING:
    from gd_explorer.api import check, edit, export, load, load_lecture, save, show, solve
    from gd_explorer.base.errors import InputError
    from gd_explorer.engine.solution import Solution
    from gd_explorer.engine.solved_run import SolvedRun
    from gd_explorer.estimator import ConvergenceWarning, LinearRegression
    from gd_explorer.scene.reading import Reading
    from gd_explorer.scene.schema import Change, Classes, File, Generated, Landscape, Model, Points, Run, Scene, Start
    from gd_explorer.scene.view import View

__all__ = [
    "Change",
    "Classes",
    "ConvergenceWarning",
    "File",
    "Generated",
    "InputError",
    "Landscape",
    "LinearRegression",
    "Model",
    "Points",
    "Reading",
    "Run",
    "Scene",
    "Solution",
    "SolvedRun",
    "Start",
    "View",
    "check",
    "edit",
    "export",
    "load",
    "load_lecture",
    "save",
    "show",
    "solve",
]

_HOMES = ("base.errors", "scene.schema", "scene.view", "api", "estimator", "engine.solution")


def __getattr__(name: str) -> Any:
    """Names load on first use, so that importing the package costs nothing."""
    if name in __all__:
        for home in _HOMES:
            module = import_module(f"{__name__}.{home}")
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
