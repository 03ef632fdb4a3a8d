"""What the morph and the pile say, and the comparisons that open them."""

import numpy as np
import pytest
from PIL import Image

import gd_explorer as gd
from gd_explorer.analysis.races import RACES
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.catalog import figures_of
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.presets import PRESETS

TWO_POINTS = gd.Points(x=(1.0, 5.0), y=(2.0, 4.0))


def figure(scene, panel):
    found = figures_of(gd.solve(gd.edit(scene, {"view.panels": (panel,)})))[panel]
    found.result = None
    return found


def raced(name, scene):
    return gd.solve(gd.edit(scene, RACES[name].changes(gd.solve(scene), unwatched)))


def test_the_morph_defines_the_scaled_parameters_in_the_data_s_numbers():
    shown = figure(gd.Scene(TWO_POINTS), "morph")
    assert shown.notes.definitions(shown.morph.stages[-1]) == ["x′ = (x − 3) / 2", "w′ = 2·w", "b′ = b + 3·w"]
    assert shown.notes.outcome(100) == "1 step"


def test_the_morph_makes_a_movie(qapp, tmp_path):
    (path,) = gd.export(gd.Scene(), tmp_path / "morph.gif", panels=["morph"], frames=6, size="640x360")
    with Image.open(path) as movie:
        assert movie.n_frames == 6


def test_a_canyon_too_thin_for_floating_point_is_still_drawn(qapp, tmp_path):
    scene = gd.Scene(gd.Generated(x_range=(0.0, 1e60)), view=gd.View(step=0))
    (path,) = gd.export(scene, tmp_path / "morph.svg", panels=["morph"])
    assert "gentle" in path.read_text(encoding="utf-8")


def test_the_pile_is_worked_in_real_numbers():
    scene = gd.Scene(TWO_POINTS, runs=(gd.Run(optimizer="adagrad", learning_rate=0.5),))
    shown = figure(scene, "pile")
    w, b = shown.at(1)  # the gradient is (−22, −6) at the start, and (−6, −2) at (0.5, 0.5)
    assert shown.pile_text(w) == "pile = 484 + (−6)² = 520"
    assert shown.rate_text(b) == "own rate = 0.5 / √40 = 0.07906"
    assert shown.comparison([w, b]) == "b gets 3.61 times the rate of w."


@pytest.mark.parametrize("name", [name for name, optimizer in OPTIMIZERS.items() if optimizer.pile])
def test_every_pile_gives_the_rate_that_the_run_really_had(name):
    run = gd.Run(optimizer=name, learning_rate=0.1, intercept_rate_factor=2.0, warmup=5, max_steps=50)
    shown = figure(gd.Scene(runs=(run,)), "pile")
    for step in (0, 3, 30):
        for now in shown.at(step):
            assert now.base / np.sqrt(now.pile) == pytest.approx(now.rate, rel=1e-6)


def test_adagrad_s_comparison_brings_data_on_which_it_matters():
    solution = raced("adagrad", gd.Scene())
    plain, adagrad = solution.runs
    assert plain.converged_at > 2 * adagrad.converged_at
    rates = adagrad.updates(0, 30).effective_rate
    assert (rates[-1] < 0.6 * rates[0]).all()
    assert "Undo" in RACES["adagrad"].remark(gd.Scene(), solution)


@pytest.mark.parametrize("scene", [gd.Scene(TWO_POINTS), PRESETS["Lee's Pokémon canyon"]])
def test_adagrad_s_comparison_keeps_own_points_and_examples_that_serve(scene):
    assert raced("adagrad", scene).scene.data == scene.data


@pytest.mark.parametrize("name", RACES)
def test_every_comparison_states_its_rates_and_opens_panels_that_apply(name):
    solution = raced(name, gd.Scene())
    for run, run_name in zip(solution.scene.runs, solution.names, strict=True):
        if run.has_rate:
            assert float(run_name.rpartition("η = ")[2]) == run.learning_rate
        else:
            assert "η" not in run_name
    assert tuple(figures_of(solution)) == solution.scene.view.panels
