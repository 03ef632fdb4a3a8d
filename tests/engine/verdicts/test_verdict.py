import random

import numpy as np
import pytest
from random_scenes import random_scene
from shorthand import run_of

import gd_explorer as gd
from gd_explorer.analysis.races import RACES
from gd_explorer.analysis.run_edits import continued
from gd_explorer.analysis.sweeps import sweep_rates, without_rate
from gd_explorer.base.progress import unwatched
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.scene.presets import PRESETS

CANYON = PRESETS["Lee's Pokémon canyon"]


@pytest.mark.parametrize(
    ("settings", "verdict", "words"),
    [
        ({}, "converged", "Converged"),
        ({"learning_rate": 1e-12, "tolerance": 1e-8}, "stalled", "tolerance"),
        ({"learning_rate": 1e-6}, "unfinished", "η is small"),
        ({"learning_rate": 0.461517, "max_steps": 50}, "unfinished", "bouncing"),
        ({"learning_rate": 0.4616, "max_steps": 50}, "diverged", "0.461517"),
        ({"batch_size": 1}, "unfinished", "mini-batch noise"),
        ({"batch_size": 1, "learning_rate": 0.9, "max_steps": 300}, "diverged", "batches"),
        ({"optimizer": "rmsprop", "learning_rate": 500.0, "tolerance": 0.0}, "unfinished", "bouncing"),
        ({"schedule": "exponential", "decay": 0.5}, "unfinished", "decayed"),
        ({"schedule": "inverse-sqrt", "learning_rate": 2.0}, "converged", "Converged"),
        ({"optimizer": "momentum", "learning_rate": 0.8}, "converged", "Converged"),
        ({"optimizer": "momentum", "learning_rate": 0.9}, "diverged", "0.876883"),
        ({"schedule": "exponential", "decay": 0.5, "tolerance": 1e-8}, "stalled", "decayed"),
        ({"schedule": "cosine", "learning_rate": 20.0, "max_steps": 50}, "diverged", "the decay comes too late"),
        ({"schedule": "inverse-sqrt", "learning_rate": 2.0, "max_steps": 40}, "unfinished", "blew up"),
        ({"optimizer": "momentum", "batch_size": 1, "learning_rate": 0.3, "schedule": "cosine"}, "diverged", "batches"),
        ({"optimizer": "radam", "learning_rate": 3.0, "schedule": "step"}, "diverged", "flung"),
        ({"batch_size": 1, "learning_rate": 0.003}, "unfinished", "but close"),
        ({"batch_size": 50}, "unfinished", "keeps knocking it off"),
        ({"batch_size": 1, "learning_rate": 0.3}, "unfinished", "unstable: η = 0.3 is above 0.269"),
        ({"batch_size": 1, "learning_rate": 0.4}, "unfinished", "unstable: η = 0.4 is above 0.269"),
        ({"batch_size": 1, "learning_rate": 0.45}, "diverged", "batches"),
        ({"batch_size": 1, "learning_rate": 1e-3, "schedule": "inverse-sqrt"}, "unfinished", "decayed"),
        ({"batch_size": 0, "learning_rate": 1e-3, "schedule": "inverse-sqrt"}, "unfinished", "decayed"),
        ({"schedule": "step", "warmup": 100, "learning_rate": 1e-6, "tolerance": 0.1}, "stalled", "tolerance"),
        ({"intercept_rate_factor": 0.0}, "unfinished", "intercept"),
    ],
)
def test_the_verdict_names_the_cause(settings, verdict, words):
    run = run_of(**settings)
    assert (run.verdict, words in run.explanation) == (verdict, True), run.explanation


