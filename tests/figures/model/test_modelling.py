import random
import re

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from gd_explorer import load
from gd_explorer.engine.solving import solve
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_classes, figure_for
from gd_explorer.figures.figure import Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.edits import edit
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS, Generated, Landscape, Model, Points, Run, Scene, Start
from gd_explorer.scene.view import View

pytestmark = [pytest.mark.usefixtures("qapp"), pytest.mark.filterwarnings("error")]

SINE, PLANE = PRESETS["A sine, to overfit"], PRESETS["Two features, two scales"]
MANY = Scene(Generated(w=(3.0, -2.0, 1.0), n_test=20), runs=(Run(learning_rate=0.1, scaling="whiten"),))
ENSEMBLE = {"ghosts", "dartboard", "bias-variance", "bias-variance-lambda"}
KINDS = {kind for kinds in figure_classes().values() for kind in kinds if re.search("model|features", kind.__module__)}


def panel_of(scene, name, changes=None, size=(500, 360)):
    solution = solve(edit(scene, {"view.panels": (name,), **(changes or {})}))
    return Board(solution, QRect(0, 0, *size), LIGHT, on_screen=True).places[name].panel


def picture(panel, step=0):
    image = QImage(int(panel.width), int(panel.height), QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        panel.paint(Device(painter), step)
    return image


def colour_at(image, point):
    return image.pixelColor(int(point[0]), int(point[1])).name()


def offered(scene):
    solution = solve(scene)
    return {name for name in PANELS if figure_for(name, solution) in KINDS}


@pytest.fixture
def texts(monkeypatch):
    """Everything that gets written."""
    written, write = [], Canvas.text

    def record(canvas, text, *arguments, **keywords):
        written.append(text)
        write(canvas, text, *arguments, **keywords)

    monkeypatch.setattr(Canvas, "text", record)
    return written


def test_only_what_makes_sense_is_offered():
    penalties = {"by-lambda", "weight-paths", "row-loss"}
    assert offered(Scene(Landscape("saddle"))) == set()
    assert offered(SINE) == {"weights", "errors", "by-degree", *penalties, *ENSEMBLE}
    assert offered(MANY) == {"fit", "weights", "errors", "by-degree", *penalties}
    assert offered(Scene(Points((1.0, 2.0), (1.0, 3.0)))) == {"weights", "by-degree", *penalties}
    assert offered(Scene(model=Model(degree=0))) == {"by-degree", "row-loss", "ghosts", "dartboard", "bias-variance"}


@pytest.mark.parametrize(("degree", "reading"), [(1, "underfit"), (3, "about right"), (9, "overfit"), (13, "overfit")])
def test_the_degree_gets_a_plain_reading(texts, degree, reading):
    picture(panel_of(SINE, "by-degree", {"model.degree": degree}))
    assert "best: degree 3" in texts
    assert any(text.startswith(f"degree {degree}: {reading}") for text in texts)


@pytest.mark.parametrize(("l2", "reading"), [(0.0, "too small"), (100.0, "too large")])
def test_the_penalty_is_read_in_words_that_cannot_contradict_the_degree(texts, l2, reading):
    picture(panel_of(SINE, "by-lambda", {"model.l2": l2}))
    assert any(f": {reading}" in text for text in texts)
    assert not any(word in text for text in texts for word in ("overfit", "underfit", "about right"))


@pytest.mark.parametrize(
    "changes",
    [{"model.l2": 0.54}, {"model.l2": 1e4}, {"model.l1": 0.5}, {"model.l2": 0.54, "model.loss": "huber"}],
)
@pytest.mark.parametrize("degree", [3, 9])
def test_no_degree_is_about_right_under_a_penalty_that_flattens_them_all(texts, changes, degree):
    picture(panel_of(SINE, "by-degree", {**changes, "model.degree": degree}))
    assert any(text.startswith(f"degree {degree}: underfit, as λ is too large") for text in texts)


def test_a_penalty_near_the_best_is_not_blamed(texts):
    picture(panel_of(SINE, "by-degree", {"model.l2": 1e-4, "model.degree": 9}))
    assert not any("too large" in text for text in texts)


def test_without_test_rows_no_degree_is_called_best(texts):
    picture(panel_of(Scene(), "by-degree"))
    assert "training" in texts
    assert not any(text.startswith(("best", "test")) for text in texts)


@pytest.mark.parametrize(
    ("name", "x", "changes"),
    [
        ("by-degree", 4.3, {"model.degree": 4}),
        ("bias-variance", -3, {"model.degree": 0}),
        ("by-lambda", 0.02, {"model.l2": 0.02}),
        ("weight-paths", 1e-5, {"model.l2": 1e-5}),
        ("bias-variance-lambda", 3.0, {"model.l2": 3.0}),
    ],
)
def test_a_click_or_a_drag_sets_the_model(name, x, changes):
    panel = panel_of(SINE, name)
    pointer = Pointer(panel.canvas.px(x, panel.canvas.y.high), 0)
    assert panel.figure.click(panel.canvas, pointer) == changes
    (handle,) = panel.figure.handles(panel.canvas, 0, False)
    assert handle.moved(np.zeros(2), pointer.position) == changes


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("by-degree", {"model.degree": 2, "model.l2": 0.1}),
        ("ghosts", {"model.degree": 2, "model.l2": 0.1, "view.data_sets": 7}),
        ("bias-variance", {"model.degree": 2}),
        ("bias-variance-lambda", {"model.l2": 0.1}),
    ],
)
def test_a_study_is_not_redone_for_what_it_does_not_depend_on(name, changes):
    before = solve(SINE)
    after = solve(edit(SINE, {**changes, "run.learning_rate": 0.1}), before)
    first, second = (figure_for(name, solution)(solution).study() for solution in (before, after))
    assert {first} == {second}


