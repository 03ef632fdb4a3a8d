"""Compiling ahead of need. Every way of installing runs `python -m gd_explorer.engine.precompile`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from zlib import crc32

import numpy as np

from gd_explorer.base.compiling import is_cached, njit
from gd_explorer.engine.compiled.quirks import compiled_quirks
from gd_explorer.engine.compiled.updates import compiled_rule
from gd_explorer.engine.dataset import dataset_of
from gd_explorer.engine.least_squares.absorbing import absorb
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.formulas.formula_objective import FormulaObjective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.variants import VARIANTS
from gd_explorer.scene.schema import Classes, Model, Run

_PACKAGE = Path(__file__).parents[1]
_PLOTTING = ("thinning", "label_spots", "dashes", "sightlines")  # modules that compile as they are imported
SOURCES = (  # of all compiled code
    "engine/compiled/*.py",
    "engine/least_squares/absorbing.py",
    "engine/runs/loop.py",
    "rules/optimizers.py",
    "rules/ray_search.py",
    "rules/variants.py",
    *(f"plotting/{name}.py" for name in _PLOTTING),
)


def is_compiled() -> bool:
    """Whether `compile_everything` has filled the cache from today's sources."""
    return is_cached(_seal())


def compile_everything() -> None:
    """Take a step with every kernel and every rule, so that numba's cache has them all."""
    for name in _PLOTTING:
        import_module(f"gd_explorer.plotting.{name}")
    absorb(np.eye(1), np.ones((1, 1)))
    dataset = dataset_of(Classes(features=1, n=5))
    for loss in LOSSES:
        for degree in (1, 2):
            objective = regression_of(dataset, Model(degree=degree, loss=loss))
            descend(objective, Run(max_steps=1, batch_size=1))
            objective.surface("none").hessian(np.zeros(objective.parameters))
    descend(regression_of(dataset, Model(l1=1.0)), Run(optimizer="proximal", max_steps=1))
    landscape = FormulaObjective(next(iter(LANDSCAPES.values())))
    for optimizer in OPTIMIZERS:
        descend(landscape, Run(optimizer=optimizer, max_steps=1))
    for optimizer, variants in VARIANTS.items():
        for variant in variants:
            compiled_rule(OPTIMIZERS[optimizer], variant)
    compiled_quirks()
    njit((), cache=True)(_seal())


def _seal() -> Callable[[], None]:
    """An empty function that is compiled last. Being in the cache, it is lost or outdated whenever the cache is."""
    paths = sorted(path for pattern in SOURCES for path in _PACKAGE.glob(pattern))
    checksum = crc32(b"".join(path.read_bytes() for path in paths))

    def seal() -> None:
        _cache_key = checksum  # numba keys its cache by what a function closes over

    seal.__module__ = "gd_explorer.engine.precompile"  # even when this is the main program
    return seal


if __name__ == "__main__":
    compile_everything()
