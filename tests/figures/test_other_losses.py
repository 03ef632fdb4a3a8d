"""The descent and model figures under a loss with no bowl, and under a rule that uses the curvature."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRect

import gd_explorer as gd
from gd_explorer.engine.solving import solve
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")

X = np.linspace(0, 2, 12)
Y = np.where(np.arange(12) == 9, -15.0, 3 * X + 4 + np.sin(9 * X))
HUBER = gd.Model(loss="huber")
SHORT = (gd.Run(learning_rate=0.2, max_steps=20),)
OUTLIER = gd.Scene(gd.Points(tuple(X), tuple(Y)), HUBER, SHORT)


def figure_of(scene, panel):
    solution = solve(gd.edit(scene, {"view.panels": (panel,)}))
    return Board(solution, QRect(0, 0, 500, 360), LIGHT).panels[panel].figure


def huber(residuals):
    size = np.abs(residuals)
    return np.where(size <= 1, size**2 / 2, size - 0.5).mean(axis=-1)


def reweighted_fit(degree, l2=0.0):
    """Huber's fit by reweighted least squares, with the highest power first."""
    design = np.vander(X, degree + 1)
    penalty = 2 * len(X) * l2 * np.diag([1.0] * degree + [0.0])
    weights = np.ones(len(X))
    for _ in range(2000):
        fit = np.linalg.solve(design.T * weights @ design + penalty, design.T * weights @ Y)
        weights = 1 / np.maximum(np.abs(design @ fit - Y), 1)
    return fit


def test_the_surface_has_the_heights_of_the_loss():
    figure = figure_of(OUTLIER, "surface")
    spots, excess = figure.mesh
    assert excess + figure.objective.best_loss == pytest.approx(huber(spots[..., :1] * X + spots[..., 1:] - Y))


def test_the_surface_of_more_parameters_says_that_its_distances_are_rough():
    assert "rough distances" in figure_of(gd.edit(OUTLIER, {"model.degree": 2}), "surface").subtitle(0)


def test_the_errors_by_degree_are_those_of_the_losss_own_fits():
    by_hand = [np.mean((np.polyval(reweighted_fit(degree), X) - Y) ** 2) for degree in range(4)]
    assert figure_of(OUTLIER, "by-degree").errors.training[:4] == pytest.approx(by_hand, rel=1e-6)


def test_the_weights_by_penalty_are_those_of_the_losss_own_fits():
    figure = figure_of(OUTLIER, "weight-paths")
    by_hand = [reweighted_fit(1, l2)[0] for l2 in figure.settings[::20]]
    assert figure.weights[::20, 0] == pytest.approx(by_hand, rel=1e-6)


@pytest.mark.parametrize(
    ("panel", "changes"),
    [("by-degree", {"model.degree": 3}), ("by-lambda", {"model.l2": 0.1}), ("weight-paths", {"model.l2": 0.1})],
)
def test_dragging_a_setting_keeps_its_study(panel, changes):
    before = solve(OUTLIER)
    after = solve(gd.edit(OUTLIER, changes), before)
    first, second = (figure_for(panel, solution)(solution).study() for solution in (before, after))
    assert first is not None
    assert {first} == {second}


def test_bias_and_variance_need_squared_error():
    solution = solve(gd.Scene(model=HUBER, runs=SHORT))
    assert not any(figure_for(panel, solution) for panel in ("ghosts", "dartboard", "bias-variance"))


def test_over_many_rows_a_figure_works_in_a_study_or_does_not_apply():
    scene = gd.Scene(gd.Generated(n=100_000), HUBER, SHORT)
    solution = solve(scene)
    for panel in ("surface", "rates", "by-degree", "by-lambda", "weight-paths"):
        assert figure_for(panel, solution)(solution).study()
    for panel in ("slices", "taylor"):
        assert not figure_for(panel, solution)
        assert figure_for(panel, solve(replace(scene, model=gd.Model())))


def test_no_rate_is_called_best_when_none_takes_a_step():
    figure = figure_of(gd.Scene(gd.Points((1.0, 2.0), (9.0, 8.0)), HUBER, (gd.Run(optimizer="newton"),)), "sweep")
    assert figure.best is None
    assert figure.subtitle(0).startswith("every rate tried ends alike: Stalled")


def test_a_sharp_valley_is_drawn_in_3d_though_two_ladders_share_a_contour(tmp_path, qapp):
    run = gd.Run(learning_rate=0.34, scaling="min-max", max_steps=20)
    scene = gd.Scene(gd.Classes(n=30, seed=17), gd.Model(loss="logistic", l1=100.0), run)
    (path,) = gd.export(scene, tmp_path / "surface.svg", panels=["surface"], size="640x480")
    assert "Loss surface" in path.read_text(encoding="utf-8")