def test_the_best_step_is_the_one_with_the_lowest_test_error(texts):
    panel = panel_of(SINE, "errors")
    picture(panel)
    run, data = panel.figure.run, panel.figure.objective.dataset
    by_hand = [np.mean((np.polyval([*w[::-1], b], data.test_x[:, 0]) - data.test_y) ** 2) for *w, b in run.theta]
    assert panel.figure.paths()[1].y == pytest.approx(by_hand)
    assert f"best: step {np.argmin(by_hand)}" in texts


def test_bars_grow_with_the_step(texts):
    panel = panel_of(MANY, "weights")
    bar = QColor(LIGHT.run(0)).rgb()
    inked = [
        (np.frombuffer(image.constBits(), np.uint32) == bar).sum() for image in map(picture, [panel] * 3, (0, 2, 30))
    ]
    assert inked[0] + 500 < inked[1] < inked[2] - 500
    assert f"{panel.figure.run.w[2, 0]:#.4g}" in texts


def test_the_weights_of_a_polynomial_in_years_give_its_curve():
    years = np.arange(1990.0, 2021)
    y = np.sin((years - 1990) / 6)
    figure = panel_of(Scene(Points(tuple(years), tuple(y)), Model(degree=3), (Run(max_steps=0),)), "weights").figure
    assert figure.subtitle(0).startswith("u = (x − 2005) / 15 · c₀ = ")
    assert figure.names[1] == "c₂  u²"
    assert figure.exact == pytest.approx(np.polyfit((years - 2005) / 15, y, 3)[-2::-1])


def test_the_stack_is_drawn_to_scale():
    panel = panel_of(SINE, "bias-variance", {"model.degree": 3})
    image, parts = picture(panel), panel.figure.result
    assert colour_at(image, panel.canvas.px(1, parts.total[1] - 0.01)) == LIGHT.data
    assert colour_at(image, panel.canvas.px(1, parts.total[1] + 0.01)) == LIGHT.paper
    assert colour_at(image, panel.canvas.px(9, parts.total[9] - 0.02)) == LIGHT.faint(LIGHT.test, 0.8)


def test_darts_are_the_real_errors_at_the_x_that_the_axes_name():
    panel = panel_of(SINE, "dartboard", {"model.degree": 1, "view.data_sets": 6})
    figure, axes = panel.figure, (panel.axes.x, panel.axes.y)
    at = np.array([float(axis.label.partition("= ")[2].replace("−", "-")) for axis in axes])
    by_hand = [np.polyval(np.polyfit(x, y, 1), at) - np.sin(np.pi * at) for x, y in figure.result.points[:6]]
    np.testing.assert_allclose(figure.darts, by_hand, atol=1e-12)
    more = panel_of(SINE, "dartboard", {"model.degree": 1, "view.data_sets": 700})
    assert more.axes == panel.axes
    np.testing.assert_allclose(more.figure.darts[:6], figure.darts, atol=1e-12)


@pytest.mark.parametrize("count", [100, 1000])
def test_ghosts_lie_where_the_fits_are(count):
    panel = panel_of(SINE, "ghosts", {"model.degree": 0, "view.data_sets": count})
    image = picture(panel)
    assert {colour_at(image, panel.canvas.px(0.4, y)) for y in (-0.08, -0.06, 0.06, 0.08)} != {LIGHT.paper}
    assert colour_at(image, panel.canvas.px(0.4, -0.7)) == LIGHT.paper


def test_dragging_turns_the_plane():
    panel = panel_of(PLANE, "fit")
    (handle,) = panel.figure.handles(panel.canvas, 0, False)
    changes = handle.moved(np.array([200.0, 200]), np.array([250.0, 210]))
    assert changes["view.turn"] < View().turn
    assert picture(panel_of(PLANE, "fit", changes)) != picture(panel)


@pytest.mark.parametrize("scene", [PLANE, MANY])
@pytest.mark.parametrize("layer", ["data", "line", "residuals", "best-fit"])
def test_the_fit_of_several_features_honors_each_layer(scene, layer):
    layers = {"data", "line", "residuals", "best-fit"}
    whole, without = (
        picture(panel_of(scene, "fit", {"view.layers": tuple(on)}), 3) for on in (layers, layers - {layer})
    )
    assert whole != without


