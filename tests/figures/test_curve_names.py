"""A curve's name is nearer its own curve than any other, or joined to it, and covers nothing."""

import math
from contextlib import nullcontext

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.catalog import figure_for
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import LIGHT, TEXT, text_width

pytestmark = pytest.mark.usefixtures("qapp")


class Sheet:
    """A device that keeps lines as points half a pixel apart, and texts as boxes."""

    is_bitmap = True

    def __init__(self):
        self.lines, self.leaders, self.dots, self.texts = [], [], [], []

    def __getattr__(self, name):
        return lambda *arguments, **keywords: nullcontext()

    def polylines(self, segments, colour, width, dash=()):
        points = [np.linspace(row[:2], row[2:], 2 + int(2 * math.dist(row[:2], row[2:]))) for row in segments]
        self.lines.append((colour, np.vstack(points)))

    segments = polylines

    def markers(self, points, size, shape, fill, edge=None):
        is_foot = len(points) == 1 and self.lines and np.allclose(self.lines[-1][1][0], points[0])
        if is_foot and size == 2:
            self.leaders.append(self.lines.pop())
        elif size < 5.5:  # a run's head passes by, and a name does not dodge it
            self.dots += [(x, y, size) for x, y in points]

    def text(self, text, left, baseline, colour, size, bold):
        middle = baseline - 0.36 * TEXT
        box = np.array([(left, middle - TEXT / 2), (left + text_width(text), middle + TEXT / 2)])
        self.texts.append((text, box))


def distance(box, points):
    return np.hypot(*(points - np.clip(points, *box)).T).min(initial=np.inf)


def painted(scene, name, step, size):
    solution = gd.solve(scene)
    figure = figure_for(name, solution)(solution)
    figure.result = figure.study() and figure.study().run(unwatched)
    panel = Panel(figure, *size, LIGHT, on_screen=False)
    sheet = Sheet()
    panel.paint(sheet, min(step, solution.last_step))
    return sheet, panel


def check(sheet, inks_by_name):
    """Returns how many of the names were written. Each comes with the colours that its curve is drawn in."""
    written = [(text, box) for text, box in sheet.texts if text in inks_by_name]
    dots = np.array(sheet.dots).reshape(-1, 3)
    for text, box in written:
        inks = inks_by_name[text]
        own = np.vstack([points for colour, points in sheet.lines if colour in inks])
        others = np.vstack([np.empty((0, 2)), *(points for colour, points in sheet.lines if colour not in inks)])
        assert distance(box, own) > 1 and distance(box, others) > 1, f"{text} covers a line"
        assert all(distance(box, dot[None, :2]) >= dot[2] for dot in dots), f"{text} covers a point"
        is_joined = any(
            colour in inks and distance(box, line[-1:]) < LINE / 2 and distance([line[0]] * 2, own) < 1
            for colour, line in sheet.leaders
        )
        assert is_joined or distance(box, own) < min(distance(box, others), LINE), f"{text} is astray"
        overlaps = [other for other, room in sheet.texts if (room[0] < box[1]).all() and (box[0] < room[1]).all()]
        assert overlaps == [text]
    for _colour, line in sheet.leaders:
        assert not [text for text, box in sheet.texts if distance(box, line) == 0], "a leader crosses a label"
    return len(written)


def size_of(random):
    return int(random.integers(420, 900)), int(random.integers(260, 520))


