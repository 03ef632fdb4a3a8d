"""Verdicts and cures for two classes."""

import random

import pytest
from shorthand import edited

import gd_explorer as gd

LOGISTIC = gd.Model(loss="logistic")


def assert_cured(solution):
    assert gd.solve(gd.edit(solution.scene, solution.cure(0))).run.verdict == "converged"


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [((1, 2, 3, 4), (0, 0, 1, 1), "two classes, so"), ((1, 2, 2, 4), (0, 0, 1, 1), "points that lie on it")],
)
def test_separable_classes_have_no_minimum_until_there_is_a_penalty(x, y, cause):
    solution = gd.solve(gd.Scene(gd.Points(x, y), LOGISTIC, (gd.Run(learning_rate=0.5),)))
    assert solution.run.verdict == "no-minimum"
    assert cause in solution.run.explanation
    assert solution.run.explanation.endswith("It converges if you add a penalty of λ = 0.01.")
    assert solution.summary()["runs"][0]["cure"] == {"model.l2": 0.01}
    assert_cured(solution)


def test_no_penalty_cures_a_class_on_its_own():
    solution = gd.solve(gd.Scene(gd.Points((1, 2, 3), (1, 1, 1)), LOGISTIC))
    assert (solution.run.verdict, solution.cure(0)) == ("no-minimum", None)
    assert "one class" in solution.run.explanation


def test_a_tables_cure_keeps_the_settings_that_were_tried(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text(
        "mark,result\n" + "".join(f"{mark},{'pass' if mark > 60 else 'fail'}\n" for mark in range(30, 99, 4))
    )
    solution = gd.solve(edited(gd.load(path), model__loss="logistic"))
    assert solution.run.verdict == "no-minimum"
    assert_cured(solution)


@pytest.mark.parametrize("seed", range(16))
def test_every_cure_for_classes_converges(seed):
    choose = random.Random(seed).choice
    data = gd.Classes(choose(["clouds", "rings"]), choose([1, 2]), choose([0.0, 0.0, 0.3]), n=30, seed=seed)
    run = gd.Run(
        optimizer=choose(["gd", "momentum", "adam", "newton"]),
        learning_rate=choose([1e-4, 0.01, 1.0, 300.0]),
        batch_size=choose([0, 0, 8]),
        max_steps=choose([50, 2000]),
    )
    solution = gd.solve(gd.Scene(data, gd.Model(choose([1, 2]), "logistic"), (run,)))
    if solution.run.verdict != "converged":
        assert_cured(solution)


def test_a_lecture_can_name_the_accuracy_but_no_optimum_that_is_not_there(tmp_path):
    path = tmp_path / "talk.toml"
    text = "{accuracy} {threshold} {best_threshold} {best_accuracy} {r2} {best_threshold model.l2=0.1}"
    path.write_text(
        f'format = 1\ntitle = "T"\n[[pages]]\ntitle = "P"\ntext = "{text}"\n'
        '[pages.scene]\nmodel = { loss = "logistic" }\ndata = { kind = "points", x = [1, 2, 4, 5], y = [0, 0, 1, 1] }\n'
        "runs = [{ max_steps = 0, start = { w = [2], b = -3 } }]\n"
    )
    accuracy, threshold, *missing, penalized = gd.load_lecture(path).pages[0].text.split()
    assert [float(accuracy), float(threshold), float(penalized)] == [75, 1.5, 3]
    assert missing == ["—", "—", "—"]
