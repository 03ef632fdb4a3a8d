import numpy as np
import pytest

import gd_explorer as gd
from gd_explorer.engine.least_squares.absorbing import absorb


@pytest.mark.parametrize("rows", [1, 511, 513, 2000])
@pytest.mark.parametrize("scale", [1e-100, 1.0, 1e100])
def test_it_gives_lapacks_triangle(rows, scale):
    matrix = np.random.RandomState(rows).normal(size=(rows + 9, 5)) * [1, 1, 1, 1, scale]
    triangle = np.ascontiguousarray(np.linalg.qr(matrix[:9], mode="r"))
    absorb(triangle, matrix[9:].T.copy())
    np.testing.assert_allclose(np.abs(triangle), np.abs(np.linalg.qr(matrix, mode="r")), rtol=1e-9)


def test_copies_of_a_column_and_a_column_of_zeros_do_no_harm():
    x = np.random.RandomState(0).normal(size=3000)
    columns = np.array([np.zeros(3000), *[x] * 30, x**2])
    triangle = np.zeros((32, 32))
    absorb(triangle, columns.copy())
    np.testing.assert_allclose(triangle.T @ triangle, columns @ columns.T, rtol=1e-11)


def test_a_long_table_of_nearly_equal_columns_keeps_its_digits():
    random = np.random.RandomState(1)
    x = random.normal(size=(30_000, 1)) + 1e-7 * random.normal(size=(30_000, 3))
    model = gd.LinearRegression().fit(x, x @ [1.0, -2.0, 3.0] + 4)
    np.testing.assert_allclose([*model.coef_, model.intercept_], [1, -2, 3, 4], rtol=1e-6)
