"""The run that a user's own table opens with. Until it is changed, it follows the model, so that it converges."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import round_down
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.edits import Changes, edit
from gd_explorer.scene.schema import Data, Model, Run, Scene
from gd_explorer.scene.validation import feature_count

Targets = Callable[[Scene], Array]  # a scene's training y. It may have to read the table, so it is asked seldom

_RATE = 0.1  # in a round bowl of the mean of squares, a fifth of the way at each step
_SHORT_WALK = 10  # steps as long as the loss's slope allows
_SUITED_KEYS = ("scaling", "optimizer", "learning_rate", "beta2", "schedule", "decay")
_METHOD_KEYS = {"optimizer", "learning_rate", "schedule"}


def scene_for_table(data: Data) -> Scene:
    return Scene(data, runs=(_round_run(data, Model()),))


def followed(scene: Scene, changes: Mapping[str, Any], targets: Targets) -> Changes:
    """The changes, with those that keep an untouched table's run converging. What was asked for comes first."""
    asked = {key.split(".")[1] for key in changes if key.startswith(("run.", "every_run."))}
    if not _may_follow(scene, changes):
        return dict(changes)
    own_method = scene.run.optimizer if OPTIMIZERS[scene.run.optimizer].own_limit else None
    if scene.run != _suited_run(scene, targets, own_method):
        return dict(changes)
    edited = edit(scene, changes)
    if asked & _METHOD_KEYS:
        own_method = edited.run.optimizer
    suited = _suited_run(edited, targets, own_method)
    differing = [key for key in _SUITED_KEYS if getattr(suited, key) != getattr(scene.run, key)]
    return {f"run.{key}": getattr(suited, key) for key in differing if key not in asked} | dict(changes)


def _may_follow(scene: Scene, changes: Mapping[str, Any]) -> bool:
    """Whether there is one run, which is not being replaced, and something changes that its settings depend on."""
    if len(scene.runs) > 1 or changes.keys() & {"runs", "run", "every_run", "data"}:
        return False
    return any(key.startswith(("model", "data.")) or key.endswith(".optimizer") for key in changes)


def _round_run(data: Data, model: Model) -> Run:
    """Whitening makes the bowl round whatever the units. For a plain line, standardizing is the same thing."""
    is_plain_line = feature_count(data) == 1 and model.degree <= 1 and model.has_intercept and not model.l2
    return Run(learning_rate=_RATE, scaling="standardize" if is_plain_line else "whiten")


def _suited_run(scene: Scene, targets: Targets, optimizer: str | None) -> Run:
    """With the optimizer that the user chose, if they chose one."""
    model = scene.model
    loss = LOSSES[model.loss]
    run = replace(_round_run(scene.data, model), optimizer=optimizer or "gd")
    rule = OPTIMIZERS[run.optimizer]
    if rule.own_limit:
        return replace(run, learning_rate=rule.own_limit / 2)
    if not loss.is_mean and not rule.adaptive:
        return replace(run, learning_rate=round_down(_RATE / len(targets(scene))))
    if loss.squares or optimizer:
        return run
    # This loss's slope is bounded, so plain steps stay short however far there is to go. Adam's begin as long as y.
    distances = np.abs(targets(scene) - (model.fixed_b or 0.0))
    farthest = np.array([distances.max()])
    if farthest[0] <= _SHORT_WALK * loss.on_rows(loss.slope, farthest, farthest, model.settings)[0]:
        return replace(run, learning_rate=1.0)
    rate = round_down(_RATE * float(np.sqrt(np.mean(distances**2))))
    return replace(run, optimizer="adam", learning_rate=rate, beta2=0.99, schedule="exponential", decay=0.997)
