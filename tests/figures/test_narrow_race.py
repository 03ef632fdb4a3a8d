"""Where room is short, a race keeps what tells its runs apart."""

import pytest
from PySide6.QtGui import QImage, QPainter

import gd_explorer as gd
from gd_explorer.analysis.races import RACES
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")

OPTIMIZERS = {"Momentum", "Nesterov", "Adagrad", "RMSprop", "Adadelta", "Adam", "Adamax", "NAdam", "RAdam"}


@pytest.fixture(scope="module")
def race():
    return gd.edit(gd.Scene(), RACES["optimizers"].changes(gd.solve(gd.Scene()), unwatched))


@pytest.fixture
def words_of(monkeypatch):
    def words(scene, panel, width):
        written = []
        monkeypatch.setattr(Canvas, "text", lambda canvas, text, *others, **named: written.append(text))
        solution = gd.solve(gd.edit(scene, {"view.panels": (panel,)}))
        figure = figures_of(solution)[panel]
        figure.result = None
        image = QImage(width, 290, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            Panel(figure, width, 290, LIGHT, False).paint(Device(painter), 0)
        return written

    return words


@pytest.mark.parametrize("width", [230, 280, 330, 400])
def test_the_results_keep_the_steps_and_the_optimizers(race, words_of, width):
    words = words_of(race, "results", width)
    assert {"Steps", "27", "1,415"} <= set(words)
    assert {word.partition(",")[0] for word in words} >= OPTIMIZERS


def test_the_results_keep_a_verdict_that_differs(race, words_of):
    words = words_of(gd.edit(race, {"run.learning_rate": 0.5}), "results", 300)
    assert {"Diverged", "Converged", "Steps"} | OPTIMIZERS <= set(words)


def test_the_results_keep_rates_that_alone_tell_runs_apart(words_of):
    runs = (gd.Run(learning_rate=0.1), gd.Run(learning_rate=0.2), gd.Run(optimizer="adam"))
    words = words_of(gd.Scene(runs=runs), "results", 200)
    assert [word[-3:] for word in words if "=" in word] == ["0.1", "0.2"]


def test_small_maps_lose_their_rates_before_their_optimizers(race, words_of):
    assert set(words_of(race, "race", 290)) >= OPTIMIZERS
    assert "η = 0.4" in words_of(race, "race", 700)


@pytest.mark.parametrize(("width", "is_defined"), [(600, True), (215, False)])
def test_scaled_parameters_are_defined_only_where_that_hides_nothing(words_of, width, is_defined):
    scaled = gd.Scene(runs=(gd.Run(scaling="standardize", learning_rate=0.1),))
    words = words_of(scaled, "contour", width)
    assert "minimum" in words
    assert any(word.startswith("w′ = ") for word in words) == is_defined
