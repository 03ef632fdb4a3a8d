"""The built-in lessons: every page works, every task can be done, and what the words claim is true of the scenes.

The expected figures were worked out with numpy, apart from the engine.
"""

import re
from functools import cache

import numpy as np
import pytest
import textbook
from pytest import approx

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.figures.catalog import figure_for
from gd_explorer.files import lectures, sources
from gd_explorer.scene.fields import Section
from gd_explorer.teaching.lectures.lecture import Translated, changed
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, placeholder, placeholders_in
from gd_explorer.teaching.lectures.tasks import outcome
from gd_explorer.ui.controls.catalog import ALL_CONTROLS

NAMES = list(lectures.lesson_paths())
PAGES = [(name, number) for name in NAMES for number in range(1, len(lectures.lesson(name).pages) + 1)]
CONTROLS = {control.key: control for control in ALL_CONTROLS}


@cache
def numbers(name):
    return LectureNumbers(lectures.lesson(name), sources.solve)


def solved(name, number, changes=None):
    return numbers(name).solution(changed(lectures.lesson(name).page(number).scene, changes or {}))


def value(name, number, asked):
    return numbers(name).value(placeholder("{" + asked + "}"), solved(name, number))


def right_choice(name, number):
    prediction = lectures.lesson(name).page(number).prediction
    return numbers(name).fill(prediction.choices[prediction.answer - 1], solved(name, number))


def translations(part):
    if isinstance(part, Translated):
        yield part
    elif isinstance(part, Section):
        yield from translations(tuple(getattr(part, name) for name in part.__struct_fields__))
    elif isinstance(part, tuple):
        for item in part:
            yield from translations(item)


def words_of(page):
    words = [page.title, page.text, page.notes]
    words += [page.ending] if page.ending else []
    words += [page.prediction.question, page.prediction.explanation] if page.prediction else []
    words += [condition.otherwise for condition in page.task.conditions] if page.task else []
    return words + ([page.task.text, page.task.hint, page.task.success] if page.task else [])


def test_there_are_twenty_nine_lessons():
    assert len(NAMES) == 29


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_asks_for_a_prediction_and_ends_with_a_task(name):
    lesson = lectures.lesson(name)
    assert 3 <= len(lesson.pages) <= 5 and lesson.pages[-1].task
    assert any(page.prediction for page in lesson.pages) and any(page.formulas for page in lesson.pages)
    assert all(text.en and text.zh for text in (lesson.title, lesson.summary, lesson.part))


@pytest.mark.parametrize(("name", "number"), PAGES)
def test_a_page_says_the_same_numbers_in_both_languages(name, number):
    page, solution = lectures.lesson(name).page(number), solved(name, number)
    assert all(isinstance(text, Translated) and re.search("[\u4e00-\u9fff]", text.zh) for text in words_of(page))
    assert sum(len(numbers(name).fill(text, solution).split()) for text in (page.text, page.ending)) <= 75
    choices = page.prediction.choices if page.prediction else ()
    assert not any(re.search("[A-Za-z]{3}", re.sub("{.*?}", "", each)) for each in choices if isinstance(each, str))
    for text in translations((*words_of(page), *choices)):
        assert text.en and sorted(map(repr, placeholders_in(text.en))) == sorted(map(repr, placeholders_in(text.zh)))
        for asked in placeholders_in(text.en):
            assert np.isfinite(numbers(name).value(asked, solution)), asked
        for language in i18n.LANGUAGES:
            i18n.set_language(language)
            assert not re.search("[{}]", numbers(name).fill(text, solution))


@pytest.mark.parametrize(("name", "number"), PAGES)
def test_a_page_has_the_panels_controls_and_stops_that_it_names(name, number):
    page, solution = lectures.lesson(name).page(number), solved(name, number)
    for shown in (solution, *([numbers(name).solution(page.scene_while_asking)] if page.prediction else [])):
        assert all(figure_for(panel, shown) for panel in shown.scene.view.panels)
    assert all(CONTROLS[key].applies(solution) for key in page.controls)
    assert len(page.stops(solution)) == max(len(page.steps), 1)


