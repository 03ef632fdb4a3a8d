"""The bows over the last hops of a run that diverges."""

from unittest.mock import MagicMock

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from gd_explorer.figures.main.maps.hops import draw_hops
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.theme import LIGHT


@pytest.mark.parametrize("left", range(100, 480, 40))
def test_no_arrowhead_covers_a_label(qapp, left):
    canvas = Canvas(QRectF(0, 0, 600, 400), None, LIGHT, on_screen=False)
    canvas.device = MagicMock()
    label = QRectF(left, 100, 60, 95)
    canvas.taken.append(label)
    draw_hops(canvas, np.array([(200.0, 200), (430, 200), (130, 200), (520, 200)]), 3)
    heads = [call.args[0] for call in canvas.device.polygon.call_args_list]
    assert len(heads) == 3
    assert not any(label.contains(x, y) for head in heads for x, y in head)
