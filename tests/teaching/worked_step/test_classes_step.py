"""A step of logistic regression, redone from what is printed."""

import numpy as np
import pytest
from by_hand import check_arithmetic
from scipy.special import expit
from shorthand import solved
from sklearn.preprocessing import PolynomialFeatures

import gd_explorer as gd
from gd_explorer.rules.expression.operations import evaluate
from gd_explorer.rules.expression.parsing import parse
from gd_explorer.rules.losses import LOSSES
from gd_explorer.teaching.worked_step.matrix_form import MatrixForm
from gd_explorer.teaching.worked_step.worked import Worked

CLASSES = gd.Scene(gd.Classes(n=12), gd.Model(loss="logistic"), (gd.Run(learning_rate=0.2, max_steps=6),))


def test_the_formula_that_is_shown_is_the_one_that_is_computed():
    loss = LOSSES["logistic"]
    z = np.linspace(-9, 9, 20)
    y = np.arange(20) % 2
    shown = evaluate(parse(loss.by_probability), {"p": expit(z), "y": y})
    assert loss.on_rows(loss.value, z - y, y, {}) == pytest.approx(shown)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("settings", [{}, {"model__l2": 0.1, "optimizer": "adam"}, {"model__fixed_b": -1.0}])
def test_the_rows_show_z_the_probability_and_the_residual(degree, settings):
    solution = solved(CLASSES, model__degree=degree, **settings)
    values = check_arithmetic(solution, 3)
    _numbers, columns = Worked(solution).first_rows(3, 12, [1], values)
    rows = solution.regression.dataset
    z = PolynomialFeatures(degree, include_bias=False).fit_transform(rows.x) @ solution.run.w[3] + solution.run.b[3]
    cells = {column.name.text: column.cells for column in columns}
    assert cells["z"] == pytest.approx(z)
    assert cells["ŷ"] == pytest.approx(expit(z))
    assert cells["r · x₂"] == pytest.approx((expit(z) - rows.y) * rows.x[:, 1])
    for column in columns:
        assert column.total is None or sum(column.cells) == pytest.approx(column.total)


def test_the_matrices_and_their_numpy_lead_to_the_next_point():
    solution = solved(CLASSES, view__notation="ng")
    form = MatrixForm(Worked(solution))
    x, theta, z, y_hat, y, r = (np.array(term.cells) for term in form.equations(2, 99, 99)[0].terms)
    assert x @ theta == pytest.approx(z)
    assert expit(z) == pytest.approx(y_hat)
    assert y_hat - y == pytest.approx(r)
    names = {"np": np, "X": x, "y": y[:, 0], "theta": theta[:, 0], "alpha": 0.2, "m": 12}
    exec("\n".join(form.code()), names)
    assert names["theta"] == pytest.approx(np.roll(solution.run.theta[3], 1))
