"""The map agrees with the player, and what is written on it covers nothing."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QImage, QPainter
from shorthand import solved

import gd_explorer as gd
from gd_explorer.figures.board import Board
from gd_explorer.figures.figure import Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.presets import PRESETS

pytestmark = pytest.mark.usefixtures("qapp")
TWO_SCALES = gd.Scene(gd.Generated(w=(3.0, 0.1), scales=(1.0, 30.0)), runs=(gd.Run(learning_rate=0.0006),))


def drawn(scene, name="contour", step=0, **changes):
    board = Board(solved(scene, view__panels=(name,), **changes), QRect(0, 0, 640, 520), LIGHT)
    image = QImage(board.rect.size(), QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    with QPainter(image) as painter:
        board.paint(painter, step)
    return board.panels[name], image


def loss_by_hand(solution, run, step):
    theta = run.surface.to_data(run.z[step])
    dataset = solution.regression.dataset
    sizes = np.abs(dataset.x @ theta[:-1] + theta[-1] - dataset.y)
    if solution.scene.model.loss == "huber":
        return np.where(sizes <= 1, sizes**2 / 2, sizes - 0.5).mean()
    return np.mean(sizes**2)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([0.2, 1.0, 3.0]), min_size=1, max_size=5),
    st.sampled_from(["mse", "huber"]),
    st.sampled_from(["none", "standardize"]),
    st.sampled_from([0, 10]),
    st.integers(0, 99),
)
def test_the_readout_under_every_head_is_that_runs_loss(scales, loss, scaling, batch, seed):
    data = gd.Generated(w=tuple(range(1, len(scales) + 1)), scales=tuple(scales), seed=seed)
    first = gd.Run(learning_rate=0.01, scaling=scaling, batch_size=batch, max_steps=40)
    panel, _image = drawn(gd.Scene(data, gd.Model(loss=loss), (first, gd.Run(optimizer="adam", max_steps=40))))
    solution = panel.figure.solution
    for track in panel.tracks:
        for step in (0, 1, 7, 40):
            if track.path.run and np.hypot(*(track.points[step] - panel.canvas.px(*panel.figure.spot(0, step)))) <= 4:
                continue  # under the chosen run's head
            readout = panel.figure.hover(panel.canvas, Pointer(track.points[step], step))
            said = float(readout.split(" = ")[1].split(",  ")[0].replace(",", ""))
            assert said == pytest.approx(loss_by_hand(solution, solution.runs[track.path.run], step), rel=1e-4)


@pytest.mark.parametrize("loss", ["mse", "huber"])
@pytest.mark.parametrize("scene", [TWO_SCALES, gd.Scene(gd.Generated(w=(3.0, 1.0, -2.0, 0.5))), gd.Scene()])
def test_a_falling_loss_never_climbs_the_colours(scene, loss):
    panel, image = drawn(scene, model__loss=loss, view__layers=("contours",))
    figure = panel.figure
    tones = {LIGHT.ground(tone): tone for tone in figure.contour_map(panel.canvas).tones}
    assert (np.diff(figure.run.loss) <= 1e-12).all()
    under = [image.pixelColor(int(x), int(y)).name() for x, y in panel.canvas.px(*figure.spots(0).T)]
    met = [tones[colour] for colour in under if colour in tones]  # and not on a line or a label
    assert len(set(met)) >= 3
    assert met == sorted(met, reverse=True)


def test_the_start_of_many_parameters_lands_where_it_is_dragged():
    panel, _image = drawn(TWO_SCALES)
    moved, _image = drawn(gd.edit(TWO_SCALES, panel.figure.start_at(0, 0.2, 3.0)))
    assert moved.figure.spot(0, 0) == pytest.approx((0.2, 3.0))


@pytest.mark.parametrize("scene", [gd.Scene(), TWO_SCALES, PRESETS["Lee's Pokémon canyon"]])
def test_one_frame_holds_the_first_step_of_every_stable_rate_and_little_more(scene):
    slow, _image = drawn(scene, max_steps=5)
    limit = 2 / slow.figure.surface.curvatures(slow.figure.surface.optimum)[0][0]
    fast, _image = drawn(scene, max_steps=5, learning_rate=0.99 * limit)
    axes = fast.figure.axes()
    assert axes == slow.figure.axes()
    x, y = np.vstack([fast.figure.spots(0)[:2], fast.figure.centre]).T
    for shares in (axes.x.share(x), axes.y.share(y)):
        assert 0 < shares.min() < 0.15
        assert 0.85 < shares.max() < 1


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.3, 0.42])
@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_no_label_covers_the_path(monkeypatch, rate, optimizer):
    rooms = []
    label = Canvas.label

    def noting(canvas, *arguments, **style):
        written = label(canvas, *arguments, **style)
        if written:
            rooms.append(canvas.taken[-1].adjusted(0, 0, 0, 0))
        return written

    monkeypatch.setattr(Canvas, "label", noting)
    panel, _image = drawn(gd.Scene(), step=2, learning_rate=rate, optimizer=optimizer, max_steps=150)
    points = panel.tracks[0].points
    along = np.linspace(points[:-1], points[1:], 40).reshape(-1, 2)
    assert len(rooms) >= 3
    assert not any(room.contains(QPointF(*point)) for room in rooms for point in along)


def test_a_lengthened_step_never_passes_the_minimum(monkeypatch):
    arrows = []
    monkeypatch.setattr(Canvas, "arrow", lambda canvas, start, end, *style: arrows.append((start, end)))
    lengthened = 0
    for step in (3, 30, 100, 300, 600, 1000, 1500):
        panel, _image = drawn(gd.Scene(), step=step)
        here, tip = arrows[-1]
        assert (tip - here) @ (panel.canvas.px(*panel.figure.centre) - tip) > 0
        lengthened += np.hypot(*(tip - here)) > 20
    assert lengthened


def test_the_field_is_the_gradient_by_hand():
    panel, _image = drawn(gd.Scene(), view__layers=("gradients",))
    spots, gradients = panel.figure._field(panel.canvas, None)
    dataset = panel.figure.solution.regression.dataset
    design = np.column_stack([dataset.x, np.ones(len(dataset.y))])
    np.testing.assert_allclose(gradients, 2 * (spots @ design.T - dataset.y) @ design / len(design), atol=1e-9)


@pytest.mark.parametrize("count", [2, 5, 12])
def test_a_race_gives_each_run_a_named_map_of_its_own_on_the_same_axes(monkeypatch, count):
    written = []
    monkeypatch.setattr(Canvas, "text", lambda self, text, *place, **style: written.append(text))
    rates = [round(0.05 * (index + 1), 2) for index in range(count)]
    panel, _image = drawn(gd.Scene(runs=tuple(gd.Run(learning_rate=rate, max_steps=30) for rate in rates)), "race")
    maps = [cell.canvas for cell in panel.figure.cells(panel.canvas)]
    for each in maps:  # one that fills a short row shows more on both sides
        assert each.y.span == pytest.approx(maps[0].y.span) and sum(each.x.span) == pytest.approx(sum(maps[0].x.span))
        assert each.pixels_per_unit == pytest.approx(maps[0].pixels_per_unit)
    for index, (rate, each) in enumerate(zip(rates, maps, strict=True)):
        assert written.count(f"η = {rate}") == 2  # here and in the key
        assert sum(each.rect.intersects(other.rect) for other in maps) == 1
        assert panel.figure.click(panel.canvas, Pointer(np.array(each.rect.center().toTuple()), 0)) == {
            "view.run": index
        }
