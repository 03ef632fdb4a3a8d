import numpy as np
import pytest

from gd_explorer.plotting.dashes import dashes_of


def test_the_pattern_goes_on_round_a_corner():
    corner = np.array([(0.0, 0, 9, 0), (9, 0, 9, 9)])
    expected = [(0, 0, 4, 0), (7, 0, 9, 0), (9, 0, 9, 2), (9, 5, 9, 9)]
    assert dashes_of(corner, np.array([4.0, 3.0])) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("seed", range(5))
def test_the_share_of_ink_is_the_patterns(seed):
    random = np.random.default_rng(seed)
    points = random.normal(0, 10 ** random.uniform(-0.5, 2.5), (300, 2)).cumsum(axis=0)
    points[100] = points[99]
    pattern = random.uniform(1, 8, 4)
    dashes = dashes_of(np.hstack([points[:-1], points[1:]]), pattern)
    ink = np.hypot(*(dashes[:, 2:] - dashes[:, :2]).T).sum()
    length = np.hypot(*np.diff(points, axis=0).T).sum()
    assert ink == pytest.approx(length * pattern[::2].sum() / pattern.sum(), abs=pattern.sum())
