"""Batches that take the rows in their order."""

import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from shorthand import run_of


@given(st.integers(2, 40), st.integers(1, 39), st.integers(0, 99))
def test_it_follows_a_loop_over_the_rows_whatever_the_seed(n, size, seed):
    size = min(size, n - 1)
    run = run_of(data__n=n, batch_size=size, shuffle=False, seed=seed, max_steps=60, tolerance=0.0)
    x, y = textbook.line_data(n)
    design = np.column_stack([x, np.ones(n)])
    firsts = range(0, n, size)
    point = np.zeros(2)
    for step in range(60):
        rows = slice(firsts[step % len(firsts)], firsts[step % len(firsts)] + size)
        point -= 0.01 * 2 * design[rows].T @ (design[rows] @ point - y[rows]) / len(y[rows])
    assert run.theta[-1] == pytest.approx(point, rel=1e-9)


def test_the_limit_of_shuffled_batches_is_not_claimed():
    assert run_of(batch_size=1, max_steps=0).rate_limit
    assert run_of(batch_size=1, shuffle=False, max_steps=0).rate_limit is None
