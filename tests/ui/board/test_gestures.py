"""Panning, zooming and dragging handles, through the events that a mouse or a trackpad sends."""

import numpy as np
import pytest
from driver import LEFT, PLAIN, RIGHT, User
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import gd_explorer as gd
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.view import Zoom

NO_BUTTON = Qt.MouseButton.NoButton


@pytest.fixture
def user_of(open_window):
    def opened(changes, scene=None):
        user = User(open_window(gd.edit(scene or gd.Scene(), changes)))
        user.wait()
        return user

    return opened


def axes_of(user, name):
    return user.window.board_view.board.panels[name].axes


def spans_of(user, name):
    axes = axes_of(user, name)
    return np.array([np.ptp(axes.x.span), np.ptp(axes.y.span)])


def middle_of(user, name):
    axes = axes_of(user, name)
    return user.spot(name, *(axis.unwarp(sum(axis.span) / 2) for axis in (axes.x, axes.y)))


def send(user, event):
    QApplication.sendEvent(user.window.board_view.viewport(), event)


def scroll(user, point, across, down):
    where = user.window.board_view.viewport().mapToGlobal(point)
    phase = Qt.ScrollPhase.NoScrollPhase
    send(user, QWheelEvent(point, where, QPoint(), QPoint(across, down), NO_BUTTON, PLAIN, phase, False))


def mouse(user, kind, point, button, buttons):
    QTest.qWait(11)  # pyqtgraph passes on a hundred moves a second at most
    where = user.window.board_view.viewport().mapToGlobal(point)
    send(user, QMouseEvent(kind, point, where, button, buttons, PLAIN))
    user.wait()


def right_drag(user, start, end):
    mouse(user, QEvent.Type.MouseButtonPress, start, RIGHT, RIGHT)
    for point in ((start + end) / 2, end):
        mouse(user, QEvent.Type.MouseMove, point, NO_BUTTON, RIGHT)
    mouse(user, QEvent.Type.MouseButtonRelease, end, RIGHT, NO_BUTTON)


def test_sideways_scrolling_pans_and_does_not_zoom(user):
    spans, before = spans_of(user, "contour"), user.spot("contour", 3, 4)
    scroll(user, before, 120, 0)
    user.wait()
    assert spans_of(user, "contour") == pytest.approx(spans)
    assert (user.spot("contour", 3, 4) - before).toTuple() == pytest.approx((60, 0), abs=0.01)


def test_notches_between_two_frames_all_count_and_keep_the_spot_under_the_pointer(user):
    spans, spot = spans_of(user, "fit"), user.spot("fit", 0.5, 8)
    scroll(user, spot, 0, 120)
    user.wait()
    one_notch = spans_of(user, "fit") / spans
    for _ in range(3):
        scroll(user, spot, 0, 120)
    user.wait()
    assert (one_notch < 0.9).all()
    assert spans_of(user, "fit") / spans == pytest.approx(one_notch**4)
    assert (user.spot("fit", 0.5, 8) - spot).manhattanLength() < 10  # wider ticks move the plot a little
    user.press("Ctrl+Z")
    assert user.scene == gd.Scene()


def test_a_pinch_zooms(user):
    spans, spot = spans_of(user, "fit"), user.spot("fit", 0.5, 8)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    send(user, QNativeGestureEvent(kind, device, 2, spot, spot, spot, 0.1, QPointF()))
    user.wait()
    assert spans / spans_of(user, "fit") == pytest.approx(1.1, rel=0.01)


def test_the_keys_zoom_the_panel_last_pointed_at(user):
    fit, contour = spans_of(user, "fit"), spans_of(user, "contour")
    user.press("+")
    assert spans_of(user, "contour")[1] == pytest.approx(0.7 * contour[1])
    user.hover(middle_of(user, "fit"))
    user.press("-")
    assert spans_of(user, "fit") == pytest.approx(fit / 0.7)


def test_each_pan_is_one_step_to_undo_and_a_double_click_resets(user):
    spot = user.spot("contour", 8, 6)
    user.drag(spot, spot + QPointF(-40, 10))
    once = user.scene
    user.drag(spot, spot + QPointF(-40, 10))
    assert user.scene != once != gd.Scene()
    user.press("Ctrl+Z")
    assert user.scene == once
    QTest.mouseDClick(user.window.board_view.viewport(), LEFT, pos=spot.toPoint())
    QTest.mouseRelease(user.window.board_view.viewport(), LEFT, pos=spot.toPoint())
    user.wait()
    assert user.scene == gd.Scene()


def test_a_right_drag_stretches_one_axis_unless_they_are_equal(user):
    for name, stretches in (("fit", True), ("contour", False)):
        spans, spot = spans_of(user, name), middle_of(user, name)
        right_drag(user, spot, spot + QPointF(40, 0))
        across, up = spans_of(user, name) / spans
        assert (across < 0.9, up) == (stretches, pytest.approx(1))
    assert not [menu for menu in QApplication.topLevelWidgets() if isinstance(menu, QMenu) and menu.isVisible()]


@pytest.mark.parametrize("log_steps", [True, False])
def test_the_axis_of_steps_stops_at_zero_and_keeps_its_scale(user_of, log_steps):
    user = user_of({"view.log_steps": log_steps})
    spans, spot = spans_of(user, "loss"), middle_of(user, "loss")
    user.drag(spot, spot + QPointF(80, 0))
    assert axes_of(user, "loss").x.low == pytest.approx(0, abs=1e-9)
    assert spans_of(user, "loss") == pytest.approx(spans)