@pytest.mark.parametrize("name", NAMES)
def test_a_task_is_open_at_first_and_its_answer_does_it_with_the_pages_controls(name):
    page = lectures.lesson(name).pages[-1]
    assert page.controls or page.task.may_change == ("data",)  # points are dragged in the plot
    assert not outcome(page, numbers(name).of_page(page), numbers(name)).done
    assert outcome(page, numbers(name).solution(changed(page.scene, page.task.answer)), numbers(name)).done


# By lesson and page, quantities and their values to the last digit written.
FIGURES = {
    ("matrix-form", 3): {"residual row=0": "0.500", "residual row=1": "-1.000", "residual row=2": "0.500"},
    ("newton", 2): {"w step=1": "4.285714", "w step=1 index=1": "-0.714286", "converged_at": "27"},
    ("newton", 4): {"loss step=0": "55.3376", "loss": "67.719"},
    ("lines", 3): {"loss step=0": "215182", "best_loss": "101936.73", "best_w": "2.669455", "best_b": "-188.433197"},
    ("loss", 3): {"x row=9": "606.0", "best_share row=9": "25.7"},
    ("loss", 4): {"best_w": "2.052", "best_b": "-75.84", "w step=0": "2.669455", "b step=0": "-188.433197"},
    ("one-parameter", 4): {"curvature": "2.673478", "w step=1 run.learning_rate=0.374045": "3.02262"},
    ("by-hand", 2): {"gradient step=0": "-10.000000", "gradient step=0 index=1": "-8.000000"},
    ("by-hand", 3): {"loss step=0": "18.000000", "loss step=1": "5.506667", "w": "1.5000", "b": "2.5000"},
    ("find-the-bug", 1): {"steps": "1751", "b": "4.02145786", "w": "3.00706277", "r2": "0.75166"},
    ("find-the-bug", 3): {"steps run=1": "1056", "b run=1": "4.02504082", "w run=1": "3.00381847"},
    ("overfitting", 1): {"best_mse": "0.2420", "best_test_mse": "0.4262"},
    ("overfitting", 2): {"best_mse": "0.000000000000", "best_test_mse": "0.9531"},
    ("overfitting", 3): {"best_mse": "0.0460", "best_test_mse": "0.1651", "best_degree": "3"},
    ("overfitting", 4): {f"best_rmse model.degree={degree}": rmse
                         for degree, rmse in enumerate(("100.96", "48.84", "48.39", "47.04", "40.55"), 1)},
    ("regularization", 1): {"best_test_mse": "0.9531"},
    ("regularization", 2): {"best_test_mse": "0.1722"},
    ("regularization", 3): {"best_test_mse model.l2=0.1": "0.2104", "best_test_mse": "0.6358"},
    ("local-minima", 1): {"w run=0": "-1.300840", "w run=1": "1.130901"},
    ("learning-rate", 3): {"loss run=0": "1.1058", "loss run=1": "1.09887", "loss run=2": "52.94",
                           "loss run=3": "2.59e8", "rate run=2": "0.461517"},
    ("learning-rate", 4): {"stable_below model.loss=sse": "0.004615", "stable_below": "0.461517",
                           "stable_below model.loss=half-mse": "0.9230"},
    ("canyon", 1): {"b": "-123.692", "steps": "100000"},
    ("canyon", 2): {"b": "-149.229", "steps": "100000"},
    ("canyon", 4): {"stable_below": "1.14493e-6", "condition": "313418"},
    ("decay", 1): {"steps": "376"},
    ("adagrad", 1): {"move step=0": "1.000000000", "move step=0 index=1": "1.000000000"},
    ("adagrad", 3): {"w": "2.669264", "b": "-188.366839"},
    ("steep-is-not-far", 1): {"gradient step=0": "6.000", "gradient step=0 index=1": "100.000",
                              "distance step=0": "3.000", "distance step=0 index=1": "0.500",
                              "curvature": "2.000", "curvature index=1": "200.000"},
    ("steep-is-not-far", 3): {"effective_rate_ratio": "17.6", "steps": "1000", "condition": "100.000"},
    ("stochastic", 2): {"loss run=0": "48.76", "loss run=1": "22.69", "loss run=2": "1.278"},
    ("standardize", 3): {"condition": "1.000000", "steps": "1", "w": "2.669455", "b": "-188.433197"},
    ("standardize", 5): {"condition run.scaling=center": "24340", "condition": "3.95"},
    ("taylor", 2): {"taylor_error view.taylor_radius=0.01": "0.000217", "taylor_error view.taylor_radius=0.1": "0.0217",
                    "taylor_error": "2.17"},
    ("taylor", 3): {"taylor_promise": "-212", "taylor_change": "4.6"},
}  # fmt: skip


