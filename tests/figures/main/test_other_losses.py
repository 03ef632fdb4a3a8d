"""The fit and the contours under a loss that is no bowl, judged against the Huber loss written out by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter
from shorthand import solved

import gd_explorer as gd
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.main.maps.traced_contours import PlaneWindow, trace_contours
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.presets import PRESETS

pytestmark = pytest.mark.usefixtures("qapp")
SCENES = {
    "line": gd.Scene(),
    "outlier": PRESETS["An outlier"],
    "canyon": PRESETS["Lee's Pokémon canyon"],
    "flat bottom": gd.Scene(gd.Points([0, 0, 1, 1], [0, 9, 0, 9])),
    "line of minima": gd.Scene(gd.Points([2], [3])),
}
PIXELS = 500


def huber(solution, theta, delta=1.0):
    dataset = solution.regression.dataset
    sizes = np.abs(theta[..., :-1] @ dataset.x.T + theta[..., -1:] - dataset.y)
    return np.where(sizes <= delta, sizes**2 / 2, delta * (sizes - delta / 2)).mean(axis=-1)


def is_inside(ring, spots):
    """By counting the edges that a ray to the right crosses."""
    (x0, y0), (x1, y1) = ring[:-1].T, ring[1:].T
    x, y = spots[:, :1], spots[:, 1:]
    with np.errstate(all="ignore"):
        return (((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) / (y1 - y0) * (x1 - x0))).sum(axis=1) % 2 == 1


def losses_of(contours, window):
    return [window.surface.best_loss + level.excess for level in contours.levels]


def assert_true_to_a_pixel(contours, window, loss):
    """Each spot is on the right side of each ring, unless that contour passes within a pixel of it."""
    corner, opposite = np.array([window.x, window.y]).T
    spots = corner + np.random.RandomState(0).uniform(size=(3000, 2)) * (opposite - corner)
    angles = np.linspace(0, 2 * np.pi, 24)
    around = loss(spots[:, None] + np.column_stack([np.cos(angles), np.sin(angles)]) * (opposite - corner) / PIXELS)
    assert len(contours.rings) >= 3
    for ring, level in zip(contours.rings, losses_of(contours, window), strict=True):
        inside = is_inside(ring, spots)
        assert (around[inside].min(axis=1) <= level).all()
        assert (around[~inside].max(axis=1) >= level).all()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(list(SCENES)), st.floats(-4, 4), st.floats(-1, 1), st.sampled_from([0, 0.3, 4, 3000]))
def test_contours_are_true_at_any_zoom(name, power, stretch, sizes_away):
    solution = solved(SCENES[name], model__loss="huber", max_steps=0)
    half = 10.0 ** np.array([power, power + stretch])
    if name == "flat bottom":  # see more than the bottom
        half += 20
    centre = solution.run.surface.optimum + sizes_away * half * (1, -0.6)
    x, y = (tuple(ends) for ends in np.column_stack([centre - half, centre + half]))
    window = PlaneWindow(solution.run.surface, (0, 1), x, y)
    assert_true_to_a_pixel(trace_contours(window, unwatched), window, lambda spots: huber(solution, spots))


def test_a_slice_away_from_the_minimum_is_true_and_finds_its_own_lowest_spot():
    solution = solved(gd.Scene(gd.Generated(w=[1, 2, 3])), model__loss="huber", max_steps=0)
    window = PlaneWindow(solution.run.surface, (0, 1), (-20, 20), (-20, 20), held=(0, 0, -4, 1))

    def loss(spots):
        return huber(solution, np.concatenate([spots, np.broadcast_to((-4, 1), spots.shape)], axis=-1))

    contours = trace_contours(window, unwatched)
    assert_true_to_a_pixel(contours, window, loss)
    grid = np.stack(np.meshgrid(*[np.linspace(-20, 20, 201)] * 2), axis=-1)
    assert solution.objective.best_loss + contours.lowest == pytest.approx(loss(grid).min(), rel=0.01)


@pytest.fixture
def drawn(monkeypatch):
    """Paints a panel of a scene, and returns the panel with what it wrote."""
    written = []
    monkeypatch.setattr(Canvas, "text", lambda self, text, *place, **style: written.append(text))

    def draw(scene, name, **changes):
        written.clear()
        board = Board(solved(scene, view__panels=(name,), **changes), QRect(0, 0, 900, 560), LIGHT)
        image = QImage(board.rect.size(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            board.paint(painter, 0)
        return board.panels[name], list(written)

    return draw


def test_many_rows_are_traced_as_a_study_that_a_new_rate_does_not_repeat():
    scene = gd.Scene(gd.Generated(n=20_000), gd.Model(loss="huber"), (gd.Run(max_steps=5),))
    asked = []
    for rate in (0.01, 0.02):
        board = Board(solved(scene, learning_rate=rate), QRect(0, 0, 900, 560), LIGHT, studies=asked.append)
        assert "contour" not in board.panels
    assert asked[0] == asked[1]
    window = asked[0].arguments[0]
    contours = asked[0].run(unwatched)
    for ring, level in zip(contours.rings, losses_of(contours, window), strict=True):
        seen = ring[((ring > (window.x[0], window.y[0])) & (ring < (window.x[1], window.y[1]))).all(axis=1)]
        np.testing.assert_allclose(huber(board.solution, seen[::7]), level, rtol=0.03)


def test_the_subtitle_and_the_readout_agree_on_where_the_other_parameters_are(drawn):
    panel, written = drawn(gd.Scene(gd.Generated(w=[1, 2, 3])), "contour", model__loss="huber", view__others="current")
    assert "held where the run is" in " ".join(written)
    solution = panel.figure.solution
    point = np.array([5, -1, *solution.run.z[0, 2:]])
    readout = panel.figure.hover(panel.canvas, Pointer(panel.canvas.px(5, -1), 0))
    assert readout.startswith(f"L = {huber(solution, point):.5g},")


def test_only_the_least_squares_line_is_called_so(drawn, monkeypatch):
    labelled = {}
    monkeypatch.setattr(
        Canvas,
        "label_along",
        lambda canvas, text, points, *style: labelled.update({text: np.polyfit(*canvas.value(points), 1)}),
    )
    scene = PRESETS["An outlier"]
    panel, _written = drawn(scene, "fit", model__loss="huber")
    assert labelled["least squares"] == pytest.approx(np.polyfit(scene.data.x, scene.data.y, 1))
    solution, best = panel.figure.solution, labelled["exact fit"]
    nudged = best + np.random.RandomState(0).normal(0, 1e-3, (50, 2))
    assert (huber(solution, nudged) > huber(solution, best)).all()


@pytest.mark.parametrize(("loss", "squares"), [(gd.Model().loss, 12), ("huber", 0)])
def test_squares_are_drawn_only_where_their_areas_are_the_loss(drawn, monkeypatch, loss, squares):
    boxes = []
    monkeypatch.setattr(Canvas, "rectangle", lambda self, *box: boxes.append(box))
    drawn(PRESETS["An outlier"], "fit", model__loss=loss, view__layers=("data", "line", "squares"))
    assert len(boxes) == squares
