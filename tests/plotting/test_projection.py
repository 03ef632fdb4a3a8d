import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from gd_explorer.plotting.axes import Axis
from gd_explorer.plotting.projection import Camera, Viewpoint
from gd_explorer.plotting.sheet import height_on

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize(("turn", "behind"), [(0, (10, 50)), (180, (90, 50)), (90, (50, 10)), (-80, (50, 90))])
def test_a_hill_hides_only_what_lies_behind_it(turn, behind):
    x, y = np.mgrid[-1:1:101j, -1:1:101j]
    hill = np.exp(-8 * (x**2 + y**2))

    def hidden(tilt):
        return Camera(QRectF(0, 0, 400, 300), (Axis(0, 1),) * 3, Viewpoint(turn, tilt)).hidden(hill)

    assert hidden(30)[behind]
    assert not hidden(30)[100 - behind[0], 100 - behind[1]]
    assert not hidden(30)[50, 50]
    assert not hidden(90).any()


@pytest.mark.parametrize("turn", [-170, -60, 0, 45, 90])
@pytest.mark.parametrize("tilt", [0, 30, 90])
def test_the_camera_keeps_the_box_in_view_and_up_up(turn, tilt):
    rect = QRectF(10, 30, 400, 220)
    camera = Camera(rect, (Axis(0, 1),) * 3, Viewpoint(turn, tilt))
    corners = np.array(list(np.ndindex(2, 2, 2)), float)
    assert all(rect.contains(QPointF(*spot)) for spot in camera.project(corners))
    floor, ceiling = camera.project(corners[:2])
    assert ceiling[0] == pytest.approx(floor[0])
    assert ceiling[1] <= floor[1] + 1e-9
    assert camera.towards[2] == pytest.approx(np.sin(np.radians(tilt)))


def test_a_drag_wraps_the_turn_and_stops_the_tilt():
    assert Viewpoint(-170, 80).dragged(np.zeros(2), np.array([50.0, 100])) == (170, 90)


def test_interpolation_is_exact_on_a_twisted_plane():
    def twisted(u, v):
        return 1 + 2 * u - 3 * v + 5 * u * v

    shares = np.vstack([np.random.default_rng(0).random((50, 2)), [(0, 0), (1, 1)]])
    assert height_on(twisted(*np.mgrid[0:1:7j, 0:1:7j]), shares) == pytest.approx(twisted(*shares.T))