@pytest.mark.parametrize(("name", "number"), FIGURES)
def test_known_figures(name, number):
    for asked, written in FIGURES[name, number].items():
        digits, _, power = written.partition("e")
        unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        assert value(name, number, asked) == approx(float(written), abs=0.51 * unit), asked


@pytest.mark.parametrize(
    ("name", "number", "verdicts"),
    [
        ("find-the-bug", 2, "stalled"),
        ("find-the-bug", 4, "converged diverged"),
        ("local-minima", 1, "converged local-minimum"),
        ("learning-rate", 2, "diverged"),
        ("canyon", 2, "unfinished"),
        ("canyon", 3, "diverged"),
        ("decay", 1, "diverged converged"),
        ("decay", 3, "stalled"),
        ("adagrad", 3, "unfinished converged"),
        ("adagrad", 4, "converged unfinished"),
        ("stochastic", 4, "unfinished"),
        ("momentum", 3, "converged unfinished converged"),
        ("momentum", 4, "unfinished converged unfinished converged"),
    ],
)
def test_runs_end_as_the_words_say(name, number, verdicts):
    assert [run.verdict for run in solved(name, number).runs] == verdicts.split()


def test_lifting_a_line_changes_only_b():
    page = lectures.lesson("lines").page(2)
    before, after = page.scene_while_asking.run.start, page.scene.run.start
    assert before.w == after.w and before.b < after.b and right_choice("lines", 2) == "Straight up"


def test_deleting_the_far_point_takes_a_quarter_off_the_slope():
    assert value("loss", 4, "best_w") / value("loss", 3, "best_w") == approx(0.75, abs=0.03)
    assert right_choice("loss", 4) == "It falls by about a quarter"


def test_twice_the_perfect_rate_bounces_forever():
    w = solved("one-parameter", 3, {"run.max_steps": 10_000}).run.w[:, 0]
    assert w[::2] == approx(0, abs=1e-6) and w[1::2] == approx(2 * 3.022620, abs=1e-5)
    assert (right_choice("one-parameter", 1), right_choice("one-parameter", 3)) == ("Increase", "It bounces forever")


def test_the_step_by_hand_is_the_textbooks():
    x, y = np.array([0.0, 1.0, 2.0]), np.array([2.0, 5.0, 5.0])
    assert solved("by-hand", 3).run.theta[:11] == approx(textbook.descend(x, y, 0.1, 10)[:, :2])
    assert right_choice("by-hand", 2) == "1"


def test_the_step_by_hand_is_worked_in_whole_numbers(qapp, tmp_path):
    (path,) = gd.export(gd.load("by-hand", page=2), tmp_path / "step.svg")
    drawn = path.read_text(encoding="utf-8")
    assert "2/3 · (−15)" in drawn and "0.1 · (−10)" in drawn


def test_what_the_notes_on_the_bug_claim():
    assert solved("find-the-bug", 2, {"run.learning_rate": 1e-12}).run.steps == 1
    doubled = {"data.n": 200, "run.intercept_rate_factor": 100}
    assert solved("find-the-bug", 1, doubled).run.verdict == "diverged"
    assert right_choice("find-the-bug", 4) == "Only the buggy one"


