"""Loops with bugs that no slip describes, printed as beginners print them."""

import numpy as np
import pytest

import gd_explorer as gd

RANDOM = np.random.default_rng(5)
X = RANDOM.uniform(0.5, 6, 40).round(1)
Y = (40 + 7 * X + RANDOM.normal(0, 5, 40)).round(1)
PASSED = 1.0 * (Y + RANDOM.normal(0, 10, 40) > 60)
LINE = gd.Scene(gd.Points(X, Y), runs=gd.Run(learning_rate=0.01))
CLASSES = gd.Scene(gd.Points(X, PASSED), gd.Model(loss="logistic"), gd.Run(learning_rate=0.1))


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def log(error, rate=0.02, start=(0.0, 0.0), every=1, x=X, b_from=lambda w, b: b):
    w, b = start
    lines = []
    for step in range(100):
        e = error(w, b)
        w = w - rate * np.mean(e * x)
        b = b_from(w, b) - rate * np.mean(e)
        if step % every == 0:
            lines.append(f"Epoch {step}: w={w:.5f}, b={b:.5f}")
    return "\n".join(lines)


def twice(w, b):
    p = sigmoid(w * X + b)
    return (sigmoid(p) - PASSED) * p * (1 - p)


def squashed(w, b):
    p = sigmoid(w * X + b)
    return (p - Y) * p * (1 - p)


BUGS = {
    "activation, σ(w · x + b)": (LINE, log(squashed, start=(0.5, -0.4))),
    "leaves out b": (LINE, log(lambda w, b: w * X - Y, rate=0.01, start=(0.3, -0.7))),
    "exp(z), where exp(−z)": (CLASSES, log(lambda w, b: sigmoid(-w * X - b) - PASSED, 0.1, every=10)),
    "applied twice": (CLASSES, log(twice, 0.5, start=(0.1, 0.5))),
    "σ(w · x) + b, where σ(w · x + b)": (CLASSES, log(lambda w, b: sigmoid(w * X) + b - PASSED, 0.1)),
    "acts as w · x − b": (LINE, log(lambda w, b: w * X - b - Y)),
    "times 3, as if every row had the same x": (LINE, log(lambda w, b: w * X + b - Y, x=3)),
    "first 2 rows": (LINE, log(lambda w, b: (w * X + b - Y)[:2], x=X[:2])),
    "b: its update starts from w": (LINE, log(lambda w, b: w * X + b - Y, b_from=lambda w, b: w)),
    "Which columns and rows": (LINE, log(lambda w, b: w * X + b - Y / 3)),
    "paired otherwise": (LINE, log(lambda w, b: w * X + b - np.sort(Y))),
    "Choose the logistic loss": (gd.Scene(gd.Points(X, PASSED)), log(lambda w, b: sigmoid(w * X + b) - PASSED, 0.1)),
}


@pytest.mark.parametrize("words", BUGS, ids=range(len(BUGS)))
def test_a_bug_is_found(words):
    found = gd.check(*BUGS[words])
    assert not found.matches
    assert words.lower() in str(found).lower()
    assert "No common slip" not in str(found)


def test_rows_far_apart_do_not_claim_the_step_of_the_first_difference():
    assert "has left the right one by step 11" in str(gd.check(*BUGS["exp(z), where exp(−z)"]))


def test_floor_division_is_not_called_right():
    rows = [np.zeros(2)]
    for _step in range(60):
        e = rows[-1][0] * X + rows[-1][1] - Y
        rows.append((rows[-1] - 0.01 * (2 * np.array([e @ X, e.sum()]) // 40)).round(4))
    assert "round() or //" in str(gd.check(LINE, rows))


def test_a_random_start_hides_no_habit():
    w = 0.4
    rows = []
    for step in range(30):
        w -= 0.02 * np.mean((w * X - 0.789 - Y) * X)
        rows.append(f"epoch {step} | w {w:.3f} | b -0.789")
    assert "b: never moves" in str(gd.check(LINE, "\n".join(rows)))


def test_an_optimizer_that_is_made_anew_at_each_step():
    rows = [np.zeros(2)]
    for _step in range(60):
        e = rows[-1][0] * X + rows[-1][1] - Y
        rows.append(rows[-1] - 0.4999 * np.sign([np.mean(e * X), np.mean(e)]))
    scene = gd.edit(LINE, {"run.optimizer": "adam", "run.learning_rate": 0.5})
    assert "remember nothing" in str(gd.check(scene, rows))


@pytest.mark.parametrize("seed", range(3))
def test_slightly_other_data_is_not_blamed_on_a_formula(seed):
    x = X + np.random.default_rng(seed).normal(0, 0.02, 40)
    said = str(gd.check(CLASSES, log(lambda w, b: sigmoid(w * x + b) - PASSED, 0.1, x=x)))
    assert "• Your" not in said


def test_records_and_the_names_b0_and_b1_are_read():
    run = gd.solve(LINE).run
    assert gd.check(LINE, [{"epoch": t, "w": [run.w[t].tolist()], "b": run.b[t]} for t in range(20)]).matches
    assert gd.check(LINE, "\n".join(f"b0 {run.b[t]:.4f} b1 {run.w[t, 0]:.4f}" for t in range(20))).matches