@pytest.mark.parametrize(
    ("name", "start", "verdict", "end"),
    [
        ("double-well", [0.16], "converged", [-1.300840]),
        ("double-well", [0.18], "local-minimum", [1.130901]),
        ("saddle", [1.0, 0.0], "saddle", [0, 0]),
        ("saddle", [1.0, 1e-3], "converged", [0, 2**0.5]),
    ],
)
def test_landscapes_tell_minima_and_saddles_apart(name, start, verdict, end):
    run = gd.solve(gd.Scene(gd.Landscape(name), runs=(gd.Run(start=gd.Start(start)),))).run
    assert run.verdict == verdict
    assert run.w[-1] == pytest.approx(end, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([2.0], [3.0], "one point"),
        ([2.0, 2.0, 2.0], [1.0, 2.0, 6.0], "Every x is the same"),
        ([1.0, 2.0, 3.0], [0.1, 0.1, 0.1], "Every y is the same"),
        ([1.0, 2.0, 3.0], [3.0, 5.0, 7.0], "perfect"),
        ([[1.0, 1.0], [2.0, 2.0], [4.0, 4.0], [5.0, 5.0]], [1.0, 3.0, 2.0, 5.0], "repeat"),
        ([1e-12, 2e-12, 4e-12], [1.0, 3.0, 2.0], "far from 1"),
        ([1.0, 2.0, 4.0], [1e12, 3e12, 2e12], "far from 1"),
    ],
)
def test_degenerate_data_is_explained_and_fitted(x, y, words):
    solution = gd.solve(gd.Scene(gd.Points(x, y), runs=(gd.Run(learning_rate=0.1, scaling="standardize"),)))
    assert words in " ".join(solution.notes)
    assert solution.run.verdict == "converged"
    columns = np.reshape(x, (len(y), -1))
    design = np.column_stack([columns / np.abs(columns).max(), np.ones(len(y))])
    best = design @ np.linalg.lstsq(design, y)[0]
    np.testing.assert_allclose(columns @ solution.run.w[-1] + solution.run.b[-1], best, rtol=1e-4)


def test_bouncing_round_the_only_minimum_is_no_local_minimum():
    run = run_of(PRESETS["Rosenbrock"], optimizer="rmsprop", learning_rate=0.0005)
    assert (run.verdict, "bouncing" in run.explanation) == ("unfinished", True)


def test_mini_batches_in_a_canyon_are_not_blamed_on_noise():
    assert "canyon" in run_of(CANYON, model__loss="mse", batch_size=5, learning_rate=1e-6, max_steps=200).explanation


def test_a_chaotic_run_is_not_told_to_go_on():
    assert "bouncing" in run_of(PRESETS["Double well"], learning_rate=0.2, start=gd.Start((-1.0,))).explanation


def test_a_run_is_named_by_what_sets_it_apart_and_its_rate_is_never_hidden():
    runs = (gd.Run(optimizer="adam"), gd.Run(learning_rate=0.5), gd.Run(batch_size=10))
    names = ("Adam, η = 0.01", "Gradient descent, Full batch, η = 0.5", "Gradient descent, Batch of 10, η = 0.01")
    assert gd.solve(gd.Scene(runs=runs)).names == names


def test_an_adaptive_rule_that_is_flung_away_has_diverged():
    run = run_of(CANYON, optimizer="radam", learning_rate=0.006)
    assert run.verdict == "diverged"


def raced(name, scene):
    return gd.solve(gd.edit(scene, RACES[name].changes(gd.solve(scene), unwatched)))


def test_the_classic_races_show_what_they_promise():
    slow, right, fast = raced("rates", gd.Scene()).runs
    assert slow.loss[-1] > 2 * right.loss[-1]
    assert fast.verdict == "diverged"
    assert [run.verdict for run in raced("rates", PRESETS["Rosenbrock"]).runs] == [
        "unfinished",
        "converged",
        "diverged",
    ]
    for name in ("scalings", "adagrad"):
        plain, better = raced(name, raced("rates", CANYON).scene).runs
        assert (plain.verdict, better.verdict) == ("unfinished", "converged")
        assert (plain.spec.learning_rate, plain.steps) == (1e-6, 100_000)  # as good as plain descent gets
    assert {run.verdict for run in raced("optimizers", gd.Scene()).runs} == {"converged"}
    batches = raced("batches", gd.Scene()).runs
    assert len({run.epochs(run.steps) for run in batches}) == 1
    assert batches[0].loss[1] > batches[1].loss[10] > batches[2].loss[100]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_race_can_be_set_up_on_every_example(preset):
    solution = gd.solve(gd.edit(PRESETS[preset], {"run.max_steps": 200}))
    for name, race in RACES.items():
        if race.applies(solution):
            assert len(raced(name, solution.scene).runs) > 1


@pytest.mark.parametrize("settings", [{"max_steps": 20}, {"tolerance": 1e-3}, {}])
def test_continuing_keeps_the_path_so_far(settings):
    solution = gd.solve(gd.Scene(runs=(gd.Run(**settings),)))
    longer = gd.solve(gd.edit(solution.scene, continued(solution))).run
    assert longer.steps == 2 * solution.run.steps
    np.testing.assert_array_equal(longer.z[: solution.run.steps + 1], solution.run.z)