@pytest.mark.parametrize("number", [1, 2])
def test_descent_reaches_the_least_squares_plane(number):
    solution = solved("several-features", number)
    data = solution.regression.dataset
    exact = np.linalg.lstsq(np.column_stack([data.x, np.ones(len(data.y))]), data.y)[0]
    assert solution.run.theta[-1] == approx(exact, abs=1e-4)
    assert solution.run.w[1, 1] > 0 > exact[1]  # w₂ first goes the wrong way


def test_the_standard_error_is_the_scatter_of_refits_and_luck_does_not_do_the_task():
    x = solved("several-features", 4).regression.dataset.x
    noise = np.random.default_rng(0).normal(size=(len(x), 4000))
    refits = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), noise)[0]
    assert value("several-features", 4, "standard_error index=2") == approx(refits[2].std(), rel=0.04)
    page, counts = lectures.lesson("several-features").page(4), (110, 2000, 5000, 9000, 20_000)
    done = [outcome(page, solved("several-features", 4, {"data.n": n}), numbers("several-features")) for n in counts]
    assert [each.done for each in done] == [False, False, False, True, True]


def test_degree_five_predicts_a_negative_combat_power():
    objective = solved("overfitting", 4).regression
    assert objective.predict(objective.best_fit, np.array([[500.0]]))[0] < 0


def test_the_degree_to_choose_is_the_best_of_all():
    assert value("overfitting", 5, "best_degree model.degree=15") == 5


def test_adding_a_hundred_to_y_changes_only_b():
    plain, lifted = solved("regularization", 2).regression, solved("regularization", 4).regression
    assert lifted.dataset.y == approx(plain.dataset.y + 100, abs=1e-6)
    assert lifted.optimum == approx(plain.optimum + np.eye(10)[-1] * 100, abs=1e-4)
    assert 100 < np.abs(solved("regularization", 1).objective.optimum).max() < 1000


@pytest.mark.parametrize(("degree", "bias2", "variance"), [(1, 0.224, 0.0164), (3, 0.0065, 0.0299), (9, 0, 0.587)])
def test_bias_and_variance(degree, bias2, variance):
    many = f"model.degree={degree} view.data_sets=5000"
    assert value("bias-variance", 2, f"bias2 {many}") == approx(bias2, abs=0.001)
    assert value("bias-variance", 2, f"variance {many}") == approx(variance, rel=0.05)
    assert value("bias-variance", 2, f"variance model.degree={degree}") == approx(variance, rel=0.15)


def test_redrawing_x_takes_the_variance_to_hundreds():
    assert value("bias-variance", 4, "variance view.redraw_x=false view.data_sets=5000") == approx(0.047, rel=0.05)
    assert 100 < value("bias-variance", 4, "variance") < 1000


def test_the_cubic_has_the_least_expected_error():
    assert np.argmin([value("bias-variance", 5, f"expected_error model.degree={d}") for d in range(10)]) == 3


def test_every_start_in_the_bowl_ends_at_one_place():
    ends = np.array([run.theta[-1] for run in solved("local-minima", 3).runs])
    assert ends == approx(np.tile([3.005174, 4.023697], (6, 1)), abs=1e-4)


def test_the_canyon_zigzags_and_then_overflows():
    moves = np.diff(solved("canyon", 2).run.w[:10, 0])
    assert (moves[1:] * moves[:-1] < 0).all() and solved("canyon", 3).run.steps < 200
    assert right_choice("canyon", 3) == "The numbers overflow"


def test_adagrads_long_form_is_the_same_rule():
    solution = solved("adagrad", 4)
    x, y = solution.regression.dataset.x[:, 0], solution.regression.dataset.y
    theta, gradients = np.array([-4.0, -120.0]), []
    for t in range(200):
        residuals = theta[0] * x + theta[1] - y
        gradients.append(2 * np.array([residuals @ x, residuals.sum()]))
        theta = theta - (1 / np.sqrt(t + 1)) / np.sqrt(np.mean(np.square(gradients), axis=0)) * gradients[-1]
    assert solution.run.theta[200] == approx(theta, rel=1e-9)


