"""The quadratic that Newton's method fits to the loss where it stands, and whose level point it heads for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gd_explorer.base.arrays import Array, on_unit_circle
from gd_explorer.engine.runs.trajectory import Trajectory

_FLAT = 1e-13  # of the steepest curvature
_SAMPLES = 121


@dataclass(frozen=True, eq=False)
class NewtonModel:
    """In the run's coordinates. It has the gradient that the step used, and the Hessian over all rows."""

    here: Array
    loss: float
    gradient: Array
    curvatures: Array  # largest first
    axes: Array  # their directions, as rows

    @property
    def centre(self) -> Array:
        """Where its gradient is zero."""
        return np.asarray(self.here - (self.axes @ self.gradient / self.curvatures) @ self.axes)

    @property
    def shape(self) -> Literal["bowl", "dome", "saddle"]:
        if self.curvatures[-1] > 0:
            return "bowl"
        return "dome" if self.curvatures[0] < 0 else "saddle"

    def rise(self, points: Array) -> Array:
        """Its height at (..., parameters) points, above that where the run stands."""
        away = points - self.here
        return np.asarray(away @ self.gradient + np.square(away @ self.axes.T) @ self.curvatures / 2)


def newton_model(run: Trajectory, step: int) -> NewtonModel | None:
    """The model at a step. None if the run fits none, or it has no single level point."""
    run = run.during(step)
    if run.optimizer.picture != "bowl":
        return None
    here = run.z[step]
    curvatures, axes = run.surface.curvatures(here)
    sizes = np.abs(curvatures)
    gradient = run.updates(step).gradient[0] if run.batches else run.surface.gradient(here)
    if not (sizes.min() > _FLAT * sizes.max() and np.isfinite(gradient).all()):
        return None
    return NewtonModel(here, float(run.loss[step]), gradient, curvatures, axes)


def level_curves(model: NewtonModel, share: float) -> list[Array]:
    """Over two parameters, the contour at a share of the run's height above the centre: a ring, or two arms."""
    offset = model.axes @ (model.here - model.centre)
    height = share * float(model.curvatures @ offset**2)
    reach = np.sqrt(np.abs(height / model.curvatures))
    if model.shape != "saddle":
        angles = np.linspace(0, 2 * np.pi, _SAMPLES)
        return [model.centre + on_unit_circle(angles) * reach @ model.axes]
    widest = 3 + np.arcsinh(np.nan_to_num(np.abs(offset / reach).max()))
    spread = np.linspace(-widest, widest, _SAMPLES)
    arm = np.column_stack([np.cosh(spread), np.sinh(spread)])
    if height < 0:  # the arms open along the falling axis
        arm = arm[:, ::-1]
    return [model.centre + side * arm * reach @ model.axes for side in (1, -1)]
