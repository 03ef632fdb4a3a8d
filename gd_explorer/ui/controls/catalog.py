"""All the controls, and which of the folded ones a scene brings into sight."""

from gd_explorer.engine.solution import Solution
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.controls.control import Control
from gd_explorer.ui.controls.data_controls import DATA, MODEL
from gd_explorer.ui.controls.run_controls import OPTIMIZER, RATE, RUN, SCALING
from gd_explorer.ui.controls.view_controls import NOTATION, VIEW

ALL_CONTROLS = (*DATA, *MODEL, OPTIMIZER, RATE, SCALING, *RUN, *VIEW, NOTATION)
CONTROL_BY_KEY = {control.key: control for control in ALL_CONTROLS}

# Folded controls that shape the picture, and the values at which they do not.
_NEUTRAL = {
    "model.l1": 0.0,
    "model.l2": 0.0,
    "model.fixed_b": None,
    "data.truth": "line",
    "data.n_test": 0,
    "data.test_fraction": 0.0,
    "run.schedule": "constant",
    "run.warmup": 0,
    "run.batch_size": 0,
    "run.tolerance": None,
    "run.intercept_rate_factor": 1.0,
}


def is_telling(control: Control, solution: Solution) -> bool:
    """Whether a folded control shapes the picture, or is the subject of a panel, and so should be in sight."""
    if any(control.key in PANELS[name].subjects for name in solution.scene.view.panels):
        return True
    if control.key == "run.batch_size" and solution.scene.run.later:  # it is among the first things to try at a branch
        return True
    return control.key in _NEUTRAL and control.value(solution) != _NEUTRAL[control.key]