def test_the_full_batch_needs_79_epochs_to_match_one_of_single_points():
    full, single = solved("stochastic", 3).runs
    assert np.argmax(full.loss <= single.loss[-1]) == full.steps == 79 and single.epochs(single.steps) == 1


def test_scaling_cures_units_but_not_correlation():
    raw, scaled, correlated = (solved("two-scales", number).run for number in (1, 2, 3))
    assert raw.verdict == scaled.verdict == correlated.verdict == "converged"
    assert 20_000 < raw.steps < 100_000 and scaled.steps < 10 and correlated.steps > 500
    assert scaled.theta[-1] == approx(raw.theta[-1], rel=1e-4)


def test_four_rates_stop_short_and_land_lower_level_and_higher():
    x, y = textbook.line_data()
    rates = [run.learning_rate for run in lectures.lesson("learning-rate").page(3).scene.runs]
    landings = [textbook.descend(x, y, rate, 1)[1, :2] for rate in rates]
    short, lower, level, higher = (np.mean((w * x + b - y) ** 2) / np.mean(y**2) for w, b in landings)
    assert max(short, lower) < 0.6 and level == approx(1, abs=0.002) and higher > 1.3


def test_adagrad_goes_straight_where_plain_descent_zigzags():
    plain, adagrad = solved("adagrad", 2).runs
    moves = np.diff(plain.w[:20, 0])
    assert (moves[1:] * moves[:-1] < 0).all() and (np.diff(adagrad.w[:20, 0]) > 0).all()
    assert 3 * adagrad.converged_at < plain.converged_at


def test_momentum_damps_the_zigzag_unless_it_is_too_heavy():
    def swing(run):
        return np.abs(run.w[10:20, 0] - run.w[-1, 0]).max()

    plain, heavy = solved("momentum", 1).runs
    too_heavy = solved("momentum", 1, {"run.beta": 0.9}).run
    assert 5 * swing(heavy) < swing(plain) < swing(too_heavy)


@pytest.mark.parametrize(("name", "number"), [("two-scales", 1), ("decay", 1), ("adagrad", 2), ("momentum", 1)])
def test_an_ending_that_counts_steps_is_shown_at_that_step(name, number):
    solution = solved(name, number)
    assert lectures.lesson(name).page(number).stops(solution)[-1] == solution.run.converged_at


def test_momentum_is_ten_times_as_fast_along_the_floor():
    plain, heavy = solved("momentum", 2).runs
    assert heavy.b[10_000] == approx(plain.b[100_000], abs=0.1) and right_choice("momentum", 2) == "About ten times"


def test_the_winner_of_the_race_depends_on_the_rates():
    _plain, heavy, _rmsprop, adam = solved("momentum", 4, {"run.learning_rate": 0.01}).runs
    assert adam.loss[-1] > 1000 * heavy.loss[-1]


def as_pytorch_documents_it(name, rate, gradient, theta, steps):
    m, v = np.zeros(2), np.zeros(2)
    for t in range(1, steps + 1):
        g = gradient(*theta)
        if name == "momentum":
            g = m = 0.9 * m + g
        elif name == "adagrad":
            v = v + g**2
            g = g / (np.sqrt(v) + 1e-10)
        elif name == "rmsprop":
            v = 0.99 * v + 0.01 * g**2
            g = g / (np.sqrt(v) + 1e-8)
        elif name == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            g = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        theta = theta - rate * g
    return theta


@pytest.mark.parametrize("number", [2, 3, 4])
def test_the_racers_follow_pytorchs_rules(number):
    solution = solved("momentum", number)

    def gradient(p, q):
        if not solution.regression:
            return np.array([-2 * (1 - p) - 400 * p * (q - p**2), 200 * (q - p**2)])
        x, y = solution.regression.dataset.x[:, 0], solution.regression.dataset.y
        return 2 * np.array([(p * x + q - y) @ x, np.sum(p * x + q - y)])

    for run in solution.runs:
        expected = as_pytorch_documents_it(run.spec.optimizer, run.spec.learning_rate, gradient, run.theta[0], 100)
        assert run.theta[100] == approx(expected, rel=1e-6)
