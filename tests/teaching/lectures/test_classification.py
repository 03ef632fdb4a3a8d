"""What the lessons on classification claim, checked with numpy alone."""

import numpy as np
import pytest
from pytest import approx

import gd_explorer as gd


@pytest.fixture(scope="module")
def pages(request):
    return [None, *gd.load_lecture(request.param).pages]


def newton(x, y, l2=0.0):
    """The weights, and then the intercept, with the least log loss."""
    design = np.column_stack([x, np.ones(len(y))])
    penalty = 2 * l2 * np.diag([1.0] * (design.shape[1] - 1) + [0.0])
    theta = np.zeros(design.shape[1])
    for _ in range(150):
        p = np.exp(-np.logaddexp(0, -design @ theta))
        hessian = design.T * (p * (1 - p)) @ design / len(y) + penalty
        theta -= 0.3 * np.linalg.solve(hessian, design.T @ (p - y) / len(y) + penalty @ theta)
    return theta


def rows_of(page):
    return np.array(page.scene.data.x), np.array(page.scene.data.y)


@pytest.mark.parametrize("pages", ["no-classifier"], indirect=True)
def test_one_far_tumor_moves_the_lines_threshold_and_not_the_sigmoids(pages):
    thresholds, missed = [], []
    for x, y in map(rows_of, pages[1:3]):
        w, b = np.polyfit(x, y, 1)
        thresholds.append((0.5 - b) / w)
        missed.append(int(((x < thresholds[-1]) & (y == 1)).sum()))
    assert missed == [1, 4]
    assert f"from {thresholds[0]:.2f} to {thresholds[1]:.2f} cm" in pages[2].prediction.explanation
    for x, y in map(rows_of, pages[3:5]):
        w, b = newton(x, y)
        assert f"at {-b / w:.2f} cm" in pages[3].text
        assert ((w * x + b > 0) != y).sum() == 2


@pytest.mark.parametrize("pages", ["logistic-descent"], indirect=True)
def test_descent_needs_scaling_and_separable_classes_need_a_penalty(pages):
    x, y = rows_of(pages[1])
    *w, b = newton(x, y)
    assert f"to {np.mean((x @ w + b > 0) == y):.0%}" in pages[1].ending
    raw, scaled = gd.solve(pages[2].scene).runs
    assert scaled.theta[-1] == approx([*w, b], rel=1e-4)
    assert raw.steps == 10_000 and raw.loss[-1] > 0.6
    separable = gd.solve(pages[4].scene).run
    assert separable.verdict == "no-minimum" and (np.diff(separable.theta[:, 0]) > 0).all()
    assert gd.solve(pages[5].scene).run.theta[-1] == approx(newton(*rows_of(pages[5]), l2=0.2), rel=1e-4)
    assert not pages[5].is_done(gd.edit(pages[5].scene, {"model.l2": 0.0}))


def accuracies(page):
    """Of the exact fit, in training and in test."""
    model = page.scene.model
    dataset = gd.solve(page.scene).objective.dataset
    powers = [(i, total - i) for total in range(1, model.degree + 1) for i in range(total + 1)]
    training, test = (np.prod(x[:, None] ** np.array(powers), axis=2) for x in (dataset.x, dataset.test_x))
    *w, b = newton(training, dataset.y, model.l2)
    return [np.mean((x @ w + b > 0) == y) for x, y in ((training, dataset.y), (test, dataset.test_y)) if len(y)]


@pytest.mark.parametrize("pages", ["curved-boundaries"], indirect=True)
def test_the_rings_are_underfitted_overfitted_and_mended(pages):
    line, circle, wild, tamed, crushed = map(accuracies, pages[1:])
    assert line[0] < 0.6 and f"{line[0]:.0%}" in pages[1].text
    assert f"{circle[0]:.0%}" in pages[2].ending
    assert wild[0] == 1 > circle[0] and f"only {wild[1]:.0%}" in pages[3].prediction.explanation
    assert tamed[1] > wild[1] + 0.1 and f"{tamed[1]:.0%}" in pages[4].text
    assert crushed[1] < 0.8 and f"{crushed[1]:.0%}" in pages[5].text
