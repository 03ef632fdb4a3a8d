"""What the pictures of the three effects must say, and must not seem to say, to someone who has read nothing."""

from contextlib import nullcontext

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.analysis.races import RACES
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.catalog import figures_of
from gd_explorer.figures.figure import Pointer
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.view import Zoom

pytestmark = pytest.mark.usefixtures("qapp")

POKEMON = PRESETS["Lee's Pokémon canyon"]
EXPLOSION = gd.Scene(runs=(gd.Run(learning_rate=0.5),))


class Drawing:
    """A panel at a step, as the calls that it makes to a device."""

    is_bitmap = True

    def __init__(self, scene, name, step):
        self.calls = []
        figure = figures_of(gd.solve(scene))[name]
        figure.result = None
        self.panel = Panel(figure, 640, 480, LIGHT, on_screen=False)
        self.panel.follow(step)
        self.panel.paint(self, step)

    def __getattr__(self, name):
        def record(*arguments, **keywords):
            self.calls.append((name, arguments))
            return nullcontext()

        return record

    def of(self, *names):
        return [arguments for name, arguments in self.calls if name in names]

    @property
    def texts(self):
        return {text: np.array([x, y]) for text, x, y, *_style in self.of("text")}

    def length_in(self, colour):
        lines = [rows for rows, ink, *_style in self.of("segments", "polylines") if ink == colour]
        return sum(np.hypot(*(rows[:, 2:4] - rows[:, :2]).T).sum() for rows in lines)


def raced(name, scene):
    return gd.edit(scene, RACES[name].changes(gd.solve(scene), unwatched))


def test_bars_that_stand_together_share_a_scale():
    points = gd.Points(x=(1.0, 5.0), y=(2.0, 4.0))  # at step 1 the piles are 520 and 40
    scene = gd.Scene(points, runs=(gd.Run(optimizer="adagrad", learning_rate=0.5),), view=gd.View(panels=("pile",)))
    boxes = Drawing(scene, "pile", 1).of("rectangle")
    pile_w, _column, pile_b, _column = (box.width() for box, fill, *_edge in boxes if fill == LIGHT.data)
    rate_w, _column, rate_b, _column = (box.width() for box, fill, *_edge in boxes if fill == LIGHT.run(0))
    assert pile_w / pile_b == pytest.approx(13)
    assert rate_b / rate_w == pytest.approx(13**0.5)


def test_even_a_tiny_rate_is_seen_to_shrink():
    boxes = Drawing(raced("adagrad", gd.Scene()), "pile", 3).of("rectangle")
    earlier = [box.height() for box, fill, *_edge in boxes if fill == LIGHT.faint(LIGHT.run(1), 0.6)]
    assert len(earlier) == 6
    assert (np.diff(np.reshape(earlier, (2, 3))) < -1).all()


@pytest.mark.parametrize("scene", [gd.Scene(), POKEMON])
def test_the_arrows_at_the_head_are_called_directions(scene):
    texts = Drawing(raced("adagrad", scene), "contour", 3).texts
    assert {"direction of the step", "direction of −gradient"} <= texts.keys()


def test_an_explosion_s_last_landings_are_numbered_where_they_lie():
    drawing = Drawing(EXPLOSION, "contour", 15)
    run = gd.solve(EXPLOSION).run
    for step, text in {12: "12", 13: "13", 14: "14", 15: "step 15"}.items():
        assert np.hypot(*(drawing.texts[text] - drawing.panel.canvas.px(*run.z[step]))) < 65


@pytest.mark.parametrize("panel", ["contour", "loss"])
def test_a_lone_explosion_states_its_rate_but_not_beforehand(panel):
    scene = gd.edit(EXPLOSION, {"view.panels": (panel,)})
    assert "η = 0.5 diverges" in Drawing(scene, panel, 5).texts
    assert "η = 0.5 diverges" not in Drawing(scene, panel, 0).texts


def test_the_morph_shows_the_real_mean_and_deviation_from_the_start():
    x = np.array(POKEMON.data.x)
    texts = Drawing(gd.edit(POKEMON, {"view.panels": ("morph",)}), "morph", 0).texts
    assert f"x′ = (x − {x.mean():.4g}) / {x.std():.4g}" in texts


