import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_explorer.plotting.axes import Axis


@given(st.floats(-1e12, 1e12), st.floats(-13, 3))
def test_ticks_are_in_range_and_say_where_they_are(low, power):
    axis = Axis(0, 1).spanning(low, low + max(abs(low), 1e-20) * 10**power)
    ticks = axis.marks(400, lambda text: 30)
    assert len({text for _, text in ticks}) == len(ticks) >= 2
    for value, text in ticks:
        digits = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
        if text.removeprefix("−").startswith("10") and text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" and "×" not in text:
            digits = digits.replace("10", "1×10", 1)
        assert float(digits.replace("×10", "e")) == pytest.approx(value, abs=(axis.high - axis.low) / 50)
