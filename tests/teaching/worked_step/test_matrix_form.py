"""The matrices are multiplied out, and the numpy lines are run on rows that the test prepares itself."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shorthand import solved

import gd_explorer as gd
from gd_explorer.rules.losses import LOSSES
from gd_explorer.scene.notation import NOTATIONS
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.teaching.worked_step.copying import worked_latex, worked_text
from gd_explorer.teaching.worked_step.matrix_form import MatrixForm
from gd_explorer.teaching.worked_step.worked import Worked


def one_of(*values):
    return st.sampled_from(values)


SETTINGS = {
    "model__loss": one_of(*(name for name in LOSSES if not LOSSES[name].classifies)),
    "model__l2": one_of(0.0, 0.3),
    "model__fixed_b": one_of(None, 0.0, 4.0),
    "model__degree": one_of(1, 3),
    "batch_size": one_of(0, 5),
    "view__notation": one_of(*NOTATIONS),
}


def six_steps(settings):
    return solved(**settings, data__n=12, learning_rate=1e-3, max_steps=6, tolerance=0.0)


def intercept_first(solution, z):
    return np.roll(z, int(solution.objective.has_intercept))


@given(
    st.fixed_dictionaries(
        SETTINGS
        | {"scaling": one_of(*SCALINGS), "optimizer": one_of("gd", "nesterov", "adam")}
        | {"intercept_rate_factor": one_of(1.0, 3.0), "schedule": one_of("constant", "cosine")}
    ),
    st.integers(0, 5),
)
def test_the_matrices_multiply_out_to_the_next_point(settings, step):
    solution = six_steps(settings)
    residuals, gradient, update = MatrixForm(Worked(solution)).equations(step, 99, 99)
    x, theta, *fixed, y, r = (np.array(term.cells) for term in residuals.terms)
    assert x @ theta + sum(fixed) - y == pytest.approx(r)
    assert theta[:, 0] == pytest.approx(intercept_first(solution, solution.run.z[step]))
    sums, *pull, g = (np.array(term.cells) for term in gradient.terms[1:])
    assert x.T @ {"huber": r.clip(-1, 1), "mae": np.sign(r)}.get(settings["model__loss"], r) == pytest.approx(sums)
    assert eval(gradient.terms[0].cells[0][0]) * sums + sum(pull) == pytest.approx(g)
    before, rate, direction, after = (np.array(term.cells, float) for term in update.terms)
    assert before - rate * direction == pytest.approx(after)
    assert after[:, 0] == pytest.approx(intercept_first(solution, solution.run.z[step + 1]))


@given(st.fixed_dictionaries(SETTINGS), st.integers(0, 5))
def test_the_numpy_lines_take_the_step(settings, step):
    solution = six_steps(settings)
    run = solution.run
    data = solution.regression.dataset
    powers = range(0 if solution.objective.has_intercept else 1, settings["model__degree"] + 1)
    names = {"np": np, "X": data.x ** np.array(powers), "y": data.y, "lam": settings["model__l2"], "delta": 1.0}
    names |= {"n": 12, "eta": 1e-3} if settings["view__notation"] == "w" else {"m": 12, "alpha": 1e-3}
    names["theta0" if settings["view__notation"] == "theta" else "b"] = settings["model__fixed_b"]
    names["B"] = run.batches.at(step) if run.batches else None
    names["theta"] = intercept_first(solution, run.z[step])
    exec("\n".join(MatrixForm(Worked(solution)).code()), names)
    assert names["theta"] == pytest.approx(intercept_first(solution, run.z[step + 1]))


def test_two_points_by_hand():
    solution = solved(gd.Scene(gd.Points((1.0, 2.0), (3.0, 5.0))), view__matrix_form=True, view__notation="ng")
    text = re.sub(" +", " ", worked_text(solution, 0))
    assert "[1 1] · [0] − [3] = [−3]" in text
    assert "g = 2 / m * X.T @ (X @ theta - y)\ntheta -= alpha * g" in text
    assert r"\nabla J = \frac{2}{m} {X}^T (X \theta - y)" in worked_latex(solution, 0)


@given(st.fixed_dictionaries(SETTINGS | {"scaling": one_of("none", "whiten"), "optimizer": one_of("gd", "adam")}))
def test_the_latex_is_plain_ascii_that_parses(settings):
    from latex2mathml.converter import convert

    latex = worked_latex(six_steps(settings | {"view__matrix_form": True}), 2)
    blocks = re.findall(r"\\begin\{gather\*\}(.*?)\\end\{gather\*\}", latex, re.DOTALL)
    assert len(blocks) == 3
    assert all(block.isascii() and "<mtable" in convert(block) for block in blocks)
