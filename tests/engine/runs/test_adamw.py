"""AdamW, against paths that PyTorch computed."""

import numpy as np
import pytest
from shorthand import run_of, solved

from gd_explorer.exporting.formats.script import script_of

ADAMW = {"optimizer": "adamw", "learning_rate": 0.1, "start": {"w": [-1.0], "b": 2.0}}


@pytest.mark.parametrize(
    ("decay", "end"), [(None, [2.3761470209820605, 4.698205697508447]), (0.3, [2.1517684497717298, 2.496913407422914])]
)
def test_it_agrees_with_pytorch_and_so_does_its_script(decay, end, capsys):
    solution = solved(weight_decay=decay, max_steps=80, tolerance=0.0, **ADAMW)
    assert solution.run.theta[-1] == pytest.approx(end, rel=1e-10)
    exec(script_of(solution), {})
    assert float(capsys.readouterr().out.split("b = ")[1]) == pytest.approx(end[1], rel=1e-10)


def test_without_decay_it_is_adam():
    adam = run_of(**ADAMW | {"optimizer": "adam"}, max_steps=50)
    np.testing.assert_allclose(run_of(**ADAMW, weight_decay=0.0, max_steps=50).theta, adam.theta, rtol=1e-12)


def test_a_strong_decay_is_named_as_the_cause_and_dropped_by_the_cure():
    solution = solved(weight_decay=0.4, **ADAMW)
    assert solution.run.theta[-1] == pytest.approx(1 / 0.4, rel=0.03)
    assert "weight decay holds it back" in solution.run.explanation
    assert solution.cure(0) == {"run.weight_decay": 0.0}
