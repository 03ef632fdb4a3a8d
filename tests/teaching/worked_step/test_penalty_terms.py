"""Steps under an L1 penalty, redone from what is printed."""

import numpy as np
import pytest
from by_hand import check_arithmetic
from hypothesis import given
from hypothesis import strategies as st
from shorthand import solved

import gd_explorer as gd
from gd_explorer.teaching.worked_step.copying import worked_text
from gd_explorer.teaching.worked_step.matrix_form import MatrixForm
from gd_explorer.teaching.worked_step.one_line import OneLine
from gd_explorer.teaching.worked_step.worked import Worked

SETTINGS = {
    "optimizer": st.sampled_from(["gd", "proximal"]),
    "model__loss": st.sampled_from(["mse", "mae", "huber"]),
    "model__l1": st.sampled_from([0.3, 40.0]),
    "model__l2": st.sampled_from([0.0, 0.2]),
    "model__degree": st.sampled_from([1, 3]),
    "batch_size": st.sampled_from([0, 5]),
}
SCALED = {
    "scaling": st.sampled_from(["none", "standardize", "min-max"]),
    "model__penalize": st.sampled_from(["weights", "standardized-weights"]),
    "schedule": st.sampled_from(["constant", "cosine"]),
}


def six_steps(settings):
    return solved(**settings, data__n=12, learning_rate=1e-3, max_steps=6, tolerance=0.0)


@given(st.fixed_dictionaries(SETTINGS | SCALED), st.integers(0, 5))
def test_the_printed_arithmetic_leads_along_the_path(settings, step):
    solution = six_steps(settings)
    values = check_arithmetic(solution, step)
    assert values["new_z"] == solution.run.z[step + 1].tolist()
    _numbers, columns = Worked(solution).first_rows(step, 12, [0], values)
    for column in columns:
        assert column.total is None or sum(column.cells) == pytest.approx(column.total, abs=1e-9)


@given(st.fixed_dictionaries(SETTINGS), st.integers(0, 5))
def test_the_numpy_lines_take_the_step(settings, step):
    solution = six_steps(settings)
    run = solution.run
    data = solution.regression.dataset
    names = {"np": np, "X": data.x ** np.arange(settings["model__degree"] + 1), "y": data.y, "n": 12, "eta": 1e-3}
    names |= {"lam": settings["model__l1"], "lam1": settings["model__l1"], "lam2": settings["model__l2"], "delta": 1}
    names |= {"B": run.batches.at(step) if run.batches else None, "theta": np.roll(run.z[step], 1)}
    exec("\n".join(MatrixForm(Worked(solution)).code()), names)
    assert names["theta"] == pytest.approx(np.roll(run.z[step + 1], 1))


def test_a_proximal_step_that_lands_on_zero():
    """g = 2·(0.25 − 1) = −1.5, so u = 0.4, which is within 0.1·5 of zero."""
    run = gd.Run(optimizer="proximal", learning_rate=0.1, start=gd.Start((0.25,)))
    solution = gd.solve(gd.Scene(gd.Points((1.0,), (1.0,)), gd.Model(fixed_b=0.0, l1=5.0), (run,)))
    assert "sign(0.4) · max(|0.4| − 0.5, 0) = 0" in " ".join(worked_text(solution, 0).split())
    assert str(OneLine(solution).moves(0, 1)[0]) == "w ← 0.25 − 0.1·(−1.5) − 0.4 = 0"
