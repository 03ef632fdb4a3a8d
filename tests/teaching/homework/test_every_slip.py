"""Every slip and convention is named from the history of a loop that was written apart, or of the library itself."""

import json
from pathlib import Path

import numpy as np
import pytest
from student_loops import X, Y, history, in_data_units

import gd_explorer as gd
from gd_explorer.engine.runs.quirky_walker import QuirkyWalker
from gd_explorer.teaching.homework.slips import OTHER_START, SLIPS

STANDARD = (X - X.mean()) / X.std()
RIDGE = {"model.l2": 0.5}
# The slip, the changes to the default scene, and the loop.
OWN = [
    ("sum", {"run.learning_rate": 0.001}, {"rate": 0.001, "for_w": 200, "for_b": 200}),
    ("mean", {"model.loss": "half-mse"}, {}),
    ("half-mean", {}, {"for_w": 1, "for_b": 1}),
    ("half-sum", {"run.learning_rate": 0.001}, {"rate": 0.001, "for_w": 100, "for_b": 100}),
    ("b-lacks-2/n", {}, {"for_b": 100}),
    ("b-lacks-1/n", {"run.learning_rate": 0.001}, {"rate": 0.001, "for_b": 200}),
    ("b-lacks-2", {}, {"for_b": 1}),
    ("w-then-b", {}, {"first": 0}),
    ("b-then-w", {}, {"first": 1}),
    ("sign", {}, {"rate": -0.01}),
    ("standardized-units", {}, {"x": STANDARD}),
    ("centered-units", {}, {"x": X - X.mean()}),
    ("min-max-units", {}, {"x": 2 * (X - X.min()) / np.ptp(X) - 1}),
    ("unit-range-units", {}, {"x": (X - X.min()) / np.ptp(X)}),
    ("sample-units", {}, {"x": (X - X.mean()) / X.std(ddof=1)}),
    ("unscaled", {"run.scaling": "standardize"}, {}),
    ("penalized-b", RIDGE, {"l2": 0.5, "l2_b": 0.5}),
    ("broadcast", {}, {"broadcasts": True}),
    ("scaled-y", {}, {"y": (Y - Y.mean()) / Y.std()}),
    ("sample-scaled-y", {}, {"y": (Y - Y.mean()) / Y.std(ddof=1)}),
    ("unit-range-y", {}, {"y": (Y - Y.min()) / np.ptp(Y)}),
    ("missing-x", {}, {"has_x": False}),
    ("integer-parameters", {"run.learning_rate": 0.2}, {"rate": 0.2, "dtype": int}),
    ("gradient-not-reset", {}, {"keeps": True}),
    ("other-start", {}, {"start": (0.3, -0.7)}),
    ("file-order", {"run.batch_size": 10}, {"batch": 10}),
    ("file-order", {"run.batch_size": 1, "run.optimizer": "adam"}, {"batch": 1, "rule": "adam"}),
    ("penalty-over-n", RIDGE, {"l2": 0.005}),
    ("penalty-over-2n", RIDGE, {"l2": 0.0025}),
    ("penalty-times-n", RIDGE, {"l2": 50}),
    ("half-penalty", RIDGE, {"l2": 0.25}),
    ("averaged-momentum", {"run.optimizer": "momentum"}, {"rule": "ng"}),
    (
        "rate-in-velocity",
        {"run.optimizer": "momentum", "run.schedule": "inverse-sqrt"},
        {"rule": "velocity", "power": 0.5},
    ),
    ("epsilon-in-root", {"run.optimizer": "adagrad", "run.epsilon": 0.1}, {"rule": "adagrad in root", "epsilon": 0.1}),
    ("epsilon-in-root", {"run.optimizer": "rmsprop", "run.epsilon": 0.1}, {"rule": "rmsprop in root", "epsilon": 0.1}),
    ("quarter-power", {"run.batch_size": 10, "run.shuffle": False}, {"batch": 10, "power": 0.25}),
]
# The run's settings, the slips, and what PyTorch, Keras 3 or scikit-learn gave. The first two use float32.
LIBRARIES = json.loads(Path(__file__).with_name("library_paths.json").read_text())


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize(("slip", "changes", "loop"), OWN, ids=[case[0] for case in OWN])
def test_each_slip_is_named_from_its_history(slip, changes, loop, dtype):
    found = gd.check(gd.edit(gd.Scene(), changes), history(**{"dtype": dtype, **loop}))
    assert found.slips == [slip]


