"""The kernel of a landscape. `slopes` returns the loss and writes the gradient, and `curvatures` the Hessian."""

from math import inf, isfinite
from typing import Any

from gd_explorer.engine.compiled.addresses import call


def evaluate(kernel: Any, z: Any, gradient: Any, batch: Any, count: int) -> float:
    loss = call(kernel.slopes, (z, gradient, 1, 0))
    return float(loss - kernel.best) if isfinite(loss) else inf


def hessian(kernel: Any, z: Any, matrix: Any) -> float:
    call(kernel.curvatures, (z, matrix, 1, 0))
    return 0.0
