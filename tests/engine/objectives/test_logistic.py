"""Logistic regression, against PyTorch's paths, scikit-learn's optima and scipy's linear programs."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import brentq, linprog
from scipy.special import expit, log_expit
from shorthand import edited, solved
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

import gd_explorer as gd
from gd_explorer.engine import solving
from gd_explorer.engine.objectives.minima.separation import parted_rows
from gd_explorer.scene.validation import scene_from

TORCH = json.loads((Path(__file__).parent / "pytorch_logistic.json").read_text())


def classified(x, y, **model):
    return gd.solve(gd.Scene(gd.Points(x, y), gd.Model(loss="logistic", **model), (gd.Run(max_steps=0),)))


def solved_on(data, **changes):
    return solved(gd.edit(gd.Scene(), {"data": data}), **changes)


def exam_marks(seed, rows=200):
    random = np.random.RandomState(seed)
    x = random.uniform(30, 100, (rows, 2))
    return x, (random.rand(rows) < expit(0.06 * x.sum(axis=1) - 8)).astype(float)


@pytest.mark.parametrize("case", TORCH["cases"], ids=lambda case: case["run"]["optimizer"])
def test_paths_agree_with_pytorch(case):
    data = {"kind": "points", "x": TORCH["x"], "y": TORCH["y"]}
    settings = case["run"] | {"max_steps": 40, "tolerance": 0.0, "shuffle": False}
    run = gd.solve(scene_from({"data": data, "model": case["model"] | {"loss": "logistic"}, "runs": [settings]})).run
    for step, expected in case["theta_and_loss"].items():
        assert [*run.theta[int(step)], run.loss[int(step)]] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("degree", "l2", "fixed_b"), [(1, 0, None), (1, 0.3, None), (2, 0, None), (2, 1e-3, 0.0)])
def test_optima_agree_with_scikit_learn(seed, degree, l2, fixed_b):
    x, y = exam_marks(seed)
    x /= 10
    columns = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    strength = 1 / (2 * l2 * len(y)) if l2 else np.inf
    theirs = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-14, fit_intercept=fixed_b is None)
    theirs.fit(columns, y)
    optimum = classified(x, y, degree=degree, l2=l2, fixed_b=fixed_b).summary()["optimum"]
    assert [*optimum["w"], optimum["b"]] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], rel=1e-7)
    assert optimum["accuracy"] == theirs.score(columns, y)


def test_scores_on_test_rows_agree_with_scikit_learn():
    solution = solved_on(gd.Classes(n_test=300), learning_rate=1.0)
    rows = solution.classifier.dataset
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14).fit(rows.x, rows.y)
    chances = theirs.predict_proba(rows.test_x)[:, 1]
    assert solution.classifier.probability(solution.classifier.best_fit, rows.test_x) == pytest.approx(chances)
    optimum = solution.summary()["optimum"]
    assert optimum["test_accuracy"] == theirs.score(rows.test_x, rows.test_y)
    assert optimum["test_loss"] == pytest.approx(log_loss(rows.test_y, chances))
    assert solution.classifier.accuracy(solution.run.fit(slice(None))).shape == (solution.run.steps + 1,)


@pytest.mark.parametrize("rows", [2, 7, 8, 9, 511, 512, 513, 2100])
@pytest.mark.parametrize("degree", [0, 1, 5])
def test_the_compiled_loop_keeps_every_digit_at_any_size(rows, degree):
    objective = solved_on(gd.Classes(n=rows), model__degree=degree, model__l2=1e-100, max_steps=0).classifier
    design = np.roll(PolynomialFeatures(degree).fit_transform(objective.dataset.x), -1, axis=1)
    signs = 2 * objective.dataset.y - 1
    surface = objective.surface("none")
    for size in (0, 1e-3, 1, 30, 1e4, 1e30):
        theta = size * np.random.RandomState(rows).normal(size=design.shape[1])
        margins = signs * (design @ theta)
        assert surface.loss(theta) == pytest.approx(-log_expit(margins).mean(), rel=1e-12)
        assert surface.gradient(theta) == pytest.approx(-(signs * expit(-margins)) @ design / rows, rel=1e-11)
        bends = expit(margins) * expit(-margins)
        assert surface.hessian(theta) == pytest.approx((design.T * bends) @ design / rows, rel=1e-9)


@pytest.mark.parametrize("w", [20.0, 100.0, 500.0])
def test_a_tiny_loss_is_not_lost_to_rounding(w):
    surface = classified([-1.0, 1.0], [0, 1]).classifier.surface("none")
    assert surface.loss(np.array([w, 0.0])) == pytest.approx(-log_expit(w), rel=1e-14, abs=0)
    assert surface.gradient(np.array([w, 0.0]))[0] == pytest.approx(-expit(-w), rel=1e-14, abs=0)


@pytest.mark.parametrize("rate", [1e3, 1e30, 1e100])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
def test_no_rate_gives_a_nan(rate, optimizer):
    solution = solved_on(gd.Classes(n_test=9), optimizer=optimizer, learning_rate=rate, max_steps=30)
    assert np.isfinite(solution.run.loss).all()
    assert np.isfinite(solution.classifier.test_log_loss(solution.run.fit(slice(None)))).all()


def parted_by_linear_program(signed):
    """The most rows that can have a margin of 1, while none has a negative one."""
    rows, columns = signed.shape
    bounds = [(None, None)] * columns + [(0, 1)] * rows
    costs = np.append(np.zeros(columns), -np.ones(rows))
    return linprog(costs, np.hstack([-signed, np.eye(rows)]), np.zeros(rows), bounds=bounds).x[columns:] > 0.5


@pytest.mark.parametrize("seed", range(8))
def test_separation_agrees_with_a_linear_program(seed):
    random = np.random.RandomState(seed)
    outcomes = set()
    for _trial in range(25):
        rows = random.randint(2, 30)
        x = random.randint(-2, 3, (rows, random.randint(1, 5))).astype(float)  # on a grid, many rows tie
        z = x @ random.randint(-2, 3, x.shape[1]) + random.choice([0.01, 0.01, 2]) * random.normal(size=rows)
        signed = np.sign(z)[:, None] * np.column_stack([x, np.ones(rows)])
        expected = parted_by_linear_program(signed)
        assert parted_rows(rows, signed.__getitem__).tolist() == expected.tolist()
        outcomes.add((expected.any(), expected.all()))
    assert len(outcomes) == 3


@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-8])
@pytest.mark.parametrize("offset", [0.0, 2000.0])
def test_the_thinnest_gap_is_told_from_the_thinnest_overlap(gap, offset):
    y = [0, 0, 0, 1, 1, 1]
    assert not classified(np.add([-2, -1, 0, gap, 1, 2], offset), y).objective.has_minimum
    assert classified(np.add([-2, -1, gap, 0, 1, 2], offset), y).objective.has_minimum


def test_points_on_the_boundary_set_the_loss_that_is_never_reached():
    solution = classified([1, 2, 2, 2, 3], [0, 0, 1, 1, 1])
    assert solution.summary()["optimum"] is None
    assert solution.objective.best_loss == pytest.approx(-(np.log(1 / 3) + 2 * np.log(2 / 3)) / 5, rel=1e-12)
    assert not len(solution.run.surface.minima)


@pytest.mark.parametrize("l2", [1e-2, 1e-8, 1e-14])
def test_any_penalty_gives_separable_classes_a_minimum(l2):
    best = brentq(lambda w: 2 * l2 * w - expit(-w), 0, 100, xtol=1e-14)
    assert classified([-1, 1], [0, 1], l2=l2).objective.optimum == pytest.approx([best, 0], rel=1e-8, abs=1e-8)


@pytest.mark.parametrize(
    ("low", "high"), [(0, 1), (-1, 1), (2, 4), ("fail", "pass"), ("no", "Yes"), ("否", "是"), ("benign", "Malignant")]
)
def test_any_two_values_are_classes_in_sorted_order(low, high):
    x, y = exam_marks(0, 40)
    solution = classified(x, [high if each else low for each in y])
    assert solution.objective.optimum.tolist() == classified(x, y).objective.optimum.tolist()
    assert solution.classifier.class_names == (str(low), str(high))


def test_true_and_false_are_one_and_zero():
    x, y = exam_marks(0, 40)
    assert classified(x, y == 1).objective.optimum.tolist() == classified(x, y).objective.optimum.tolist()


def test_another_loss_gets_the_values_of_y_back():
    first = classified([1, 2, 3, 4], [2, 4, 2, 4])
    line = solving.solve(edited(first.scene, model__loss="mse"), first)
    assert line.objective.optimum == pytest.approx(np.polyfit([1, 2, 3, 4], [2, 4, 2, 4], 1))


@pytest.mark.parametrize(
    ("y", "cause"), [([1, 2, 3], "has 3: 1, 2, 3"), ([5, 5, 5], "has 1: 5"), (list("abc"), "two words")]
)
def test_another_y_is_refused(y, cause):
    with pytest.raises(gd.InputError, match=cause):
        classified([1, 2, 3], y)


@pytest.mark.parametrize("shape", ["clouds", "rings"])
@pytest.mark.parametrize("features", [1, 2])
def test_generated_classes_overlap_as_asked(shape, features):
    def objective(**data):
        degree = 2 if shape == "rings" else 1
        return solved_on(gd.Classes(shape, features, **data), model__degree=degree, max_steps=0).classifier

    mixed = objective(overlap=0.4, n=5000)
    assert mixed.accuracy(mixed.best_fit) == pytest.approx(0.8, abs=0.02)
    apart = objective(overlap=0.0, n=500)
    assert not apart.has_minimum
    assert apart.accuracy(apart.best_fit) == 1


def test_generated_points_and_the_loss_follow_each_other():
    scene = edited(model__loss="logistic", data__n=30)
    assert scene.data == gd.Classes(features=1, n=30, seed=gd.Generated().seed)
    assert gd.edit(scene, {"data": gd.Generated()}).model.loss == "mse"


def test_too_much_work_is_refused_before_the_optimum_is_sought(monkeypatch):
    monkeypatch.setattr(solving, "regression_of", None)
    with pytest.raises(gd.InputError, match="visits all 100,000 rows"):
        solved_on(gd.Classes(n=100_000), max_steps=1_000_000)


@pytest.mark.parametrize(("features", "degree"), [(2, 2), (2, 4), (3, 3)])
@pytest.mark.parametrize("l2", [0.0, 0.1])
@pytest.mark.parametrize("fixed_b", [None, 0.0])
def test_products_of_features_are_scikit_learns(features, degree, l2, fixed_b):
    data = gd.Generated(w=(1.0, -2.0, 0.5)[:features], x_range=(-1.0, 3.0))
    objective = solved(gd.Scene(data, gd.Model(degree, l2=l2, fixed_b=fixed_b)), max_steps=0).regression
    rows = objective.dataset
    for lower in (1, degree):
        columns = PolynomialFeatures(lower, include_bias=False).fit_transform(rows.x)
        theirs = Ridge(l2 * len(rows.y), solver="svd") if l2 else LinearRegression()
        theirs.set_params(fit_intercept=fixed_b is None).fit(columns, rows.y)
        fit, w = objective.exact(gd.Model(lower, l2=l2, fixed_b=fixed_b))
        assert w == pytest.approx(theirs.coef_, rel=1e-7)
        assert objective.predict(fit, rows.x) == pytest.approx(theirs.predict(columns))


def test_products_of_features_far_from_zero_keep_their_digits():
    x, y = exam_marks(1)
    near = classified(x - 65, y, degree=4).objective
    assert classified(x + 1e5, y, degree=4).objective.best_loss == pytest.approx(near.best_loss, rel=1e-9)


def test_a_degree_does_not_follow_the_data_into_more_features():
    assert edited(edited(model__degree=5), data__w=(1.0, 2.0)).model.degree == 1
    with pytest.raises(gd.InputError, match="285 weights"):
        edited(data__w=(1.0,) * 10, model__degree=3)


@pytest.mark.parametrize("degree", [7, 8, 9])
def test_a_polynomial_parts_classes_only_with_a_root_for_each_change(degree):
    objective = solved_on(gd.Classes(features=1, n=30), model__degree=degree, max_steps=0).classifier
    in_order = objective.dataset.y[np.argsort(objective.dataset.x[:, 0])]
    assert np.count_nonzero(np.diff(in_order)) == 9
    assert objective.has_minimum == (degree < 9)
    assert (objective.accuracy(objective.best_fit) == 1) == (degree == 9)


def test_a_point_far_out_does_not_make_the_others_look_tied():
    near = classified([1, 2, 3, 4], [0, 1, 0, 1]).objective
    far = classified([1, 2, 3, 4, 1e11], [0, 1, 0, 1, 1]).objective
    assert far.has_minimum
    assert far.optimum == pytest.approx(near.optimum, rel=1e-4)
