"""Editing points leaves the test rows as they were."""

import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.analysis.point_edits import with_point_added, without_points


@pytest.mark.parametrize(
    ("changes", "x"),
    [({"data.n_test": 40}, 1.0), ({"data": gd.Classes(n_test=40)}, (1.0, 1.0)), ({"data.n_test": 0}, 1.0)],
)
def test_generated_test_points_outlive_edits_and_saving(changes, x, tmp_path):
    solution = gd.solve(gd.edit(gd.Scene(), {**changes, "run.max_steps": 5}))
    before = solution.regression.dataset
    solution = gd.solve(gd.edit(solution.scene, with_point_added(solution, x, 1.0)))
    gd.save(gd.edit(solution.scene, without_points(solution, [0, 1])), tmp_path / "edited.toml")
    after = gd.solve(gd.load(tmp_path / "edited.toml")).regression.dataset
    assert len(after.y) == len(before.y) - 1
    assert np.array_equal(after.test_x, before.test_x)
    assert np.array_equal(after.test_y, before.test_y)


def test_arrays_are_taken_as_test_rows():
    data = gd.Points([0, 1], [0, 2], test_x=np.array([[2.0], [3.0]]), test_y=np.array([4.0, 8.0]))
    objective = gd.solve(gd.Scene(data)).objective
    assert objective.test_mse(objective.best_fit) == pytest.approx(2)


@pytest.mark.parametrize(
    ("keys", "blamed"),
    [
        ({"test_x": [1]}, "data.test_x"),
        ({"test_y": [1]}, "data.test_x"),
        ({"test_x": [[1, 2]], "test_y": [1]}, "data.test_x"),
        ({"test_x": [1], "test_y": [2]}, "data.test_y"),
        ({"test_x": [1], "test_y": [1], "test_fraction": 0.5}, "data.test_fraction"),
    ],
)
def test_test_rows_that_do_not_fit_are_refused(keys, blamed):
    with pytest.raises(gd.InputError) as refusal:
        gd.edit(gd.Scene(), {"data": gd.Points([0, 1], ["no", "yes"], **keys)})
    assert refusal.value.key == blamed