def test_standardizing_is_named_though_the_numbers_were_converted_back():
    assert gd.check(gd.Scene(), in_data_units(history(x=STANDARD))).slips == ["standardized"]


def test_several_weights_moved_one_by_one():
    scene = gd.Scene(gd.Generated(w=(3.0, -2.0)))
    data = gd.solve(scene).regression.dataset
    design = np.column_stack([np.ones(100), data.x])
    theta = np.zeros(3)
    rows = []
    for _step in range(20):
        for j in range(3):
            theta[j] -= 0.01 * 2 * np.mean((design @ theta - data.y) * design[:, j])
        rows.append(theta.copy())
    assert gd.check(scene, rows).slips == ["one-by-one"]


@pytest.mark.parametrize(("library", "run", "slips", "rows"), LIBRARIES, ids=[case[0] for case in LIBRARIES])
def test_real_libraries(library, run, slips, rows):
    found = gd.check(gd.Run(**run), rows)
    assert (found.matches, found.slips) == (not slips, slips)


def test_every_slip_has_a_case():
    tested = {case[0] for case in OWN} | {slip for case in LIBRARIES for slip in case[2]}
    assert tested | {"standardized", "one-by-one"} == {slip.name for slip in (*SLIPS, OTHER_START)}


def test_single_precision_is_not_the_first_difference():
    """The rate inside the velocity shows only once the rate has changed."""
    run, rows = next((run, rows) for _library, run, slips, rows in LIBRARIES if slips == ["rate-in-velocity"])
    assert gd.check(gd.Run(**run), rows).first_difference == 2


@pytest.mark.parametrize(("slip", "changes", "loop"), [OWN[-1], OWN[-4]], ids=["quarter-power", "rate-in-velocity"])
def test_a_convention_is_followed_through_a_long_history(slip, changes, loop):
    rows = history(40_000, **loop)[::1000]
    scene = gd.edit(gd.Scene(), changes)
    assert gd.check(scene, rows, every=1000).slips == [slip]
    rows[-1] += 1e-4
    assert gd.check(scene, rows, every=1000).slips == []


@pytest.mark.parametrize(
    ("slip", "changes", "loop"),
    [
        ("gradient-not-reset", {"run.optimizer": "adam"}, {"rule": "adam", "keeps": True}),
        ("missing-x", {"run.optimizer": "adam"}, {"rule": "adam", "has_x": False}),
        ("w-then-b", {"run.batch_size": 10, "run.shuffle": False}, {"batch": 10, "first": 0}),
    ],
)
def test_a_slip_in_the_loop_itself_is_replayed_by_the_compiled_loop(slip, changes, loop, monkeypatch):
    walked = []
    walk = QuirkyWalker.walk

    def counted(walker, path, *others, **named):
        walked.append(len(path))
        return walk(walker, path, *others, **named)

    monkeypatch.setattr(QuirkyWalker, "walk", counted)
    assert gd.check(gd.edit(gd.Scene(), changes), history(steps=300, **loop)).slips == [slip]
    assert 301 in walked


@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_a_missing_x_is_named_beside_a_fixed_intercept_and_a_penalty(loss):
    slope_of = {"mse": lambda r: 2 * r, "huber": lambda r: np.clip(r, -1, 1)}[loss]
    path = [0.0]
    for _step in range(30):
        w = path[-1]
        path.append(w - 0.05 * (slope_of(w * X + 4 - Y).mean() + 2 * 0.1 * w))
    changes = {"model.fixed_b": 4.0, "model.l2": 0.1, "model.loss": loss, "run.learning_rate": 0.05}
    assert gd.check(gd.edit(gd.Scene(), changes), np.array(path)[:, None]).slips == ["missing-x"]