def test_a_sample_of_many_rows_is_called_one():
    assert "2,000 of 100,000 rows drawn" in panel_of(MANY, "fit", {"data.n": 100_000}).figure.subtitle(0)


def odd_scene(seed):
    pick = random.Random(seed).choice
    features = pick([1, 1, 1, 2, 50])
    data = Generated(
        truth=pick(["line", "sine"]) if features == 1 else "line",
        w=(pick([0.0, 3.0, 1e30]),) * features,
        n=pick([1, 2, 10, 200]),
        noise=pick([0.0, 0.3, 1e50]),
        x_range=pick([(-1.0, 1.0), (2.0, 2.0), (1990.0, 2020.0)]),
        n_test=pick([0, 1, 50]),
    )
    model = Model(
        degree=pick([1, 2, 15]) if features == 1 else 1,
        l2=pick([0.0, 1e-300, 1.0, 1e100]),
        penalize=pick(["weights", "standardized-weights"]),
        fixed_b=pick([None, 5.0]),
    )
    runs = [Run(learning_rate=pick([0.01, 50.0]), max_steps=pick([0, 300]), scaling=pick([*SCALINGS])) for _ in "ab"]
    view = View(layers=tuple(LAYERS), data_sets=pick([1, 3, 130]), redraw_x=pick([True, False]), log_loss=seed % 2 == 0)
    return Scene(data, model, tuple(runs), view)


@pytest.mark.parametrize("seed", range(25))
def test_odd_data_and_diverging_runs_write_no_nan(texts, seed):
    scene = odd_scene(seed)
    for name in offered(scene):
        panel = panel_of(scene, name, size=(330, 250))
        picture(panel, last := panel.figure.solution.last_step)
        texts.append(panel.figure.hover(panel.canvas, Pointer(np.array([150.0, 120]), last)))
    assert texts
    assert not [text for text in texts if "nan" in text or "inf" in text]


# Corners: the loss of one row, the diamond, and weight paths under L1

STRAY = Points((0.0, 1.0, 2.0, 3.0), (1.0, 1.0, 1.0, 7.0))


@pytest.fixture
def drawn(monkeypatch):
    """The values, on the axes, of the points that each of some methods was given."""
    calls = {"scatter": [], "polygon": []}
    for name, found in calls.items():
        method = getattr(Canvas, name)

        def spy(canvas, points, *rest, method=method, found=found, **named):
            found.append(np.column_stack(canvas.value(points)))
            method(canvas, points, *rest, **named)

        monkeypatch.setattr(Canvas, name, spy)
    return calls


@pytest.mark.parametrize(
    ("loss", "heights", "share"), [("mse", [1, 49], 70), ("mae", [1, 7], 25), ("huber", [0.5, 6.5], 25)]
)
def test_each_row_sits_on_its_loss(drawn, texts, loss, heights, share):
    picture(panel_of(Scene(STRAY, Model(loss=loss), (Run(max_steps=0),)), "row-loss"))
    assert drawn["scatter"][-1][2:] == pytest.approx(np.column_stack([[-1, -7], heights]))
    assert f"the farthest point has {share}% of the pull" in texts
    assert {"Huber", "|r|"} <= set(texts)


def test_each_class_has_its_own_log_loss(drawn):
    run = Run(start=Start((0.0,), float(np.log(3))), max_steps=0)
    scene = Scene(Points((0.0, 1.0, 2.0), (0.0, 1.0, 0.0)), Model(loss="logistic"), (run,))
    picture(panel_of(scene, "row-loss"))
    assert drawn["scatter"][1][0] == pytest.approx([0.75, -np.log(0.25)])
    assert drawn["scatter"][3][0] == pytest.approx([0.75, -np.log(0.75)])


def test_the_diamond_has_the_optimum_on_a_true_corner(drawn, texts):
    scene = load("lasso", page=2)
    picture(panel_of(scene, "contour"))
    size = solve(scene).objective.optimum[0]
    outline = max(drawn["polygon"], key=len)
    assert np.abs(outline).sum(axis=1) == pytest.approx(size, rel=1e-4)
    assert outline.max(axis=0) == pytest.approx([size, size], rel=1e-4)
    assert {"L1 penalty", "L2, for the same error"} <= set(texts)


def test_l1_paths_reach_zero_and_a_click_sets_that_penalty(texts):
    panel = panel_of(load("lasso", page=1), "weight-paths")
    picture(panel)
    assert panel.figure.weights[0].all()
    assert not panel.figure.weights[-1].any()
    assert any("exactly zero: 3 of 6" in text for text in texts)
    assert panel.figure.choosing(panel.canvas, panel.canvas.px(0.5, 0.0)) == {"model.l1": 0.5}
