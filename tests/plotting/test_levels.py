import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_explorer.plotting.levels import Relief, levels
from gd_explorer.plotting.theme import THEMES

TONES = np.linspace(0, 1, 41).tolist()


def luminance(colour):
    shares = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def read(text):
    plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    if re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹]", text):
        plain = plain.replace("×10", "e") if "×" in plain else plain.replace("10", "1e", 1)
    return float(plain)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
@pytest.mark.parametrize("vivid", [False, True])
def test_a_contour_stands_out_three_to_one_on_both_sides(theme, vivid):
    for below, above in zip(TONES, TONES[8:] + [1.0] * 8, strict=True):
        line = theme.contour(below, above, vivid)
        assert contrast(line, theme.ground(below, vivid)) >= 3
        assert contrast(line, theme.ground(above, vivid)) >= 3


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_higher_ground_is_lighter_and_every_run_shows_on_it(theme):
    grounds = [theme.ground(tone) for tone in TONES[::4]]
    assert all(luminance(lower) < luminance(higher) for lower, higher in pairwise(grounds))
    assert min(contrast(run, ground) for run in theme.runs for ground in grounds) >= 2
    assert min(contrast(theme.ink, ground) for ground in grounds) >= 4.5


def test_levels_are_round_losses():
    assert [level.text for level in levels(0.3, 120, 1.09887)] == ["100", "50", "20", "10", "5", "3", "2", "1.5"]
    assert [level.text for level in levels(3e5, 3e7, 101_937)] == ["2×10⁷", "10⁷", "5×10⁶", "2×10⁶", "10⁶", "500,000"]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.sampled_from([0, 1.09887, 13.7, 101_936.73, -0.25, 3e12]), st.floats(-12, 30), st.floats(-6, 1))
def test_each_label_is_true_and_unlike_the_others(floor, power, spread):
    low = 10**power
    found = levels(low, low * 10 ** (10**spread), floor)
    assert len(found) >= 3
    assert len({level.text for level in found}) == len(found)
    gap = min(higher.excess - lower.excess for higher, lower in pairwise(found))
    assert gap > 0
    for excess, text in found:
        said = read(text.removeprefix("min + ")) if text.startswith("min") else read(text) - floor
        assert said == pytest.approx(excess, rel=1e-9, abs=1e-3 * gap)


def test_a_view_that_pulls_back_keeps_its_levels():
    for low in np.geomspace(0.01, 1e12, 60):
        near, far = levels(low, 1e4 * low, 1.09887), levels(1.5 * low, 1.5e4 * low, 1.09887)
        assert {level for level in near if level.excess > 1.5 * low} <= set(far)


def test_a_greater_loss_never_has_a_lower_tone():
    tones = [Relief.up_to(52.0).tone(excess) for excess in (0, *np.geomspace(1e-300, 1e300, 2000))]
    assert tones == sorted(tones)
    assert tones[0] == 0
    assert tones[-1] <= 1
