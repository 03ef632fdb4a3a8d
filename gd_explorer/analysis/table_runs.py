"""The run that a user's own table opens with. Until it is changed, its rate, decay and scaling follow the model."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from gd_explorer.base.formatting import round_down
from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.engine.dataset import Dataset
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.regression import Regression
from gd_explorer.engine.objectives.surface import CANYON
from gd_explorer.engine.runs.descent import before_first_step, descend
from gd_explorer.engine.runs.trajectory import Ending
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.rates import is_usable_rate, tidy_rate
from gd_explorer.scene.edits import Changes, edit
from gd_explorer.scene.schema import Data, Model, Run, Scene
from gd_explorer.scene.validation import feature_count, weight_count

_RATE = 0.1  # in a round bowl of the mean of squares, a fifth of the way at each step
_BOUNDED_RATE = 1.0  # for a loss whose slope is bounded
_QUICK = 2000  # steps within which plain descent must come to rest, for a table to stay in its own units
_TRIAL_WORK = 4_000_000  # cells that one trial may visit, under a loss that visits every row at every step
_FOLLOWING_KEYS = ("scaling", "learning_rate", "schedule", "decay")
_DECAY = 0.997  # which leaves 1e-13 of the rate after the usual number of steps


def scene_for_table(data: Data, loss: str = Model().loss) -> Scene:
    """A scene with a scaled run, which converges whatever the table holds."""
    model = Model(loss=loss)
    rate = _RATE if LOSSES[loss].squares else _BOUNDED_RATE
    return Scene(data, model, (Run(learning_rate=rate, scaling=_rounding(data, model)),))


def _rounding(data: Data, model: Model) -> str:
    """Whitening makes the bowl round whatever the units. For a plain line, standardizing is the same thing."""
    is_plain_line = feature_count(data) == 1 and model.degree <= 1 and model.has_intercept and not model.l2
    return "standardize" if is_plain_line else "whiten"


class TableRuns:
    """The runs that suit a table. `dataset_of` may have to read it, so it is asked seldom."""

    def __init__(
        self, dataset_of: Callable[[Data], Dataset], known: Regression | None = None, progress: Progress = unwatched
    ) -> None:
        self._dataset_of = dataset_of
        self._known = known  # an objective on the same rows, which spares reducing them again
        self._progress = progress

    def opened(self, scene: Scene) -> Scene:
        """A scene from `scene_for_table`, in the table's own units if plain descent does well there."""
        return replace(scene, runs=(self._in_own_units(scene) or self._tried(scene),))

    def followed(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
        """The changes, with the rate and scaling that then suit an untouched run. What was asked for comes first."""
        if not (_may_follow(scene, changes) and self._is_untouched(scene)):
            return dict(changes)
        asked = {key.split(".")[1] for key in changes if key.startswith(("run.", "every_run."))}
        edited = edit(scene, changes)
        is_unscaled = scene.run.scaling == "none"
        if is_unscaled and (edited.data, edited.model) == (scene.data, scene.model):
            suited = _with_own_rate(edited.run)
        elif asked or edited.data != scene.data or OPTIMIZERS[edited.run.optimizer].own_limit:
            suited = self._scaled(edited)
        elif is_unscaled:
            suited = self._in_own_units(edited) or self._tried(edited)
        else:
            suited = self._tried(edited)
        if asked & {"learning_rate", "schedule"}:  # whoever chooses the rate means it as it is
            asked |= {"schedule", "decay"}
        differing = [key for key in _FOLLOWING_KEYS if getattr(suited, key) != getattr(scene.run, key)]
        return {f"run.{key}": getattr(suited, key) for key in differing if key not in asked} | dict(changes)

    def _is_untouched(self, scene: Scene) -> bool:
        run = scene.run
        if run.scaling == "none":
            return run == Run(learning_rate=run.learning_rate) and run == self._in_own_units(scene)
        optimizer = OPTIMIZERS[run.optimizer]
        if not (optimizer.is_plain or optimizer.own_limit):
            return False
        return run == self._scaled(scene) or run == self._tried(scene)

    def _scaled(self, scene: Scene) -> Run:
        """A scaled run with the scene's optimizer, at a rate that is stable without a trial."""
        loss = LOSSES[scene.model.loss]
        optimizer = OPTIMIZERS[scene.run.optimizer]
        run = Run(optimizer=scene.run.optimizer, learning_rate=_RATE, scaling=_rounding(scene.data, scene.model))
        if optimizer.is_proximal and scene.model.l1:  # which whitening would not allow
            run = replace(run, scaling="standardize")
            limit = before_first_step(self._objective(scene), run).stable_below
            run = replace(run, learning_rate=tidy_rate(limit / 2))
        elif loss.has_corner and optimizer.is_plain:  # steps are as long as the rate, in y's units
            size = float(np.abs(self._dataset_of(scene.data).y - (scene.model.fixed_b or 0.0)).mean())
            run = replace(run, learning_rate=tidy_rate(size))
        elif not loss.is_mean and not optimizer.adaptive:
            run = replace(run, learning_rate=round_down(_RATE / len(self._dataset_of(scene.data).y)))
        elif not loss.squares and optimizer.is_plain:
            run = replace(run, learning_rate=_BOUNDED_RATE)
        has_l1_corner = scene.model.l1 and loss.squares and optimizer.is_plain
        if has_l1_corner or (loss.has_corner and optimizer.stability):
            run = replace(run, schedule="exponential", decay=_DECAY)  # at a constant rate it would hop for ever
        return _with_own_rate(run)

    def _tried(self, scene: Scene) -> Run:
        """The scaled run. A loss whose slope is bounded takes short steps, so it may need a far larger rate."""
        run = self._scaled(scene)
        if LOSSES[scene.model.loss].squares or not OPTIMIZERS[run.optimizer].is_plain or not run.has_steady_rate:
            return run
        steps = self._trial_steps(scene, run.max_steps)
        if not steps:
            return run
        objective = self._objective(scene)
        if not objective.has_minimum:
            return run
        faster = (replace(run, learning_rate=rate) for rate in np.logspace(0, 5, 6).tolist())
        return next((each for each in faster if self._comes_to_rest(objective, each, steps)), run)

    def _in_own_units(self, scene: Scene) -> Run | None:
        """Plain descent at half its stable limit, if that is quick."""
        steps = self._trial_steps(scene, _QUICK)
        if scene.model.degree > 1 or not steps:
            return None
        objective = self._objective(scene)
        if not objective.has_minimum:
            return None
        limit = before_first_step(objective, Run()).stable_below
        # In a canyon, a run could come to rest with some weights still far out.
        if not (is_usable_rate(limit) and objective.surface("none").condition < CANYON):
            return None
        run = Run(learning_rate=round_down(limit / 2, 2))
        return run if self._comes_to_rest(objective, run, steps) else None

    def _trial_steps(self, scene: Scene, wanted: int) -> int:
        """As many steps as can be tried unnoticed, or 0 if those are too few to tell."""
        if LOSSES[scene.model.loss].squares:
            return wanted
        cells = len(self._dataset_of(scene.data).y) * (weight_count(scene) + feature_count(scene.data))
        steps = min(wanted, _TRIAL_WORK // cells)
        return steps if steps >= 200 else 0

    def _objective(self, scene: Scene) -> Regression:
        dataset = self._dataset_of(scene.data)
        if not (self._known and self._known.dataset.as_given is dataset.as_given and self._known.model == scene.model):
            self._known = regression_of(dataset, scene.model, self._progress, self._known)
        return self._known

    def _comes_to_rest(self, objective: Regression, run: Run, steps: int) -> bool:
        return descend(objective, replace(run, max_steps=steps)).ending == Ending.ARRIVED


def _with_own_rate(run: Run) -> Run:
    """A rule such as Newton's takes a whole step, whatever the units."""
    limit = OPTIMIZERS[run.optimizer].own_limit
    return replace(run, learning_rate=limit / 2) if limit else run


def _may_follow(scene: Scene, changes: Mapping[str, Any]) -> bool:
    """Whether there is one run, which is not being replaced, and something changes that its settings depend on."""
    if len(scene.runs) > 1 or changes.keys() & {"runs", "run", "every_run"}:
        return False
    if "data" in changes:  # other rows would outdate a rate that was found in these ones' units
        return scene.run.scaling == "none" and type(changes["data"]) is type(scene.data)
    return any(key.startswith(("model", "data.")) or key.endswith(".optimizer") for key in changes)
