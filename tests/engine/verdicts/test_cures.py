import json
import random

import pytest
from random_scenes import random_scene
from shorthand import edited, run_of, solved

import gd_explorer as gd
from gd_explorer.base import limits
from gd_explorer.base.i18n import set_language
from gd_explorer.base.progress import Cancelled
from gd_explorer.engine.verdicts import cures
from gd_explorer.scene.presets import PRESETS

CANYON = PRESETS["Lee's Pokémon canyon"]


def cure_of(scene, index=0):
    """As another program reads it."""
    return json.loads(json.dumps(gd.solve(scene).summary(), allow_nan=False))["runs"][index]["cure"]


def verdict_after(scene, changes):
    return gd.solve(gd.edit(scene, changes)).run.verdict


def holds_after(scene, changes):
    """With batches, that takes room to spare, a stable rate and no blowing up, on two seeds."""
    scene = gd.edit(scene, changes)
    run = run_of(scene)
    if not run.batches:
        return run.verdict == "converged"
    if run.objective.is_quadratic and run.rate_limit and run.spec.learning_rate > run.rate_limit:
        return False
    return all(
        each.verdict == "converged"
        and each.lasting_excess <= each.near_enough / 3
        and each.excess.max() <= 100 * (each.excess[0] + 1e4 * each.near_enough)
        for each in (run, run_of(scene, seed=run.spec.seed ^ 1))
    )


def test_every_cure_converges_and_nearly_every_failing_run_has_one():
    chance = random.Random(0)
    scenes = [random_scene(chance) for _scene in range(230)]
    failing = [scene for scene in scenes if gd.solve(scene).run.verdict != "converged"]
    cured = [(scene, cure) for scene in failing if (cure := cure_of(scene))]
    assert len(failing) > 190
    assert len(cured) >= 0.98 * len(failing)
    assert sum("run.optimizer" in cure for _scene, cure in cured) <= 0.04 * len(cured)
    for scene, cure in cured:
        assert all(key.startswith("run.") for key in cure)
        assert holds_after(scene, cure), (scene, cure)
        for spared in cure:
            rest = {key: value for key, value in cure.items() if key != spared}
            assert not holds_after(scene, rest), (scene, cure, spared)


@pytest.mark.parametrize(
    ("scene", "keys"),
    [
        (edited(learning_rate=0.5), ["learning_rate"]),
        (edited(learning_rate=0.1, max_steps=3), ["max_steps"]),
        (edited(intercept_rate_factor=0.0), ["intercept_rate_factor"]),
        (edited(tolerance=1.0), ["tolerance"]),
        (CANYON, ["scaling", "learning_rate"]),
        (PRESETS["Saddle"], ["start"]),
        (edited(CANYON, optimizer="radam", learning_rate=0.006), ["scaling", "learning_rate"]),
        (edited(optimizer="newton", learning_rate=1.0, model__loss="huber"), ["start"]),
    ],
)
def test_a_cure_changes_only_what_it_must(scene, keys):
    cure = cure_of(scene)
    assert list(cure) == [f"run.{key}" for key in keys]
    assert verdict_after(scene, cure) == "converged"


@pytest.mark.parametrize(("batch_size", "rate"), [(1, 0.4), (1, 0.3), (1, 0.01), (5, 0.6), (5, 0.5), (5, 0.03)])
def test_noise_is_cured_by_a_sensible_rate_with_a_decay_and_stays_cured(batch_size, rate):
    scene = edited(batch_size=batch_size, learning_rate=rate)
    cure = cure_of(scene)
    assert set(cure) <= {"run.schedule", "run.learning_rate"}
    cured = gd.edit(scene, cure)
    assert cured.run.schedule != "constant" and 0.01 <= cured.run.learning_rate <= 0.1
    for seed in range(5):
        for max_steps in (10_000, 50_000):
            assert run_of(cured, seed=seed, max_steps=max_steps).verdict == "converged"


def test_halving_does_what_its_words_say():
    scene = edited(batch_size=5, learning_rate=0.6)
    assert run_of(scene).cure().advice() == "lower η to 0.1, and halve η every 100 steps"
    assert run_of(gd.edit(scene, cure_of(scene))).rates(0, 201)[[99, 100, 200]].tolist() == [0.1, 0.05, 0.025]


def test_a_cure_is_told_whole_in_both_languages():
    run = run_of(CANYON)
    assert run.cure().changes == {"run.scaling": "standardize", "run.learning_rate": 0.03}
    assert run.explanation.endswith(" It converges if you standardize, and raise η to 0.03.")
    set_language("zh")
    try:
        assert run.explanation.endswith("。只要做标准化，并把 η 增大到 0.03，就能收敛。")
    finally:
        set_language("en")


def test_a_run_that_converges_has_no_cure():
    assert cure_of(gd.Scene()) is None


def test_the_cure_of_another_run_chooses_that_run_and_leaves_the_rest():
    scene = gd.Scene(runs=(gd.Run(learning_rate=0.1), gd.Run(learning_rate=5.0)))
    after = gd.edit(scene, cure_of(scene, 1))
    assert after.runs[0] == scene.runs[0]
    assert [run.verdict for run in gd.solve(after).runs] == ["converged", "converged"]


def test_a_cure_leaves_room_for_the_other_runs(monkeypatch):
    short = gd.Run(learning_rate=0.1, max_steps=3)
    alone = gd.Scene(runs=(short,))
    monkeypatch.setattr(limits, "RECORDED", 2 * 10_020)
    assert cure_of(alone)["run.max_steps"] > 20
    crowded = gd.Scene(runs=(short, gd.Run()))
    assert verdict_after(crowded, cure_of(crowded)) == "converged"


def test_no_advice_is_given_when_none_was_found(monkeypatch):
    monkeypatch.setattr(cures, "_WORK", 0)
    run = run_of(CANYON, max_steps=2)
    assert run.cure() is None
    assert run.explanation == run.judgement.sentence()


def test_solving_and_judging_search_for_nothing_and_a_search_can_be_cancelled():
    run = run_of(CANYON)
    assert "canyon" in run.judgement.sentence()

    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        run.cure(cancel)
    assert not run.is_cure_known
    assert run.cure() and run.is_cure_known


def test_the_search_is_bounded_where_every_step_visits_many_rows(monkeypatch):
    solution = solved(data__n=100_000, model__loss="huber", max_steps=20)
    steps = []

    def counted(*arguments, descend=cures.descend):
        trial = descend(*arguments)
        steps.append(trial.steps)
        return trial

    monkeypatch.setattr(cures, "descend", counted)
    assert verdict_after(solution.scene, solution.cure(0)) == "converged"
    assert 0 < sum(steps) < 6000
