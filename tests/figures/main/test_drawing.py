"""The pictures are right: judged by geometry, and by the pixels themselves."""

import numpy as np
import pytest
import textbook
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter
from shorthand import solved

import gd_explorer as gd
from gd_explorer.base.formatting import number
from gd_explorer.figures.board import Board, arrange
from gd_explorer.figures.catalog import figure_for
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.contour_map import Ellipses
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.view import Zoom

pytestmark = pytest.mark.usefixtures("qapp")


def board_of(scene, **changes):
    return Board(solved(scene, **changes), QRect(0, 0, 900, 560), LIGHT, on_screen=True)


def painted(board, step, caches=None):
    image = QImage(board.rect.size(), QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    with QPainter(image) as painter:
        board.paint(painter, step, caches)
    return image


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0, "0"), (-1.5, "−1.5"), (101936.73, "101,937"), (2.5e8, "2.5×10⁸"), (1e-6, "10⁻⁶"), (float("inf"), "—")],
)
def test_numbers_read_well(value, text):
    assert number(value) == text


@pytest.mark.parametrize("scaling", ["none", "center", "standardize", "min-max"])
def test_each_contour_is_a_line_of_equal_loss(scaling):
    panel = board_of(gd.Scene(), run__scaling=scaling).places["contour"].panel
    contours = panel.figure.contour_map(panel.canvas)
    x, y = textbook.line_data()
    half, middle = np.ptp(x) / 2, x.min() + np.ptp(x) / 2
    seen = {"none": x, "center": x - x.mean(), "standardize": (x - x.mean()) / x.std(), "min-max": (x - middle) / half}
    assert len(contours.levels) >= 8
    for (ring,), level in zip(contours.bands, contours.levels, strict=True):
        w, b = panel.canvas.value(ring)
        losses = np.mean((np.outer(w, seen[scaling]) + b[:, None] - y) ** 2, axis=1)
        np.testing.assert_allclose(losses, float(level.text), rtol=1e-6)


def test_standardizing_turns_the_canyon_into_a_round_bowl():
    panel = board_of(PRESETS["Lee's Pokémon canyon"], run__scaling="standardize").places["contour"].panel
    ellipses = Ellipses(panel.canvas, *panel.figure.section()[:2])
    width, height = np.ptp(ellipses.outline(8 * ellipses.heights()[0]), axis=0)
    assert width == pytest.approx(height, rel=0.02)


def test_a_round_bowl_is_drawn_the_same_however_a_computer_rounds():
    canvas = board_of(gd.Scene(), run__scaling="standardize").places["contour"].panel.canvas
    errors = np.random.default_rng(0).normal(scale=1e-15, size=(5, 2, 2))
    factors = (np.eye(2) + errors) * canvas.pixels_per_unit
    first, *others = (Ellipses(canvas, factor, np.array([2.0, 7.0])).outline(50.0**2) for factor in factors)
    for other in others:
        np.testing.assert_allclose(other, first, atol=1e-3)


@pytest.mark.parametrize("rate", [0.05, 0.4, 0.5, 1000.0])
def test_the_first_step_is_drawn_where_it_goes_even_if_the_run_overflows(rate):
    board = board_of(gd.Scene(), run__learning_rate=rate, view__layers=("path",), view__panels=("contour",))
    w, b, _ = textbook.descend(*textbook.line_data(), rate, 1)[1]
    x, y = board.places["contour"].panel.canvas.px(*np.array([w, b]) * min(0.5, 2 / w))
    colour = QColor(painted(board, board.solution.last_step).pixel(int(x), int(y)))
    assert colour.red() > 200 > 150 > colour.green() > colour.blue()


def test_a_line_too_steep_to_draw_is_said_to_be_out_of_view(monkeypatch):
    written = []
    monkeypatch.setattr(Canvas, "text", lambda self, text, *place, **style: written.append(text))
    board = board_of(PRESETS["Lee's Pokémon canyon"], run__learning_rate=1e-5, view__panels=("fit",))
    painted(board, board.solution.last_step)
    assert "out of view" in written


def test_the_frame_holds_still_while_the_rate_changes():
    frames = {board_of(gd.Scene(), run__learning_rate=rate).places["contour"].panel.axes for rate in (1e-3, 0.4, 9.0)}
    assert len(frames) == 1


def test_kept_layers_give_the_same_picture_as_a_fresh_one():
    board, caches = board_of(gd.Scene(runs=(gd.Run(), gd.Run(learning_rate=0.4)))), {}
    for step in (0, 5, 40, 3, 900):
        assert painted(board, step, caches) == painted(board, step, {})


