"""The quick ways to draw give the picture of the plain ways."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from gd_explorer.plotting.axes import Axes, Axis
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT, MARKERS


def greys(draw, ratio=1.0, scale=1.0, copies_markers=False):
    image = QImage(240, 240, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(7, 3)
        painter.scale(scale, scale)
        draw(Device(painter, copies_markers))
    return np.array(image.constBits()).reshape(240, 240, 4)[..., :3].mean(axis=-1)


@pytest.mark.parametrize("shape", [*MARKERS, "star"])
@pytest.mark.parametrize(("ratio", "scale"), [(1, 1), (2, 1), (1.25, 1.7), (1, 0.6)])
def test_a_copied_marker_has_the_ink_and_the_middle_of_a_drawn_one(qapp, shape, ratio, scale):
    for point in np.random.RandomState(0).uniform(30, 80, (6, 2)).tolist():

        def draw(device):
            device.markers([point], 5.5, shape, "#404040", "#000000")  # noqa: B023

        drawn, copied = (255 - greys(draw, ratio, scale, copies) for copies in (False, True))
        assert copied.sum() == pytest.approx(drawn.sum(), rel=0.02)
        middles = [(np.indices(ink.shape) * ink).sum(axis=(1, 2)) / ink.sum() for ink in (drawn, copied)]
        np.testing.assert_allclose(*middles, atol=0.15)


@pytest.mark.parametrize("reach", [3.0, 0.05])  # all of the cloud, and too little of it for a density
def test_a_cloud_placed_in_blocks_is_the_cloud_placed_at_once(qapp, reach):
    x, y = np.random.RandomState(1).normal(size=(2, 80_000))

    def picture(scatter):
        def draw(device):
            axis = Axis(-reach, reach)
            canvas = Canvas(QRectF(10, 10, 200, 200), Axes(axis, axis), LIGHT, on_screen=True)
            canvas.device = device
            scatter(canvas)

        return greys(draw)

    at_once = picture(lambda canvas: canvas.scatter(canvas.px(x, y), LIGHT.data))
    assert at_once.min() < 200
    np.testing.assert_array_equal(picture(lambda canvas: canvas.scatter_values(x, y, LIGHT.data)), at_once)
