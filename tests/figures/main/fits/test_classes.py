"""The pictures of two classes, against arithmetic done apart from the engine."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

import gd_explorer as gd
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.board import Board
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.main.maps.traced_contours import PlaneWindow, trace_contours
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.odds_map import tints
from gd_explorer.plotting.theme import LIGHT, THEMES
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.presets import CLOUDS, PRESETS, RINGS

pytestmark = pytest.mark.usefixtures("qapp")

LOGISTIC = gd.Model(loss="logistic")
TUMORS = PRESETS["Tumors: a sigmoid"]
SEPARABLE = gd.edit(TUMORS, {"data.y": (0.0,) * 6 + (1.0,) * 8, "run.max_steps": 300})
_X = np.random.RandomState(0).normal(size=(80, 4))
_Y = _X @ (2, 1, -1, 0) + np.random.RandomState(1).logistic(size=80) > 0
MAIL = gd.Scene(
    gd.Points(tuple(map(tuple, _X.tolist())), tuple(np.where(_Y, "spam", "ham").tolist()), test_fraction=0.25),
    LOGISTIC,
    (gd.Run(learning_rate=1.0, max_steps=50),),
)


def painted(scene, panel, step, theme=LIGHT, on_screen=False):
    solution = gd.solve(gd.edit(scene, {"view.panels": (panel,)}))
    board = Board(solution, QRect(0, 0, 560, 420), theme, on_screen=on_screen)
    image = QImage(560, 420, QImage.Format.Format_RGB32)
    image.fill(theme.paper)
    with QPainter(image) as painter:
        board.paint(painter, min(step, solution.last_step))
    return board.panels[panel], image


@pytest.fixture
def texts(monkeypatch):
    written = []
    write = Canvas.text

    def record(canvas, text, *arguments, **keywords):
        written.append(text)
        write(canvas, text, *arguments, **keywords)

    monkeypatch.setattr(Canvas, "text", record)
    return written


def quadratic(theta, first, second):
    return np.stack([first, second, first**2, first * second, second**2, np.ones_like(first)], axis=-1) @ theta


def test_the_threshold_is_where_the_score_is_zero(texts):
    panel, _image = painted(TUMORS, "fit", 40)
    w, b = panel.figure.run.theta[40]
    right = np.mean((w * np.array(TUMORS.data.x) + b >= 0) == TUMORS.data.y)
    assert f"threshold {-b / w:.2f}" in texts
    assert panel.figure.subtitle(40).endswith(f"accuracy {right:.1%}")


def test_a_least_squares_line_gets_a_threshold_only_when_asked(texts):
    line = gd.edit(TUMORS, {"model.loss": "mse", "run.max_steps": 0, "view.layers": ("data", "best-fit")})
    w, b = np.polyfit(TUMORS.data.x, TUMORS.data.y, 1)
    painted(line, "fit", 0)
    assert not any("threshold" in text for text in texts)
    painted(gd.edit(line, {"view.layers": ("best-fit", "threshold")}), "fit", 0)
    assert f"threshold {(0.5 - b) / w:.2f}" in texts


@pytest.mark.parametrize("on_screen", [True, False])
def test_the_boundary_and_the_shading_follow_the_probability(on_screen):
    panel, image = painted(gd.edit(RINGS, {"view.layers": ("line",)}), "fit", 20, on_screen=on_screen)
    figure, canvas = panel.figure, panel.canvas
    theta = figure.run.theta[20]
    boundary = figure.line_of(canvas, figure.run.fit(20))
    assert np.nanmax(np.abs(quadratic(theta, *canvas.value(boundary)))) < 0.01
    checked = set()
    for pixel in np.random.default_rng(0).integers((100, 60), (520, 350), (400, 2)):
        chance = 1 / (1 + np.exp(-quadratic(theta, *map(np.array, canvas.value(pixel + 0.5)))))
        band, within = divmod(10 * max(chance, 1 - chance) - 5, 1)
        if band >= 1 and within > 0.25 and (within < 0.75 or band == 4):
            assert image.pixelColor(*pixel.tolist()).name() == tints(LIGHT, int(chance > 0.5))[int(band)]
            checked.add((chance > 0.5, band))
    assert len(checked) >= 6


@pytest.mark.parametrize(("b", "words"), [(0.0, "probability 0.5 everywhere"), (3.0, "the boundary is out of view")])
def test_a_missing_boundary_is_explained(texts, b, words):
    painted(gd.edit(CLOUDS, {"run.start": gd.Start((0.0, 0.0), b)}), "fit", 0)
    assert words in texts


def test_the_shading_is_exported_as_vectors(tmp_path):
    gd.export(RINGS, tmp_path / "rings.svg", panels=["fit"])
    root = ElementTree.parse(tmp_path / "rings.svg")
    assert not root.findall(".//{*}image")
    assert {*tints(LIGHT, 0), *tints(LIGHT, 1)} <= {group.get("fill") for group in root.iterfind(".//{*}g")}


def test_many_features_stand_at_their_scores_under_their_own_names(texts, monkeypatch):
    drawn = []
    monkeypatch.setattr(Canvas, "scatter", lambda canvas, points, *look: drawn.append(canvas.value(points)[0]))
    figure = painted(MAIL, "fit", 3)[0].figure
    scores = figure.dataset.x @ figure.run.theta[3, :4] + figure.run.theta[3, 4]
    assert drawn[-1] == pytest.approx(scores[figure.dataset.y == 1])
    assert {"y = ham", "y = spam", "P(y = spam)"} <= set(texts)


@pytest.mark.parametrize("panel", ["fit", "contour", "weights", "results"])
def test_separable_classes_are_shown_no_minimum(texts, panel):
    painted(gd.edit(SEPARABLE, {"view.layers": (*gd.View().layers, "best-fit", "bowl-axes")}), panel, 100)
    assert not [text for text in texts if text == "minimum" or "exact" in text or "best" in text]
    assert panel != "contour" or {"no minimum", "falls for ever"} <= set(texts)


@pytest.mark.parametrize("scene", [TUMORS, SEPARABLE], ids=["overlapping", "separable"])
@pytest.mark.parametrize("size", [1e-3, 1, 30, 1e4])
def test_contours_are_true_to_a_pixel_at_any_zoom(scene, size):
    surface = gd.solve(scene).run.surface
    x, y = np.array(scene.data.x), np.array(scene.data.y)
    low, high = np.array([3.7, -9.7]) + size * np.array([(-1, -2), (1.3, 1.1)])
    traced = trace_contours(PlaneWindow(surface, (0, 1), (low[0], high[0]), (low[1], high[1])), unwatched)
    assert len(traced.rings) >= 4
    for ring, level in zip(traced.rings, traced.levels, strict=True):
        seen = ring[((low < ring) & (ring < high)).all(axis=1)]
        nearby = seen[:, None] + (high - low) / 500 * np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)])
        z = nearby[..., :1] * x + nearby[..., 1:]
        excess = np.mean(np.logaddexp(0, np.where(y, -z, z)), axis=-1) - surface.best_loss
        assert ((excess.min(axis=1) <= level.excess) & (level.excess <= excess.max(axis=1))).all()


def test_errors_are_shares_of_misclassified_rows():
    figure = painted(MAIL, "errors", 0)[0].figure
    theta, dataset = figure.run.theta, figure.objective.dataset
    wrong = (theta[:, :4] @ dataset.test_x.T + theta[:, 4:] >= 0) != dataset.test_y
    assert figure.errors[0].test == pytest.approx(wrong.mean(axis=1))


def test_the_degrees_that_separate_the_classes_are_marked():
    # The classes change three times along x, which takes a cubic.
    errors = painted(TUMORS, "by-degree", 0)[0].figure.errors
    assert errors.stand_ins == tuple(range(3, len(errors.training)))
    assert errors.training[1] == pytest.approx(2 / 14)
    assert not errors.training[3:].any()


RACE = (
    gd.Run(learning_rate=0.3, batch_size=4, max_steps=30),
    gd.Run(learning_rate=1e6, max_steps=400),
    gd.Run(optimizer="newton", learning_rate=1.0, max_steps=10),
)
SCENES = {
    "one feature": gd.edit(TUMORS, {"runs": RACE, "model.l2": 0.01}),
    "overflow": gd.edit(RINGS, {"runs": RACE[1:2], "model.l2": 0.01, "data.n": 30}),
    "separable": gd.edit(CLOUDS, {"runs": RACE, "data.overlap": 0.0, "data.n": 20, "data.n_test": 10}),
    "one class": gd.Scene(gd.Points(((1.0, 1.0), (1.0, 2.0)), (1.0, 1.0)), LOGISTIC, RACE[2:]),
    "constant": gd.edit(CLOUDS, {"model.degree": 0, "data.n": 9, "run.max_steps": 20}),
    "many features": gd.edit(MAIL, {"runs": RACE, "model.l2": 0.01}),
}


@pytest.mark.parametrize(("index", "name"), list(enumerate(SCENES)))
def test_every_panel_that_is_offered_draws_without_squares_or_nan(texts, index, name):
    scene = gd.edit(SCENES[name], {"view.layers": (*gd.View().layers, "best-fit", "mistakes", "residuals")})
    solution = gd.solve(scene)
    theme = list(THEMES.values())[index % len(THEMES)]
    for panel in PANELS:
        if figure_for(panel, solution) and panel not in ("sweep", "by-degree"):  # those take long
            painted(scene, panel, 400, theme)
    assert not [text for text in texts if re.search(r"\bnan\b|R²|MSE|squared error", text)]


def test_with_no_minimum_the_map_frames_the_path_however_narrow_the_gap():
    narrow = gd.edit(SEPARABLE, {"data.x": (*TUMORS.data.x[:7], 2.101, *TUMORS.data.x[8:])})
    panel, _image = painted(narrow, "contour", 0)
    pixels = panel.canvas.px(*panel.figure.run.theta.T)
    assert panel.canvas.holds(pixels).all()
    assert np.ptp(pixels[:, 1]) > panel.canvas.rect.height() / 2
