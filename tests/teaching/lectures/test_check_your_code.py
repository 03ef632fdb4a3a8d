"""The lesson's paths are those of the loops that its words describe."""

import pytest

import gd_explorer as gd


@pytest.mark.parametrize(
    ("page", "slip", "step"), [(1, "gradient-not-reset", 2), (3, "missing-x", 1), (4, "half-mean", 1)]
)
def test_each_loop_has_the_bug_that_is_named(page, slip, step):
    scene = gd.load("check-your-code", page=page)
    found = gd.check(scene, scene.runs[1].path)
    assert (found.slips, found.first_difference) == ([slip], step)