def test_the_round_map_holds_no_raw_run():
    scene = raced("scalings", gd.Scene())
    assert Drawing(scene, "contour", 85).length_in(LIGHT.run(0)) == 0
    assert Drawing(scene, "contour", 85).length_in(LIGHT.run(1)) > 0
    assert Drawing(scene, "raw-contour", 85).length_in(LIGHT.run(0)) > 0
    assert not any("drawn at" in text for text in Drawing(scene, "loss", 85).texts)


def test_the_race_s_maps_mark_the_step_that_is_cut_open():
    scene = raced("rates", gd.Scene())
    maps = Drawing(scene, "race", 1)
    assert maps.length_in(LIGHT.ink) > 0
    for drawing in (maps, Drawing(scene, "along-step", 1)):
        assert any("step 1 → 2" in text for text in drawing.texts)


@pytest.mark.parametrize(("rate", "step"), [(0.3, 10_000), (0.4, 139)])
def test_single_rows_do_not_bury_the_map(rate, step):
    drawing = Drawing(gd.Scene(runs=(gd.Run(learning_rate=rate, batch_size=1),)), "contour", step)
    for colour in (LIGHT.run(0), LIGHT.ahead(LIGHT.run(0))):
        assert 0 < drawing.length_in(colour) < 4000


def at_rates(*rates, **view):
    return gd.Scene(runs=tuple(gd.Run(learning_rate=rate, max_steps=50) for rate in rates), view=gd.View(**view))


@pytest.mark.parametrize("count", range(2, 8))
def test_the_race_s_maps_fill_their_panel_at_one_scale(count):
    panel = Drawing(at_rates(*np.linspace(0.01, 0.4, count).tolist(), panels=("race",)), "race", 1).panel
    maps = [cell.canvas for cell in panel.figure.cells(panel.canvas)]
    for top in {each.top for each in maps}:
        assert max(each.right for each in maps if each.top == top) == pytest.approx(panel.canvas.right)
    assert all(each.pixels_per_unit == pytest.approx(maps[0].pixels_per_unit) for each in maps)


def test_the_race_s_maps_show_their_zoom():
    zooms = (Zoom("race", (2.0, 4.0), (3.0, 6.0)),)
    panel = Drawing(at_rates(0.1, 0.4, panels=("race",), zooms=zooms, equal_axes=False), "race", 1).panel
    assert {(cell.canvas.x.span, cell.canvas.y.span) for cell in panel.figure.cells(panel.canvas)} == {((2, 4), (3, 6))}


def test_a_step_is_called_level_only_over_equal_numbers():
    scene = at_rates(0.4615174648867, panels=("along-step",))
    assert {"Lands almost level", "L: 53.16 → 53.10"} <= set(Drawing(scene, "along-step", 0).texts)
    texts = Drawing(scene, "along-step", 49).texts
    before, after = next(text for text in texts if text.startswith("L: "))[3:].split(" → ")
    assert before == after and "Overshoots, and lands level" in texts


def test_a_step_too_short_to_see_says_how_short_it_is():
    texts = Drawing(at_rates(1e-6, panels=("along-step",)), "along-step", 0).texts
    assert any(text.startswith("L falls by") for text in texts)
    assert "Barely moves: 1/230,000 of the way down" in texts  # 1 / (η × the curvature, 4.33)


def test_the_results_grow_with_their_room_and_their_rows_still_take_clicks():
    drawing = Drawing(at_rates(0.01, 0.1, 0.4, panels=("results",)), "results", 0)
    _left, top, zoom, _turn = drawing.of("moved")[0]
    canvas = drawing.panel.canvas
    assert 0.9 * canvas.rect.width() < zoom * drawing.of("polylines")[0][0][0, 2] <= canvas.rect.width()
    for index, name in enumerate(("η = 0.01", "η = 0.1", "η = 0.4")):
        pointer = Pointer(np.array([100, top + zoom * drawing.texts[name][1]]), 0)
        assert drawing.panel.figure.click(canvas, pointer) == {"view.run": index}
