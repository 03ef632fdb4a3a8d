from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from gd_explorer.engine.dataset import split
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.schema import SCALINGS, Model, Run

pytestmark = pytest.mark.filterwarnings("error")

_random = np.random.RandomState(0)
XS = {
    "unit": _random.uniform(-1, 1, 30),
    "years": np.arange(1990.0, 2020),
    "skewed": np.exp(2 * _random.normal(size=30)),
    "outlier": np.append(_random.uniform(0, 1, 29), 1e4),
    "tiny": 1e-5 * _random.uniform(1, 2, 30),
    "repeated": np.repeat([1.0, 2, 3, 5, 8], 6),
    "few": np.array([0.5, 1.0, 2.5, 3.0]),
    "signs": np.array([-1.0, 1, 1, -1, 1]),
    "constant": np.full(5, 3.0),
}
PENALTIES = ("weights", "standardized-weights")


def noisy(x, seed=1):
    return np.sin(np.argsort(np.argsort(x)) / 4) + np.random.RandomState(seed).normal(size=len(x)) * 0.3 + 2


def regression(x, y, **model):
    return regression_of(split(np.reshape(x, (len(x), -1)), y, (), "y", 0.0, 0), Model(**model))


def rational_fit(x, y, degree=1, l2=0.0, penalize="weights", fixed_b=None):
    """The normal equations in exact arithmetic: the least sum of squares, the fitted values and the weights."""
    rows = [[Fraction(v) ** k for v in row for k in range(1, degree + 1)] for row in np.reshape(x, (len(x), -1))]
    columns = [*map(list, zip(*rows, strict=True)), *[[Fraction(1)] * len(y)] * (fixed_b is None)]
    a, target = np.array(columns, dtype=object), np.array([Fraction(v) - Fraction(fixed_b or 0) for v in y])
    weights = len(rows[0])
    variances = [(c @ c) / len(y) - (c.sum() / len(y)) ** 2 for c in a[:weights]]
    costs = Fraction(l2) * np.array(
        [*(variances if penalize != "weights" else [1] * weights), *[0] * (fixed_b is None)], dtype=object
    )
    system, theta = np.column_stack([a @ a.T + np.diag(costs), a @ target]), np.zeros(len(a), dtype=object)
    for k in range(len(a)):
        for row in range(k + 1, len(a)) if system[k, k] else ():
            system[row, k:] -= system[row, k] / system[k, k] * system[k, k:]
    for k in reversed(range(len(a))):
        theta[k] = (system[k, -1] - system[k, :-1] @ theta) / system[k, k] if system[k, k] else 0
    residuals = theta @ a - target
    loss = float(residuals @ residuals + costs @ theta**2)
    return loss, (theta @ a).astype(float) + (fixed_b or 0), theta[:weights].astype(float)


@pytest.mark.parametrize("fixed_b", [None, 1.5])
@pytest.mark.parametrize("name", XS)
def test_training_error_never_rises_with_degree(name, fixed_b):
    x = XS[name]
    losses = [regression(x, noisy(x), degree=degree, fixed_b=fixed_b).best_loss for degree in range(1, 16)]
    assert np.diff(losses).max() < 1e-12


@pytest.mark.parametrize(("degree", "fixed_b"), [(3, None), (7, 1.5), (15, None)])
@pytest.mark.parametrize("name", XS)
def test_polynomial_fits_are_exact(name, degree, fixed_b):
    x = XS[name].astype(np.float16 if name in ("unit", "skewed") else np.float32).astype(float)  # short fractions
    objective = regression(x, noisy(x), degree=degree, loss="sse", fixed_b=fixed_b)
    loss, fitted, w = rational_fit(x, noisy(x), degree, fixed_b=fixed_b)
    assert objective.best_loss == pytest.approx(loss, rel=1e-10, abs=1e-20)
    assert objective.predict(objective.best_fit, x[:, None]) == pytest.approx(fitted, abs=1e-10)
    assert objective.rank == min(objective.parameters, len(set(x)))
    if objective.rank == objective.parameters:
        assert objective.optimum[:degree] == pytest.approx(w, rel=1e-7, abs=0)


@pytest.mark.parametrize("penalize", PENALTIES)
@pytest.mark.parametrize(("degree", "l2", "fixed_b"), [(9, 1e-3, None), (8, 1e-12, None), (4, 1e9, None), (6, 1, 0.0)])
@pytest.mark.parametrize("name", XS)
def test_penalized_polynomials_are_exact(name, degree, l2, fixed_b, penalize):
    x, model = XS[name].astype(np.float32).astype(float), {"l2": l2, "penalize": penalize, "fixed_b": fixed_b}
    objective = regression(x, noisy(x), degree=degree, loss="sse", **model)
    loss, fitted, w = rational_fit(x, noisy(x), degree, **model)
    assert objective.best_loss == pytest.approx(loss, rel=1e-8, abs=1e-20)
    assert objective.predict(objective.best_fit, x[:, None]) == pytest.approx(fitted, abs=1e-7)
    if objective.rank == objective.parameters:
        assert np.abs(objective.penalized * (objective.optimum[:degree] - w)).max() <= 1e-6 * max(
            np.abs(objective.penalized * w).max(), 1e-9
        )