def test_huber_bounces_however_large_the_rate():
    for rate in (10.0, 1e4, 1e9):
        run = run_of(model__loss="huber", learning_rate=rate, max_steps=200, start=gd.Start((3.0,), 4.0))
        assert (run.verdict, "bouncing" in run.explanation) == ("unfinished", True)


def test_converged_has_one_step_number():
    run = run_of(learning_rate=0.4, max_steps=50, tolerance=0.0)
    x, y = run.objective.dataset.x, run.objective.dataset.y
    losses = ((run.w @ x.T + run.b[:, None] - y) ** 2).mean(axis=1)
    best = np.polyfit(x[:, 0], y, 1, full=True)[1][0] / 100
    needed = int(np.flatnonzero(losses - best > 1e-4 * best + 1e-8 * y.var())[-1]) + 1
    assert run.explanation == f"Converged in {needed} steps. Later steps only polish the last digits."
    assert run_of(learning_rate=0.4).converged_at == needed
    assert run_of(learning_rate=0.4, max_steps=needed).verdict == "converged"
    assert run_of(learning_rate=0.4, max_steps=needed - 1).verdict == "unfinished"
    sweep = sweep_rates(run.objective, without_rate(run.spec), unwatched)
    assert sweep.steps[sweep.best] <= needed


def test_a_noisy_run_has_converged_only_if_it_has_stayed():
    stays = []
    for seed in range(10):
        for batch_size, rate in ((1, 0.003), (50, 0.01), (50, 0.005)):
            run = run_of(batch_size=batch_size, learning_rate=rate, seed=seed, max_steps=20_000, tolerance=0.0)
            if run.verdict == "converged":
                stays.append(run.steps - run.converged_at + 1)
    assert stays and min(stays) >= 5000


def test_batches_that_converge_late_are_told_how_soon_they_were_close():
    run = run_of(batch_size=1, learning_rate=0.03, schedule="cosine")
    early = np.flatnonzero(run.loss < 1.05 * run.objective.best_loss)[0]
    assert early < 200 and run.explanation.endswith(f"within 5% of the best after only {early} steps.")


def test_wandering_is_measured_against_the_best_loss():
    run = run_of(batch_size=1, learning_rate=0.1)
    x, y = run.objective.dataset.x, run.objective.dataset.y
    losses = ((run.w[-2500:] @ x.T + run.b[-2500:, None] - y) ** 2).mean(axis=1)
    best = np.polyfit(x[:, 0], y, 1, full=True)[1][0] / 100
    assert f"typically {100 * (np.median(losses) / best - 1):.0f}% above the best" in run.judgement.sentence()


def test_a_sentence_opens_with_the_word_in_the_table():
    chance = random.Random(3)
    for _scene in range(400):
        run = run_of(random_scene(chance))
        if run.steps and run.verdict in ("converged", "unfinished", "diverged"):
            assert run.judgement.sentence().startswith(VERDICTS[run.verdict])


def test_taking_away_the_cause_that_is_named_helps():
    def level(run):
        return np.minimum(run.excess[-max(run.steps // 10, 1) :], 1e200).mean()

    def full_batch(run):
        is_sum = not run.objective.loss.is_mean and run.optimizer.stability
        share = run.spec.batch_size / run.objective.rows if is_sum else 1
        return [{"batch_size": 0, "learning_rate": run.spec.learning_rate * share}]

    removals = {
        "η is small": lambda run: [{"learning_rate": 3 * run.spec.learning_rate}],
        "mini-batch noise": full_batch,
        "intercept's rate": lambda run: [{"intercept_rate_factor": 1.0}],
        "has decayed": lambda run: [
            {"schedule": "cosine", "learning_rate": run.spec.learning_rate / cut, "tolerance": None} for cut in (1, 30)
        ],
    }
    chance = random.Random(2)
    helped = {words: [] for words in removals}
    for _scene in range(1500):
        scene = random_scene(chance)
        run = run_of(scene)
        if run.verdict == "diverged" and run.steps > 1:
            assert run.excess.max() > run.excess[0] or "stable limit" in run.judgement.sentence(), scene
        elif run.verdict != "diverged" and scene.model.loss != "huber":
            assert run.excess[-1] < 2e6 * (abs(run.loss[0]) + 1), scene
        for words, removal in removals.items():
            if words in run.judgement.sentence():
                others = [run_of(scene, **changes) for changes in removal(run)]
                helped[words].append(any(other.has_converged or level(other) < level(run) for other in others))
    for words, outcomes in helped.items():
        assert len(outcomes) >= 20 and np.mean(outcomes) >= 0.95, words
