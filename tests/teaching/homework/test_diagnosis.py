"""Each slip is made in a numpy loop written as a student would, and must be named from the printed numbers alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pasting import diagnose
from shorthand import solved
from sklearn.linear_model import Ridge

import gd_explorer as gd
from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Cancelled
from gd_explorer.engine.solving import solve
from gd_explorer.files.histories import history_in_text
from gd_explorer.scene.edits import edit
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.homework.search import HomeworkOutcome
from gd_explorer.teaching.homework.wording import headline, paragraphs

_random = np.random.RandomState(666)
X = 2 * _random.random_sample(100)
Y = 3 * X + 4 + _random.normal(size=100)
STANDARD = (X - X.mean()) / X.std()
LINE = solve(Scene())


def student(steps, x=X, for_w=0.02, for_b=None, rate=0.01, first="", l2=0.0, l2_b=0.0, decay=False, w=0.0, b=0.0):
    for_b = for_w if for_b is None else for_b
    for t in range(steps):
        eta = rate / np.sqrt(t + 1) if decay else rate
        new_w = w - eta * (for_w * np.sum((w * x + b - Y) * x) + 2 * l2 * w)
        new_b = b - eta * (for_b * np.sum(w * x + b - Y) + 2 * l2_b * b)
        if first == "w":
            new_b = b - eta * for_b * np.sum(new_w * x + b - Y)
        if first == "b":
            new_w = w - eta * for_w * np.sum((w * x + new_b - Y) * x)
        w, b = new_w, new_b
    return w, b


def printed(w, b):
    return f"w={w:.8g}, b={b:.8g}"


def named(diagnosis):
    return [finding.names for finding in diagnosis.findings]


def converted(w, b):
    return w / X.std(), b - w * X.mean() / X.std()


CASES = {
    "sum": (LINE, student(7, for_w=2)),
    "mean": (solved(model__loss="half-mse"), student(7)),
    "half-mean": (LINE, student(7, for_w=0.01)),
    "half-sum": (LINE, student(7, for_w=1)),
    "b-lacks-2/n": (LINE, student(7, for_b=1)),
    "b-lacks-1/n": (LINE, student(7, for_b=2)),
    "b-lacks-2": (LINE, student(7, for_b=0.01)),
    "w-then-b": (LINE, student(7, first="w")),
    "b-then-w": (solved(run__schedule="inverse-sqrt"), student(7, first="b", decay=True)),
    "sign": (LINE, student(7, rate=-0.01)),
    "standardized-units": (solved(run__start__w=(1.0,), run__start__b=2.0), student(7, STANDARD, w=1, b=2)),
    "centered-units": (LINE, student(7, X - X.mean())),
    "min-max-units": (LINE, student(7, 2 * (X - X.min()) / np.ptp(X) - 1)),
    "unit-range-units": (LINE, student(7, (X - X.min()) / np.ptp(X))),
    "sample-units": (solved(run__scaling="standardize"), student(7, (X - X.mean()) / X.std(ddof=1))),
    "standardized": (LINE, converted(*student(7, STANDARD))),
    "unscaled": (solved(run__scaling="standardize"), student(7)),
    "penalized-b": (solved(model__l2=0.5), student(7, l2=0.5, l2_b=0.5)),
    "one-more": (LINE, student(8)),
    "one-fewer": (LINE, student(6)),
    "other-step": (LINE, student(70)),
    "order": (LINE, student(7)[::-1]),
    "half-mean w-then-b": (LINE, student(7, for_w=0.01, first="w")),
    "half-mean b-lacks-1/n": (LINE, student(7, for_w=0.01, for_b=1)),
    "sum sign": (LINE, student(7, for_w=2, rate=-0.01)),
    "half-mean one-fewer": (LINE, student(6, for_w=0.01)),
    "b-lacks-2/n b-then-w": (LINE, student(7, for_b=1, first="b")),
    "standardized-units penalized-b": (
        solved(model__l2=0.5, model__penalize="standardized-weights", run__scaling="standardize"),
        student(7, STANDARD, l2=0.5, l2_b=0.5),
    ),
}


@pytest.mark.parametrize("names", CASES)
def test_each_slip_is_named_with_its_cure(names):
    solution, numbers = CASES[names]
    diagnosis = diagnose(solution, printed(*numbers), 7)
    assert named(diagnosis) == [set(names.split())]
    assert not diagnosis.matches
    assert len(paragraphs(diagnosis)) >= len(names.split())


def test_several_features_moved_one_by_one_and_listed_intercept_first():
    solution = solved(data__w=(3.0, -2.0))
    data = solution.regression.dataset
    design, theta = np.column_stack([np.ones(100), data.x]), np.zeros(3)
    for _step in range(20):
        for j in range(3):
            theta[j] -= 0.01 * 2 * np.mean((design @ theta - data.y) * design[:, j])
    assert named(diagnose(solution, repr(theta), 20)) == [{"one-by-one", "order"}]


def test_a_long_run_in_turn():
    solution = solved(run__learning_rate=2e-5)
    numbers = student(30_001, rate=2e-5, first="w")
    assert named(diagnose(solution, "w={:.10f} b={:.10f}".format(*numbers), 30_001)) == [{"w-then-b"}]


def test_right_numbers_match_even_past_the_end_of_the_run():
    diagnosis = diagnose(solved(run__max_steps=3), printed(*student(40)), 40)
    assert diagnosis.matches and headline(diagnosis).startswith("Your numbers match") and not paragraphs(diagnosis)
    assert diagnosis.expected == pytest.approx(student(40))


def test_the_widely_copied_result_is_traced_without_its_step_count():
    [finding] = diagnose(LINE, "array([4.02504082, 3.00381847])", 1751).findings
    assert (finding.names, finding.step) == ({"b-lacks-2/n", "other-step", "order"}, 1056)


@pytest.mark.parametrize(
    ("text", "steps", "outcome"),
    [
        ("w=0 b=0", 1, "START"),
        ("[0 0]", 10, "START"),
        ("[0 0]", 0, "MATCH"),
        ("w=0.16, b=0.14", 1, "TOO_FEW_DIGITS"),
        ("w=0.08, b=0.07", 1, "TOO_FEW_DIGITS"),
        ("w=0.1595, b=0.1396", 1, "MATCH"),
        ("[4.02 3.00]", 1751, "MINIMUM"),
        ("[3 4]", 1751, "TOO_FEW_DIGITS"),
    ],
)
def test_nothing_is_named_that_the_digits_do_not_single_out(text, steps, outcome):
    diagnosis = diagnose(LINE, text, steps)
    assert (diagnosis.outcome.name, diagnosis.findings) == (outcome, ())


@pytest.mark.parametrize("steps", [1, 100, 1000])
def test_ridge_is_the_minimum_or_else_has_a_sum_for_its_loss(steps):
    def said(alpha):
        ridge = Ridge(alpha=alpha).fit(X[:, None], Y)
        return diagnose(solved(model__l2=0.1), printed(ridge.coef_[0], ridge.intercept_), steps)

    assert said(0.1 * len(Y)).outcome == HomeworkOutcome.MINIMUM
    assert named(said(0.1)) == [{"sum", "converged"}, {"penalty-over-n", "converged"}]
    assert "Ridge" in paragraphs(said(0.1))[0]


def test_single_precision_is_no_slip():
    x, y, w, b = (np.float32(each) for each in (X, Y, 0, 0))
    for _step in range(30):
        r = w * x + b - y
        w, b = w - 0.02 * np.mean(r * x), b - 0.02 * np.mean(r)
    assert diagnose(LINE, f"{float(w)} {float(b)}", 30).outcome == HomeworkOutcome.NEARLY


def test_another_loss_is_also_another_rate():
    assert "η = 0.005" in paragraphs(diagnose(LINE, printed(*student(7, rate=0.005)), 7))[-1]


def five_points(rate):
    points = gd.Points([1.0, 2.0, 3.0, 4.0, 5.0], [3.1, 4.9, 7.2, 8.8, 11.1])
    return gd.solve(gd.Scene(points, runs=(gd.Run(learning_rate=rate),)))


def test_a_sum_that_explodes_is_told_so_with_what_stops_it():
    said = " ".join(paragraphs(diagnose(five_points(0.05), "w=12.52, b=3.51", 1)))
    assert "your loop diverges" in said and "not a mistake" not in said
    assert "divide your gradient by 5, or lower η to 0.01 in your code" in said
    x = np.arange(1.0, 6)
    design = np.column_stack([x, np.ones(5)])
    steepest = np.linalg.eigvalsh(2 * design.T @ design)[-1]
    assert 0.01 < 2 / steepest < 0.05


def test_a_sum_that_converges_is_no_error():
    said = " ".join(paragraphs(diagnose(five_points(0.01), "w=2.504, b=0.702", 1)))
    assert "not a mistake" in said and "diverge" not in said


def test_a_slip_is_not_blamed_for_a_rate_that_diverges_anyway():
    said = " ".join(paragraphs(diagnose(five_points(0.5), "w=125.2, b=35.1", 1)))
    assert "So does this run" in said and "not a mistake" not in said


@pytest.mark.parametrize(("names", "diverges"), [("sign", True), ("w-then-b", False), ("half-mean", False)])
def test_other_slips_are_said_to_diverge_only_if_they_do(names, diverges):
    solution, numbers = CASES[names]
    assert ("makes your loop diverge" in " ".join(paragraphs(diagnose(solution, printed(*numbers), 7)))) == diverges


def test_a_step_by_hand_on_round_numbers_needs_no_more_digits():
    houses = solve(PRESETS["Ng's two houses"])
    assert diagnose(houses, "w=6.5 b=4", 1).matches
    doubled = diagnose(houses, "w=13 b=8", 1)
    assert named(doubled) == [{"mean"}, {"half-sum"}]  # with two rows, 2/n is 1
    assert headline(doubled).startswith("Each of these")


def test_huber_has_no_factor_of_two_to_leave_out():
    def huber(factor_for_b):
        slopes = np.clip(-Y, -1, 1)
        return printed(-0.01 * np.mean(slopes * X), -0.01 * factor_for_b * np.mean(slopes))

    solution = solved(model__loss="huber")
    assert diagnose(solution, huber(1), 1).matches
    assert named(diagnose(solution, huber(100), 1)) == [{"b-lacks-1/n"}]
    assert not diagnose(solution, huber(0.5), 1).findings


def test_newton_divides_out_any_factor_on_the_loss():
    best = np.polyfit(X, Y, 1)
    solution = solved(run__optimizer="newton", run__learning_rate=0.5)
    assert diagnose(solution, printed(*best * 0.75), 2).matches
    assert not diagnose(solution, printed(*best * (1 - 0.75**2)), 2).findings  # half the rate, which no loss gives
    assert not diagnose(solution, printed(*best * [0.5, 0.25]), 1).findings
    assert diagnose(solved(run__optimizer="newton", run__learning_rate=1.0), printed(*best), 1).fits_expected


def test_numbers_that_no_slip_gives():
    diagnosis = diagnose(LINE, "w=1.23456, b=-7.65432", 7)
    assert not diagnosis.findings and headline(diagnosis).startswith("No common slip")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("steps", [0, 5])
def test_every_preset_matches_itself_and_rejects_nonsense(preset, steps):
    solution = solve(edit(PRESETS[preset], {"run.max_steps": 50}))
    assert diagnose(solution, str(solution.run.theta[steps].tolist()), steps).matches
    assert diagnose(solution, "77.7777 " * solution.objective.parameters, steps).outcome == HomeworkOutcome.UNEXPLAINED


@pytest.mark.parametrize(
    "changes",
    [
        {"model__degree": 0, "model__l2": 1.0},
        {"model__fixed_b": 4.0},
        {"data__n": 1},
        {"run__batch_size": 7, "run__optimizer": "adam"},
        {"run__schedule": "cosine", "run__max_steps": 9},
    ],
)
def test_odd_scenes(changes):
    solution = solved(**{"run__max_steps": 50, **changes})
    assert diagnose(solution, str(solution.run.theta[9].tolist()), 9).matches
    assert diagnose(solution, "77.7777 " * solution.objective.parameters, 9).outcome == HomeworkOutcome.UNEXPLAINED


def test_a_run_that_overflows_has_no_expected_numbers():
    assert diagnose(solved(run__learning_rate=5.0), "1.234 5.678", 5000).expected is None


@pytest.mark.parametrize(
    ("text", "has_names"),
    [
        ("[3.01 4.02]", False),
        ("3.01,4.02", False),
        ("3,01 4,02", False),
        ("array([[3.01],\n       [4.02]], dtype=float32)", False),
        ("(np.float64(3.01), np.float64(4.02))", False),
        ("tensor([3.01, 4.02], device='cuda:0', grad_fn=<SubBackward0>)", False),
        ("w, b = 3.01, 4.02", False),
        ("theta = [3.01e+00, 40.2×10⁻¹]", False),
        ("b=4.02, w=3.01", True),
        ("w＝3.01，b：4.02", True),
        ("θ₀ = 4.02, θ₁ = 3.01", True),
        ("theta[0]: 4.02 theta[1]: 3.01", True),
        ("intercept_: 4.02 coef_: [3.01]", True),
        ("Iteration 900: cost: 3.4e+00 dj_dw: -0.37, w: 3.01, b: 4.02, loss=1.1", True),
    ],
)
def test_the_forms_that_people_paste(text, has_names):
    pasted = history_in_text(text, LINE.objective)
    assert (*pasted.values.tolist(), *pasted.units.tolist(), pasted.named) == ([3.01, 4.02], [0.01, 0.01], has_names)


@pytest.mark.parametrize(
    ("text", "steps", "cause"),
    [
        ("", 1, "w, b"),
        ("1 2 3", 1, "found: 3"),
        ("[nan nan]", 1, "overflowed"),
        ("1e999 2", 1, "too large"),
        ("1 " * 5000, 1, "found: 5000"),
        ("1 2", -1, "steps"),
        ("1 2", 10**9, "steps"),
    ],
)
def test_bad_input_names_its_cause(text, steps, cause):
    with pytest.raises(InputError, match=cause):
        diagnose(LINE, text, steps)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=2), st.integers(0, 8), st.sampled_from("fe"))
def test_rounded_numbers_fit_their_source_and_not_its_neighbors(theta, digits, style):
    pasted = history_in_text(" ".join(format(value, f".{digits}{style}") for value in theta), LINE.objective)
    assert pasted.fits(np.array(theta))
    assert not pasted.fits(np.array(theta) + 2 * pasted.units + 1e-8 * np.abs(theta).max())


@given(st.text("wb=:[], .-e019θ×⁻", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        assert np.isfinite(history_in_text(text, LINE.objective).values).all()
    except InputError as error:
        assert str(error)


def test_it_can_be_cancelled():
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        diagnose(LINE, "1.234 5.678", 100, cancel)
