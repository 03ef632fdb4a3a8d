"""What a model pays for large weights. The intercept is never penalized."""

import math
from dataclasses import dataclass

import numpy as np

from gd_explorer.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Penalty:
    """l1 · Σ|sizes[j]·w[j]| + l2 · Σ(sizes[j]·w[j])²."""

    l1: float
    l2: float
    sizes: Array  # (weights,): ones, or the spread of each feature

    def of(self, w: Array) -> float:
        cost = self.sizes * w
        absolute = float(self.l1 * np.abs(cost).sum()) if self.l1 else 0.0
        squared = float(self.l2 * cost @ cost) if self.l2 else 0.0
        return absolute + squared

    @property
    def root(self) -> Array:
        """The squared part is ‖root·w‖², entry by entry."""
        return math.sqrt(self.l2) * self.sizes


def sizes_for(penalize: str, spreads: Array) -> Array:
    """What each weight is multiplied by before it is penalized, for a model's `penalize`."""
    return spreads if penalize == "standardized-weights" else np.ones(len(spreads))
