"""The views that explain: whole, finite and within their panels, whatever the run does."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from shorthand import edited

import gd_explorer as gd
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_classes, figure_for
from gd_explorer.figures.figure import Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.theme import LIGHT, TEXT, text_width
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import Generated, Points, Scene
from gd_explorer.scene.view import View

pytestmark = pytest.mark.usefixtures("qapp")


def board_of(scene, panel, size=(490, 270)):
    return Board(gd.solve(edited(scene, view__panels=(panel,))), QRect(0, 0, *size), LIGHT)


@pytest.fixture
def written(monkeypatch):
    """Paints a board, and returns each text with its box and its size on the picture."""
    texts, write = [], Canvas.text

    def record(canvas, text, at, colour, anchor=(0, 0.5), size=TEXT, bold=False):
        width, transform = text_width(text, size, bold), canvas.device._painter.transform()
        box = QRectF(at[0] - anchor[0] * width, at[1] - anchor[1] * size, width, size)
        texts.append((text, transform.mapRect(box), size * abs(transform.determinant()) ** 0.5))
        write(canvas, text, at, colour, anchor, size, bold)

    def paint(board, step):
        texts.clear()
        image = QImage(board.rect.size(), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            board.paint(painter, step)
        return [entry for entry in texts if entry[0].strip("ˆ")]

    monkeypatch.setattr(Canvas, "text", record)
    return paint


AWKWARD = {
    "zigzag": edited(learning_rate=0.45),
    "overflow": edited(learning_rate=1e60, optimizer="momentum"),
    "overflow of one parameter": edited(learning_rate=1e30, model__fixed_b=4.0),
    "overflow on a landscape": edited(PRESETS["Beale"], learning_rate=5.0),
    "one point": edited(Scene(Points((1.0,), (2.0,))), optimizer="nesterov"),
    "equal x": edited(Scene(Points((2.0, 2.0, 2.0), (1.0, 2.0, 3.0))), scaling="standardize"),
    "all zero": edited(Scene(Points((0.0, 0.0), (0.0, 0.0))), optimizer="adagrad"),
    "near 1e12": Scene(Points((1e12, 1e12 + 1, 1e12 + 3), (1e12, 2e12, 4e12))),
    "degree 0": edited(model__degree=0, scaling="whiten", model__l2=1.0),
    "many": edited(Scene(Generated(w=(1.0,) * 12)), optimizer="adam", batch_size=7, view__parameters=(3, 12)),
    "frozen intercept": edited(optimizer="adadelta", intercept_rate_factor=0.0, schedule="cosine"),
    "hidden": edited(hidden=True),
    "peak": edited(PRESETS["Double well"], run__start__w=(0.17,), view__notation="theta"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_survives_awkward_scenes(name, written):
    scene = edited(AWKWARD[name], max_steps=30)
    for panel in (
        panel
        for panel, kinds in figure_classes().items()
        for kind in kinds
        if re.search("descent|step|profile", kind.__module__) and kind.applies(gd.solve(scene))
    ):
        board = board_of(scene, panel, (330, 250))
        for step in (0, board.solution.last_step):
            texts = written(board, step)
            assert len(texts) >= 3
            for text, box, size in texts:
                assert not re.search(r"\b(nan|inf)\b", text), panel
                assert size >= TEXT - 1e-6
                assert QRectF(board.rect).adjusted(-1, -1, 1, 1).contains(box), (panel, text)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_worked_step_keeps_the_update_and_never_overlaps(optimizer, written):
    plain = edited(optimizer=optimizer, max_steps=40)
    busy = edited(plain, scaling="standardize", batch_size=7, schedule="exponential", model__l2=0.1, learning_rate=1e4)
    for scene in (plain, busy):
        counts = []
        for size in ((330, 250), (490, 270), (1010, 568)):
            board = board_of(scene, "step", size)
            texts = written(board, 39)
            for index, (text, box, _size) in enumerate(texts):
                assert QRectF(board.rect).contains(box), text
                assert not [other for other, room, _size in texts[:index] if room.intersects(box)], text
            assert sum(text == "←" for text, _box, _size in texts) >= 2
            counts.append(len(texts))
        assert counts[-1] > counts[0]


def test_the_default_panel_shows_the_first_step_by_hand(written):
    texts = [text for text, _box, _size in written(board_of(Scene(), "step"), 0)]
    assert {"2/100 · (−797.684)", "= −15.9537", "0 − 0.01 · (−15.9537)", "= 0.159537", "53.1604 → 48.7631"} <= {*texts}


def test_the_panel_of_the_default_window_shows_a_row_and_says_that_there_is_more(written):
    texts = {text for text, _box, _size in written(board_of(Scene(), "step", (490, 291)), 0)}
    assert {"8.91413", "−8.91413", "−797.684", "abridged"} <= texts


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_alone_the_panel_shows_the_working_of_every_line(optimizer, written):
    board = board_of(edited(optimizer=optimizer, max_steps=9), "step", (980, 564))
    texts = [text for text, _box, _size in written(board, 7)]
    stages = board.places["step"].panel.figure.worked.stages
    assert "abridged" not in texts
    worked = [line for stage in stages[:-1] for line in stage.lines if line.working is not None]  # a matrix has none
    assert sum(text.startswith("= ") for text in texts) == len(worked) >= 5


@pytest.mark.parametrize("scene", [edited(learning_rate=0.5), edited(PRESETS["Rosenbrock"], learning_rate=0.01)])
def test_the_slices_keep_a_diverging_run_in_frame(scene, monkeypatch):
    held, board = [], board_of(scene, "slices")
    monkeypatch.setattr(Canvas, "marker", lambda canvas, at, fill, *rest: held.append((fill, canvas.holds(at))))
    image = QImage(board.rect.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for step in range(6):
            board.paint(painter, step)
    assert [inside for fill, inside in held if fill == LIGHT.run(0)] == [True] * 12


def test_the_floor_of_rosenbrocks_mesh_has_one_dip():
    spots, excess = board_of(PRESETS["Rosenbrock"], "surface").places["surface"].panel.figure.mesh
    floor = excess.min(axis=1)[np.abs(spots[:, 0, 0]) < 1.7]
    assert np.count_nonzero(np.diff(np.diff(floor) > 0)) == 1


def test_an_edit_of_the_rate_typesets_nothing(written):
    written(board_of(Scene(), "step"), 0)
    before = typeset.cache_info().misses
    written(board_of(edited(learning_rate=0.3, data__n=17), "step"), 0)
    assert typeset.cache_info().misses == before


def test_views_apply_only_where_they_make_sense():
    line, single = gd.solve(Scene()), gd.solve(edited(model__fixed_b=4.0))
    assert not any(figure_for(panel, single) for panel in ("slices", "taylor", "surface", "momentum-map"))
    assert figure_for("contour", single) is not figure_for("contour", line)
    assert figure_for("momentum-map", gd.solve(edited(optimizer="nesterov")))


def test_the_slices_name_slope_and_distance(written):
    texts = {text for text, _box, _size in written(board_of(PRESETS["Stretched bowl"], "slices"), 0)}
    assert {"slope 6, curvature 2", "◇ lies 3 away", "slope 100, curvature 200", "◇ lies 0.5 away"} <= texts


def test_the_taylor_circle_is_round_and_tells_both_changes():
    panel = board_of(edited(view__taylor_radius=10.0), "taylor").places["taylor"].panel
    assert "predicted −212.0, true +4.605" in panel.figure.subtitle(0)
    assert panel.canvas.pixels_per_unit[0] == pytest.approx(-panel.canvas.pixels_per_unit[1])
    assert panel.canvas.holds(panel.canvas.px(np.array([-10, 10]), np.array([-10, 10]))).all()


def test_the_taylor_circles_handles_set_its_radius_and_direction():
    panel = board_of(edited(view__taylor_radius=1.0), "taylor").places["taylor"].panel
    inside, rim, tip = panel.figure.handles(panel.canvas, 0, False)
    assert np.hypot(rim.x, rim.y) == pytest.approx(1)
    assert rim.moved(0, 3.0, -4.0) == {"view.taylor_radius": 5.0}
    assert inside.moved(panel.canvas.px(0, 0), panel.canvas.px(0, -0.5)) == {"view.taylor_angle": -90.0}
    assert tip.moved(-2.0, 0.0) == {"view.taylor_radius": 2.0, "view.taylor_angle": 180.0}
    assert tip.moved(*tip.at) == {"view.taylor_radius": 1.0, "view.taylor_angle": None}


def test_a_click_on_the_momentum_map_gives_the_run_that_it_promised():
    scene = edited(optimizer="momentum", max_steps=200)
    panel = board_of(scene, "momentum-map").places["momentum-map"].panel
    pointer = Pointer(panel.canvas.px(0.2, 0.5), 0)
    run = gd.solve(gd.edit(scene, panel.figure.click(panel.canvas, pointer))).run
    assert (run.spec.learning_rate, run.spec.beta) == pytest.approx((0.2, 0.5), rel=0.11)
    assert panel.figure.hover(panel.canvas, pointer).endswith(f": {run.converged_at} steps")


@pytest.mark.parametrize("panel", ["surface", "step"])
def test_exports_are_vectors(panel):
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        board_of(Scene(), panel).paint(painter, 10)
    content = bytes(buffer.data())
    assert b"<path" in content
    assert b"<image" not in content


def test_rates_fall_back_when_the_view_names_a_fixed_intercept(written):
    scene = Scene(model=gd.Model(degree=5, fixed_b=0.0), runs=(gd.Run(optimizer="adam"),), view=View(parameters=(0, 5)))
    board = board_of(scene, "rates")
    written(board, 1)
    assert re.findall(r"η\((.*?)\)", board.places["rates"].panel.figure.subtitle(1)) == ["w₁", "w₂"]
