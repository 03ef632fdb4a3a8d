import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_explorer.plotting.thinning import thin

BOX = (0.0, 0.0, 200.0, 100.0)


def distances(points, segments):
    """From each point to the nearest segment."""
    start, along = segments[:, :2], segments[:, 2:4] - segments[:, :2]
    offsets = points[:, None] - start
    shares = np.clip((offsets * along).sum(-1) / np.maximum((along**2).sum(-1), 1e-12), 0, 1)
    return np.linalg.norm(offsets - shares[..., None] * along, axis=-1).min(axis=1)


@given(st.integers(0, 10**6), st.sampled_from([0.01, 0.5, 5, 60]))
def test_thinning_keeps_every_turn_that_shows(seed, stride):
    points = np.array([100, 50]) + np.cumsum(np.random.RandomState(seed).normal(0, stride, (500, 2)), axis=0)
    points[0] = 100, 50
    segments = thin(points, BOX)
    inside = points[((points > 2) & (points < (198, 98))).all(axis=1)]
    assert distances(inside, segments).max(initial=0) < 1.5
    assert distances(segments[:, 2:4], np.hstack([points[:-1], points[1:]])).max() < 0.8


def test_thinning_makes_a_long_bounce_short():
    assert len(thin(np.tile([(10.0, 10.0), (190.0, 90.0)], (50_000, 1)), BOX)) < 400


@pytest.mark.parametrize("far", [1e6, 1e12, 1e300])
def test_a_line_to_a_huge_value_keeps_its_slope(far):
    segments = thin(np.array([(0, 0), (4 * far, far), (np.inf, np.inf), (np.nan, 0)]), BOX)
    np.testing.assert_allclose(segments[:, :4], [(0, 0, 200, 50)])


def test_a_bounce_that_slowly_grows_is_drawn_to_its_tips():
    steps = np.arange(400_000)
    reach = 50 + steps / 2000
    points = np.column_stack([300 + reach * (-1.0) ** steps, 100 + steps / 100_000])
    segments = thin(points, (0.0, 0.0, 600.0, 400.0))
    for step in (1000, 100_000, 250_000, 399_999):
        tips = segments[segments[:, 4] <= step][:, [0, 2]]
        assert abs(tips.max() - (300 + reach[step])) < 1.5
        assert abs(tips.min() - (300 - reach[step])) < 1.5