def awkward_table(seed):
    """Columns of very different sizes; by turns with a constant one, a duplicate, or too few rows."""
    random = np.random.RandomState(seed)
    x = random.normal(size=(3 if seed % 5 == 4 else 20, 4)) + 1
    y = x @ random.normal(size=4) + random.normal(size=len(x))
    x = x * 2.0 ** random.randint(-20, 20, 4)
    extra = [[], [np.full(len(x), 7.0)], [4 * x[:, 1]], [np.full(len(x), 0.1), x[:, 0], np.ones(len(x))], []]
    return np.column_stack([*extra[seed % 5], x]), y


@pytest.mark.parametrize("penalize", PENALTIES)
@pytest.mark.parametrize("fixed_b", [None, -2.0])
@pytest.mark.parametrize("seed", range(20))
def test_ridge_on_awkward_tables(seed, fixed_b, penalize):
    x, y = awkward_table(seed)
    model = {"l2": (0.0, 1e-9, 0.3, 1e12)[seed % 4], "penalize": penalize, "fixed_b": fixed_b}
    objective, (loss, fitted, _w) = regression(x, y, loss="sse", **model), rational_fit(x, y, **model)
    w, b = objective.w_and_b(objective.optimum)
    assert objective.best_loss == pytest.approx(loss, rel=1e-8, abs=1e-20)
    assert objective.predict(objective.best_fit, x) == pytest.approx(fitted, abs=1e-8)
    assert x @ w + b == pytest.approx(fitted, abs=1e-7)
    for scaling in SCALINGS:
        bowl = objective.surface(scaling)
        assert bowl.loss(np.zeros(objective.parameters)) == pytest.approx(np.sum((y - (fixed_b or 0)) ** 2))
        assert bowl.excess(bowl.optimum) < 1e-8 * objective.spread


def test_of_many_best_fits_the_smallest_weights_are_reported():
    x = np.random.RandomState(0).normal(size=(4, 6)) * (1, 10, 1, 0.1, 1, 5)
    y = np.arange(4.0)
    assert regression(x, y).optimum[:6] == pytest.approx(LinearRegression().fit(x, y).coef_)


@pytest.mark.parametrize(("loss", "alpha"), [("sse", 2), ("mse", 40), ("half-mse", 80)])
def test_each_loss_weighs_the_penalty_differently(loss, alpha):
    x = np.random.RandomState(0).normal(size=(20, 3))
    expected = Ridge(alpha).fit(x, y := noisy(x[:, 0]))
    assert regression(x, y, loss=loss, l2=2.0).optimum == pytest.approx([*expected.coef_, expected.intercept_])


def test_a_crushing_penalty_keeps_the_digits_of_the_weights():
    x, y = XS["few"], noisy(XS["few"])
    w = regression(x, y, degree=3, loss="sse", l2=1e60).optimum[:3]
    assert w == pytest.approx(rational_fit(x, y, 3, 1e60)[2], rel=1e-9, abs=0)


@pytest.mark.parametrize("fixed_b", [None, 1.5])
@pytest.mark.parametrize("name", XS)
def test_whitened_descent_reaches_degree_15(name, fixed_b):
    objective = regression(XS[name], noisy(XS[name]), degree=15, fixed_b=fixed_b)
    run, x = descend(objective, Run(learning_rate=0.3, scaling="whiten")), XS[name][:, None]
    assert (SolvedRun.of(run).verdict, run.stable_below) == ("converged", pytest.approx(1))
    assert run.steps < 30
    assert objective.predict(run.fit(-1), x) == pytest.approx(objective.predict(objective.best_fit, x), abs=1e-4)


@pytest.mark.parametrize("l2", [0.0, 0.01])
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(("name", "degree"), [("unit", 15), ("years", 3), ("skewed", 5), ("repeated", 7), ("signs", 4)])
def test_the_bowl_is_the_loss_and_rests_on_the_optimum(name, degree, scaling, l2):
    x, y = XS[name], noisy(XS[name])
    objective = regression(x, y, degree=degree, l2=l2)
    bowl = objective.surface(scaling)
    assert bowl.excess(bowl.optimum) < 1e-12 * objective.spread
    theta = np.append(np.abs(x).max() ** -np.arange(1.0, degree + 1), 0.5)
    by_hand = np.mean((np.polyval([*theta[-2::-1], theta[-1]], x) - y) ** 2) + l2 * theta[:-1] @ theta[:-1]
    assert bowl.loss(bowl.from_data(theta)) == pytest.approx(by_hand, rel=1e-7)


def test_x_that_differs_only_by_rounding_is_one_point():
    objective = regression(np.array([0.1 + 0.2, 0.3, 1, 2]), np.array([0.0, 1, 2, 3]), degree=5, loss="sse")
    assert (objective.rank, objective.best_loss) == (3, pytest.approx(0.5))


def test_reusing_the_rows_changes_nothing():
    first = regression(XS["unit"], noisy(XS["unit"]), degree=4, l2=1.0)
    for model in (Model(4, "sse", 0.1, "standardized-weights"), Model(4), Model(4, fixed_b=0.0), Model(3)):
        reused, fresh = regression_of(first.dataset, model, previous=first), regression_of(first.dataset, model)
        assert (reused.best_loss, *reused.optimum) == (fresh.best_loss, *fresh.optimum)