@pytest.mark.parametrize("seed", range(40))
def test_the_runs_of_a_race(seed):
    random = np.random.default_rng(seed)
    optimizers = random.choice(["gd", "momentum", "adam", "adagrad", "rmsprop"], random.integers(2, 5), replace=False)
    runs = [
        gd.Run(name=f"run {each}", optimizer=str(each), learning_rate=10 ** random.uniform(-2.3, -0.2), max_steps=400)
        for each in optimizers
    ]
    layers = ("path", "optimum", "ahead") if seed % 3 else ("path", "optimum")
    view = gd.View(layers=layers, log_loss=seed % 2 == 0, log_steps=(None, True)[seed % 5 == 0])
    scene = gd.Scene(gd.Generated(seed=seed), runs=tuple(runs), view=view)
    sheet, panel = painted(scene, "loss", int(random.integers(60, 400)), size_of(random))
    inks = {run.name: (LIGHT.run(index), LIGHT.ahead(LIGHT.run(index))) for index, run in enumerate(runs)}
    assert check(sheet, inks) >= len(runs) - 1

    box = next(box for text, box in sheet.texts if text.startswith("best possible"))
    line = panel.canvas.px(0, panel.figure.objective.best_loss)[1]
    assert 0 < box[0, 1] - line < 6, "it hangs from its line, under which no loss can be"


@pytest.mark.parametrize("seed", range(40))
def test_runs_that_have_hardly_begun_are_all_named(seed):
    random = np.random.default_rng(seed)
    runs = tuple(gd.Run(name=f"η = {rate}", learning_rate=rate, max_steps=50) for rate in (0.003, 0.1, 0.4))
    view = gd.View(layers=("path", "optimum"), log_loss=seed % 2 == 0, above_best=seed % 4 == 0)
    size = int(random.integers(300, 600)), int(random.integers(350, 600))
    sheet, _panel = painted(gd.Scene(runs=runs, view=view), "loss", int(random.integers(1, 6)), size)
    assert check(sheet, {run.name: (LIGHT.run(index),) for index, run in enumerate(runs)}) == 3


@pytest.mark.parametrize("seed", range(20))
def test_the_bowl_s_axes_are_named_off_the_path_and_the_star(seed):
    random = np.random.default_rng(seed)
    start = gd.Start(w=(random.uniform(-4, 10),), b=random.uniform(-3, 11))
    run = gd.Run(learning_rate=random.uniform(0.05, 0.4), start=start, max_steps=200)
    view = gd.View(layers=("contours", "optimum", "path", "bowl-axes"))
    sheet, panel = painted(gd.Scene(runs=(run,), view=view), "contour", 200, size_of(random))
    path = np.vstack([points for colour, points in sheet.lines if colour == LIGHT.run(0)])
    star = panel.canvas.px(*panel.figure.centre)[None]
    boxes = [box for text, box in sheet.texts if text.startswith(("steep:", "gentle:"))]
    assert len(boxes) == 2
    assert all(distance(box, path) > 1 and distance(box, star) > 10 for box in boxes)


@pytest.mark.parametrize("seed", range(40))
def test_the_exact_fit_and_the_truth_among_points_and_residuals(seed):
    random = np.random.default_rng(seed)
    data = gd.Generated(n=int(random.choice([5, 20, 100, 300])), noise=random.uniform(0.3, 3), seed=seed)
    view = gd.View(layers=("data", "line", "earlier", "residuals", "best-fit", "truth"))
    scene = gd.Scene(data, gd.Model(degree=int(random.integers(1, 4))), (gd.Run(max_steps=300),), view)
    sheet, _panel = painted(scene, "fit", int(10 ** random.uniform(0, 2.5)), size_of(random))
    assert check(sheet, {"least squares": (LIGHT.best,), "truth": (LIGHT.truth,)}) == 2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("panel", ["errors", "by-degree", "by-lambda", "ghosts"])
def test_the_curves_of_the_model_panels(panel, seed):
    random = np.random.default_rng(seed)
    data = gd.Generated(truth="sine", n=15, x_range=(-1.0, 1.0), noise=0.3, seed=seed, n_test=30)
    run = gd.Run(scaling="standardize", max_steps=200)
    scene = gd.Scene(data, gd.Model(degree=int(random.integers(1, 7))), (run,), gd.View(data_sets=12))
    sheet, _panel = painted(scene, panel, 200, size_of(random))
    inks = {"training": LIGHT.data, "test": LIGHT.test, "truth": LIGHT.truth, "mean fit": LIGHT.run(0)}
    assert check(sheet, {name: (ink, LIGHT.ahead(ink)) for name, ink in inks.items()}) == 2
