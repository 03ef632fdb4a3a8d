import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.base import clone, is_regressor
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

import gd_explorer as gd

pytestmark = pytest.mark.filterwarnings("error")


def sample(seed=0, rows=60, features=3):
    random = np.random.RandomState(seed)
    x = random.normal(size=(rows, features)) @ (np.eye(features) + 1) + 3
    return x, x @ random.normal(size=features) + 5 + random.normal(size=rows)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_defaults_reach_least_squares_in_any_units(seed, intercept):
    x, y = sample(seed, features=1 + seed % 7)
    random = np.random.RandomState(seed)
    units, y_unit = 10.0 ** random.randint(-30, 30, x.shape[1]), 10.0 ** random.randint(-30, 30)
    expected = linear_model.LinearRegression(fit_intercept=intercept).fit(x, y)
    model = gd.LinearRegression(fit_intercept=intercept).fit(x * units, y * y_unit)
    assert model.coef_ * units / y_unit == pytest.approx(expected.coef_, rel=1e-10)
    assert model.intercept_ / y_unit == pytest.approx(expected.intercept_, rel=1e-10)
    assert model.score(x * units, y * y_unit) == pytest.approx(expected.score(x, y))
    assert model.n_iter_ < 100


def test_timestamps():
    seconds = np.arange(50.0)
    model = gd.LinearRegression().fit(1.7e9 + seconds[:, None], 0.25 * seconds + 3)
    assert (model.coef_[0], model.intercept_) == pytest.approx((0.25, 3 - 0.25 * 1.7e9), rel=1e-12)


def test_the_path_is_the_textbook_one():
    x, y = sample()
    with pytest.warns(gd.ConvergenceWarning):
        model = gd.LinearRegression(learning_rate=0.001, scaling="none", max_steps=5).fit(x, y)
    w, b = np.zeros(3), 0.0
    for step in range(6):
        residuals = x @ w + b - y
        assert (*model.coef_path_[step], model.intercept_path_[step]) == pytest.approx((*w, b))
        assert model.loss_path_[step] == pytest.approx(np.mean(residuals**2))
        w, b = w - 0.002 * residuals @ x / len(y), b - 0.002 * residuals.mean()
    assert model.n_iter_ == 5


def test_l2_is_ridge_on_the_mean():
    x, y = sample()
    expected = linear_model.Ridge(alpha=0.5 * len(y)).fit(x, y)
    assert gd.LinearRegression(l2=0.5).fit(x, y).coef_ == pytest.approx(expected.coef_, rel=1e-9)


@pytest.mark.parametrize("l2", [1e-9, 0.1, 1e4])
def test_a_penalty_on_the_breast_cancer_data(l2):
    x, y = load_breast_cancer(return_X_y=True)
    expected = linear_model.Ridge(alpha=l2 * len(y), solver="svd").fit(x, y)
    assert gd.LinearRegression(l2=l2).fit(x, y).predict(x) == pytest.approx(expected.predict(x), abs=1e-8)