@pytest.mark.parametrize("ends", [(-1e250, 1e250), (1e-200, 3e-200), (3, 3 + 1e-11)])
def test_a_pan_follows_the_pointer_at_any_magnitude(user_of, ends):
    user = user_of({"view.panels": ("fit",), "view.layers": ("data",), "view.zooms": (Zoom("fit", ends, ends),)})
    spot, middle = middle_of(user, "fit"), sum(ends) / 2
    user.drag(spot, spot + QPointF(0, 30))
    assert (user.spot("fit", middle, middle) - spot).y() == pytest.approx(30, abs=0.5)


def test_frames_hold_still_while_the_start_is_dragged_and_it_undoes_as_one(user):
    frames = []

    def note_frames():
        frames.append([*axes_of(user, "fit").y.span, *axes_of(user, "contour").x.span])

    note_frames()
    user.drag(user.spot("contour", 0, 0), user.spot("contour", 8, 2), during=note_frames)
    np.testing.assert_allclose(frames[1:], frames[:1] * 3)
    assert user.solution.run.theta[0] == pytest.approx((8, 2), abs=0.05)
    user.press("Ctrl+Z")
    assert user.scene == gd.Scene()


def test_the_words_follow_a_dragged_start_before_it_is_let_go(user, qtbot):
    user.unfold()
    shown = []

    def has_caught_up():
        assert float(user.widget("run.start.b").text()) == pytest.approx(user.scene.run.start.b, rel=1e-3)
        assert f"Converged in {user.solution.run.converged_at:,} steps" in user.status

    def note_words():
        qtbot.waitUntil(has_caught_up)
        shown.append(user.widget("run.start.b").text())

    user.drag(user.spot("contour", 0, 0), user.spot("contour", 3, 3.5), during=note_words)
    assert len(set(shown)) == 3


def test_the_words_are_up_to_date_as_the_start_is_let_go_and_at_each_edit_after(user):
    user.unfold()
    user.drag(user.spot("contour", 0, 0), user.spot("contour", 3, 3.5))
    assert float(user.widget("run.start.b").text()) == pytest.approx(3.5, abs=0.05)
    user.window.store.edit({"run.start.b": 1.0})
    user.window.store.finish()
    assert user.widget("run.start.b").text() == "1"


def test_a_handle_grows_with_a_presentation(user):
    view = user.window.board_view
    view.set_look(view.theme, 1.8)
    user.wait()
    aside = QPointF(14, 0)  # beyond a handle's reach at the usual size
    user.drag(user.spot("contour", 0, 0) + aside, user.spot("contour", 6, 2) + aside)
    assert user.solution.run.theta[0] == pytest.approx((6, 2), abs=0.05)


def test_a_line_out_of_view_is_fetched_back_by_its_handles(user_of):
    user = user_of({"run.start.b": 1e9})
    for share in (0.15, 0.85):
        axes = axes_of(user, "fit")
        x = axes.x.low + share * (axes.x.high - axes.x.low)
        user.drag(user.spot("fit", x, axes.y.high) + QPointF(0, 10), user.spot("fit", x, 6))
        w, b = user.solution.run.theta[0]
        assert w * x + b == pytest.approx(6, abs=0.05)


def test_a_line_with_no_intercept_turns_about_it(user_of):
    user = user_of({"model.fixed_b": 4.0})
    user.drag(user.spot("fit", 1, 4), user.spot("fit", 1.5, 7))
    assert user.scene.run.start.w == pytest.approx((2,), abs=0.05)


def test_one_of_twenty_thousand_points_is_dragged(user_of):
    x = np.random.RandomState(0).normal(size=19_999)
    user = user_of({}, gd.Scene(gd.Points([0.0, *x], [30.0, *x])))
    user.drag(user.spot("fit", 0, 30), user.spot("fit", 2, 20))
    data = user.scene.data
    assert (data.x[0], data.y[0]) == pytest.approx((2, 20), abs=0.2)
    assert data.y[1:] == tuple(x)


def test_drawn_points_move_only_in_the_editing_mode(user):
    dataset = user.solution.regression.dataset
    x, y = dataset.x[dataset.y.argmax(), 0], dataset.y.max()
    user.drag(user.spot("fit", x, y), user.spot("fit", x, y - 2))
    assert user.scene.data == gd.Scene().data
    user.click("edit-points")
    user.drag(user.spot("fit", x, y), user.spot("fit", x, y - 2))
    assert user.scene.data.y[dataset.y.argmax()] == pytest.approx(y - 2, abs=0.05)


def test_a_point_lights_up_and_reads_out_under_the_pointer(user_of):
    user = user_of({}, PRESETS["An outlier"])
    before, spot = user.picture(), user.spot("fit", 2.2, 0.5)
    user.hover(spot + QPointF(3, 3))
    beside = (spot + QPointF(7, 0)).toPoint()
    assert user.window.board_view.remarks() == {"fit": "(2.2, 0.5)"}
    assert user.picture().pixelColor(beside) != before.pixelColor(beside)
    user.hover(QPointF(-5, -5))
    assert user.picture() == before


def test_a_right_click_on_a_handle_asks_for_the_panels_menu(user, qtbot):
    with qtbot.waitSignal(user.window.board_view.menu_wanted) as asked:
        user.click_at(user.spot("contour", 0, 0), RIGHT)
    assert asked.args == ["contour", user.window.board_view.mapToGlobal(user.spot("contour", 0, 0).toPoint())]
    QApplication.activePopupWidget().close()


def test_a_drag_across_a_sweep_chooses_the_degree(user_of):
    user = user_of({"view.panels": ("by-degree",)}, PRESETS["A sine, to overfit"])
    degrees = []
    start, end = user.spot("by-degree", 1, 0.4), user.spot("by-degree", 7, 0.4)
    user.drag(start, end, during=lambda: degrees.append(user.scene.model.degree))
    assert degrees == [3, 5, 7]
