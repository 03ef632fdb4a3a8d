from itertools import combinations
from unittest.mock import create_autospec

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.legend import ArrowSwatch, Legend, MarkerSwatch, RampSwatch, RunSwatch, draw_legend
from gd_explorer.plotting.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")
SWATCHES = [MarkerSwatch("#ff0000"), RunSwatch(1), ArrowSwatch("#00ff00"), RampSwatch(("#000000", "#ffffff"), "")]


def canvas_of(width):
    canvas = Canvas(QRectF(30, 20, width, 200), None, LIGHT, on_screen=True)
    canvas.device = create_autospec(Device, instance=True)
    return canvas


def written(canvas):
    return [call.args[0] for call in canvas.device.text.call_args_list if call.args[0]]


@pytest.mark.parametrize("seed", range(12))
def test_every_entry_is_written_inside_the_plot_and_clear_of_the_others(seed):
    random = np.random.default_rng(seed)
    names = ["m" * random.integers(1, 9) for _ in range(8)]
    canvas = canvas_of(random.uniform(160, 600))
    draw_legend(canvas, zip(SWATCHES * 2, names, strict=True), corner=(seed % 2, seed // 2 % 2), stacked=seed > 7)
    assert written(canvas) == names
    assert all(canvas.rect.contains(room) for room in canvas.taken)
    assert not any(first.intersects(second) for first, second in combinations(canvas.taken, 2))


def test_a_long_name_is_cut_short_on_request():
    canvas = canvas_of(300)
    legend = Legend([(RunSwatch(0), "a very long name " * 9)], room=300, longest_name=100)
    legend.draw(canvas, (0, 0))
    assert written(canvas)[0].endswith("…")
    assert legend.width < 150


def test_an_empty_legend_takes_no_room():
    assert Legend([], room=300).height == 0
