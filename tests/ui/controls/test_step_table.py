"""The numbers under the board and in the table of steps."""

import re

import numpy as np
import pytest
from driver import User
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

import gd_explorer as gd


def test_a_polynomial_on_years_is_listed_in_a_form_that_evaluates_rightly(open_window):
    years = np.arange(1990.0, 2021.0)
    values = 350 + 1.5 * (years - 1990) + 0.02 * (years - 1990) ** 2
    scene = gd.edit(gd.Scene(gd.Points(tuple(years.tolist()), tuple(values.tolist()))), {"model.degree": 6})
    user = User(open_window(gd.edit(scene, {"run.scaling": "whiten", "run.learning_rate": 0.3})))
    user.press("Ctrl+T")
    model = user.window.findChild(QTableView).model()
    center, scale = map(float, re.findall(r"\d[\d.]+", model.headerData(2, Qt.Orientation.Horizontal).replace(",", "")))
    cells = [model.index(model.rowCount() - 1, column).data() for column in range(2, 9)]
    *weights, constant = (float(re.sub("×10.*", "e-9", cell).replace("−", "-")) for cell in cells)
    assert np.polyval([*reversed(weights), constant], (years - center) / scale) == pytest.approx(values, rel=1e-4)