def test_a_lone_outlier_shows_in_a_large_cloud():
    x = np.random.RandomState(0).normal(size=20_000)
    board = board_of(gd.Scene(gd.Points([*x, 0.0], [*x, 30.0])), view__layers=("data",), view__panels=("fit",))
    spot = board.places["fit"].panel.canvas.px(0.0, 30.0)
    assert QColor(painted(board, 0).pixel(int(spot[0]), int(spot[1]))).lightness() < 215


@pytest.mark.parametrize("count", range(1, 7))
@pytest.mark.parametrize("size", [(1000, 560), (500, 700)])
def test_panels_tile_the_board(count, size):
    cells = arrange(count, QRect(0, 0, *size))
    assert sum(cell.width() * cell.height() for cell in cells) == size[0] * size[1]
    assert not any(a.intersects(b) for i, a in enumerate(cells) for b in cells[:i])


AWKWARD = {
    "overflow": gd.Scene(runs=(gd.Run(learning_rate=1e3, optimizer="momentum"), gd.Run(batch_size=3, learning_rate=9))),
    "no steps": gd.Scene(runs=(gd.Run(max_steps=0),)),
    "all hidden": gd.Scene(runs=(gd.Run(hidden=True),)),
    "one point": gd.Scene(gd.Points([2], [3])),
    "zeros": gd.Scene(gd.Points([0, 0], [0, 0])),
    "huge": gd.Scene(gd.Points([1e12, 1e12 + 1, 1e12 + 3], [1e-12, 3e-12, 2e-12]), gd.Model(l2=1)),
    "degree 15": gd.Scene(gd.Generated(n=9, n_test=9), gd.Model(degree=15), (gd.Run(max_steps=99, scaling="whiten"),)),
    "sliced": gd.Scene(gd.Generated(w=[1, 2, 3]), runs=(gd.Run(learning_rate=9),), view=gd.View(others="current")),
    "huber": gd.Scene(model=gd.Model(loss="huber", l2=0.1), runs=(gd.Run(optimizer="newton"), gd.Run(batch_size=3))),
    "huber on one point": gd.Scene(gd.Points([2], [3]), gd.Model(loss="huber")),
    "huber on zeros": gd.Scene(gd.Points([0, 0], [0, 0]), gd.Model(loss="huber")),
    "huber, flat": gd.Scene(gd.Points([0, 0, 1, 1], [0, 9, 0, 9]), gd.Model(loss="huber")),
    "huber, sliced": gd.Scene(
        gd.Generated(w=[1, 2, 3]), gd.Model(loss="huber", l2=1), (gd.Run(learning_rate=9),), gd.View(others="current")
    ),
    "huber, zoomed to nothing": gd.Scene(
        model=gd.Model(loss="huber"), view=gd.View(zooms=(Zoom("contour", (0, 0), (-1e308, 1e308)),))
    ),
    "degree 0": gd.Scene(model=gd.Model(degree=0)),
    "off the landscape": gd.Scene(gd.Landscape("beale"), runs=(gd.Run(learning_rate=1, max_steps=50),)),
    "zoomed to nothing": gd.Scene(view=gd.View(zooms=tuple(Zoom(name, (0, 0), (-1e308, 1e308)) for name in PANELS))),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("log_loss", [False, True])
def test_every_panel_draws_awkward_scenes_without_nan(name, log_loss, monkeypatch):
    written, write = [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda self, text, *a, **k: (written.append(text), write(self, text, *a, **k)))
    scene = gd.edit(AWKWARD[name], {"view.layers": tuple(LAYERS), "view.log_loss": log_loss, "view.data_sets": 5})
    solution = gd.solve(scene)
    for panel in ("loss",) if log_loss else PANELS:
        if figure_for(panel, solution):
            board = board_of(scene, view__panels=(panel,))
            for step in (0, min(1, solution.last_step), solution.last_step):
                painted(board, step)
    assert written
    assert not [text for text in written if {"nan", "inf"} & set(text.lower().replace("−", " ").split())]


def test_the_way_ahead_is_back_when_a_board_that_began_at_its_end_steps_back():
    board, caches = board_of(gd.Scene(runs=(gd.Run(), gd.Run(optimizer="momentum")))), {}
    painted(board, board.solution.last_step, caches)
    assert painted(board, 2, caches) == painted(board, 2, {})