@pytest.mark.parametrize("intercept", [True, False])
def test_any_penalty_on_awkward_data_is_ridge(intercept):
    """Columns in wild units, repeated or constant, and often more of them than rows."""
    for seed in range(150):
        random = np.random.RandomState(seed)
        x, y = sample(seed, rows=random.choice([2, 6, 80]), features=random.randint(3, 12))
        if random.rand() < 0.4:
            x[:, 1] = x[:, 0]
        if random.rand() < 0.3:
            x[:, 2] = 7.0
        x *= 10.0 ** random.randint(-3, 4, x.shape[1])
        l2 = 10.0 ** random.randint(-6, 7)
        expected = linear_model.Ridge(alpha=l2 * len(y), fit_intercept=intercept, solver="svd").fit(x, y)
        model = gd.LinearRegression(l2=l2, fit_intercept=intercept).fit(x, y)
        assert model.predict(x) == pytest.approx(expected.predict(x), abs=1e-7 * np.abs(y).max()), seed
        assert model.coef_ == pytest.approx(expected.coef_, abs=1e-5 * np.abs(expected.coef_).max()), seed


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adagrad", "adamax"])
def test_the_automatic_rate_suits_other_optimizers(optimizer):
    x, y = sample()
    model = gd.LinearRegression(optimizer=optimizer).fit(x, 1e6 * y)
    assert model.coef_ / 1e6 == pytest.approx(linear_model.LinearRegression().fit(x, y).coef_, rel=1e-4)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([[1, 1], [2, 2], [4, 4]], [1, 3, 4]),
        ([[1, 7], [2, 7], [4, 7]], [1, 3, 4]),
        ([[1, 5, 2], [2, 0, 3]], [1, 3]),
        ([[1], [2]], [3, 3]),
        ([[1], [2]], [0, 0]),
        ([[2]], [3]),
    ],
)
def test_degenerate_data(x, y):
    expected = linear_model.LinearRegression().fit(x, y).predict(x)
    assert gd.LinearRegression().fit(x, y).predict(x) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"learning_rate": 5}, "Diverged"), ({"max_steps": 2}, "2 steps"), ({"tolerance": 1e6}, "Stalled")],
)
def test_not_converging_warns_with_the_cause(settings, words):
    with pytest.warns(gd.ConvergenceWarning, match=words) as caught:
        model = gd.LinearRegression(**settings).fit(*sample())
    assert caught[0].filename == __file__
    assert np.isfinite(model.coef_).all()


def test_a_column_of_y_gives_the_shapes_of_scikit_learn():
    x, y = sample()
    ours, theirs = (kind().fit(x, y[:, None]) for kind in (gd.LinearRegression, linear_model.LinearRegression))
    for mine, expected in ((ours.coef_, theirs.coef_), (ours.intercept_, theirs.intercept_)):
        np.testing.assert_allclose(mine, expected, strict=True)
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x), strict=True)
    assert ours.score(x, y) == ours.score(x, y[:, None]) == pytest.approx(theirs.score(x, y))


def test_data_frames_keep_their_names():
    x, y = sample()
    frame = pd.DataFrame(x, columns=["a", "b", "c"])
    model = gd.LinearRegression().fit(frame, pd.Series(y))
    assert (list(model.feature_names_in_), model.n_features_in_) == (["a", "b", "c"], 3)
    with pytest.raises(ValueError, match="in that order"):
        model.predict(frame[["b", "a", "c"]])
    assert not hasattr(model.fit(x.tolist(), y.tolist()), "feature_names_in_")


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([[1], [np.nan]], [1, 2], "X has NaN or infinity, first in row 1"),
        ([[1], [2]], [np.inf, 2], "y has NaN or infinity, first in row 0"),
        ([[1], [2]], [1, 2, 3], "2 rows but y has 3"),
        (np.array([1, 2]), [1, 2], r"X.reshape\(-1, 1\) is one feature"),
        ([[1], [2, 3]], [1, 2], "equal length"),
        ([["a"], ["b"]], [1, 2], "real numbers"),
        (np.array([[1j], [2]]), [1, 2], "real numbers"),
        ([], [], "at least one value"),
        ([[1], [2]], None, "y must"),
    ],
)
def test_bad_data_is_named(x, y, words):
    with pytest.raises(gd.InputError, match=words):
        gd.LinearRegression().fit(x, y)


@pytest.mark.parametrize("setting", [{"optimizer": "adamm"}, {"l2": -1}, {"max_steps": 1.5}, {"fit_intercept": "no"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(gd.InputError, match=next(iter(setting))):
        gd.LinearRegression(**setting).fit(*sample())


def test_misuse_is_named():
    with pytest.raises(ValueError, match="not fitted"):
        gd.LinearRegression().predict([[1]])
    with pytest.raises(ValueError, match="expecting 3 features"):
        gd.LinearRegression().fit(*sample()).predict([[1, 2]])
    with pytest.raises(ValueError, match="no parameter alpha"):
        gd.LinearRegression().set_params(alpha=1)


def test_works_inside_scikit_learn():
    x, y = sample()
    assert is_regressor(gd.LinearRegression())
    assert repr(clone(gd.LinearRegression(l2=2.0))) == "LinearRegression(l2=2.0)"
    ours, theirs = (
        cross_val_score(make_pipeline(PolynomialFeatures(2), kind()), x, y)
        for kind in (gd.LinearRegression, linear_model.LinearRegression)
    )
    assert ours == pytest.approx(theirs)
    search = GridSearchCV(gd.LinearRegression(), {"l2": np.array([0.0, 100.0])}).fit(x, y)
    assert search.best_params_ == {"l2": 0.0}
    assert pickle.loads(pickle.dumps(search.best_estimator_)).predict(x) == pytest.approx(search.predict(x))


def test_passes_the_checks_of_scikit_learn():
    with pytest.warns(UserWarning, match="does not inherit"):  # so that it needs no scikit-learn
        results = check_estimator(gd.LinearRegression(), on_fail=None, on_skip=None)
    assert len(results) > 50
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def test_several_targets_are_each_fitted():
    x, y = sample()
    both = pd.DataFrame({"rent": y, "tax": x[:, 0] ** 2})
    ours = gd.LinearRegression().fit(x, both)
    theirs = linear_model.LinearRegression().fit(x, both)
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x), strict=True)
    assert ours.score(x, both) == pytest.approx(theirs.score(x, both))
    assert ours.verdict_ == ["converged", "converged"]
    assert ours.solution(1).scene.data.y_name == "tax"
    assert ours.solution(1).run.w[-1] == pytest.approx(theirs.coef_[1])
    with pytest.raises(gd.InputError, match="1 columns"):
        ours.score(x, y)


@pytest.mark.parametrize("flat", [list, tuple, pd.Series])
def test_a_flat_list_or_series_is_one_feature(flat):
    model = gd.LinearRegression().fit(flat([1, 2, 3]), [5, 7, 9])
    assert model.predict(np.array([10, 20])) == pytest.approx([23, 43])


def test_the_settings_of_the_textbook_loop():
    rows = gd.solve().regression.dataset
    model = gd.LinearRegression(learning_rate=0.01, scaling="none", tolerance=1e-8, max_steps=1e4).fit(rows.x, rows.y)
    assert (model.n_iter_, model.coef_[0], model.intercept_) == pytest.approx((1751, 3.00706277, 4.02145786))


def test_a_fitted_model_is_a_scene_of_the_rows_and_settings_that_it_was_fitted_with(tmp_path):
    x, y = sample()
    frame = pd.DataFrame(x, columns=["a", "b", "c"])
    model = gd.LinearRegression(l2=0.1, optimizer="momentum").fit(frame, pd.Series(y, name="rent"))
    frame.iloc[:] = 0.0
    model.set_params(l2=5.0)
    gd.save(pickle.loads(pickle.dumps(model)), tmp_path / "model.toml")
    solution = gd.solve(gd.load(tmp_path / "model.toml"))
    assert (solution.summary()["x"], solution.summary()["y"]) == (("a", "b", "c"), "rent")
    assert solution.run.w[:100] == pytest.approx(model.coef_path_[:100])
    [table] = gd.export(model, tmp_path / "steps.csv")
    assert pd.read_csv(table)["b"].iloc[-1] == pytest.approx(model.intercept_)
    with pytest.raises(gd.InputError, match="not fitted"):
        gd.export(gd.LinearRegression(), tmp_path / "steps.csv")


def test_a_model_of_many_rows_does_not_keep_them():
    x = np.random.RandomState(0).normal(size=(700_000, 3))
    model = gd.LinearRegression().fit(x, x[:, 0])
    assert len(pickle.dumps(model)) < 20_000
    with pytest.raises(gd.InputError, match="Points"):
        model.solution()


def test_needs_neither_scikit_learn_nor_qt():
    code = "import sys, gd_explorer as gd; gd.LinearRegression().fit([1, 2], [3, 4]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "PySide6"} & set(loaded)
