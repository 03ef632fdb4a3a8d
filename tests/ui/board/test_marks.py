"""Marks, titles, predictions, the panels' buttons and the pen, through the mouse and the keys."""

import numpy as np
import pytest
from driver import RIGHT
from marker import Marker
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QApplication

import gd_explorer as gd
from gd_explorer.base import limits
from gd_explorer.scene.view import Annotation

THREE = ("fit", "contour", "loss")
ARROW = Annotation("contour", (3.0, 4.0), "the minimum", "arrow", (1.0, 6.0))
NOTE = Annotation("contour", (1.0, 2.0), "a note")


@pytest.fixture
def user_with(open_window):
    def opened(*annotations, changes=None):
        scene = gd.edit(gd.Scene(), {"view.panels": THREE, "view.annotations": annotations} | (changes or {}))
        user = Marker(open_window(scene))
        user.return_from_dialog()
        return user

    return opened


def pixels(image):
    return ndarray_from_qimage(image)[..., :3].astype(int)


# The buttons


def test_the_keyboard_reaches_each_panels_menu(user_with, qtbot):
    user = user_with()
    unfocused = user.picture()
    for name in THREE:
        user.press("Tab")
        while QApplication.focusWidget().objectName().startswith("show-"):
            user.press("Tab")
        assert user.picture() != unfocused
        with qtbot.waitSignal(user.window.board_view.menu_wanted) as asked:
            user.press("Space")
        assert asked.args[0] == name and not user.window.player.playing
        QApplication.activePopupWidget().close()
        user.return_from_dialog()


def test_one_click_swaps_the_contours_and_the_surface(user_with):
    user = user_with()
    user.click("show-surface")
    assert user.scene.view.panels == ("fit", "surface", "loss")
    user.click("show-surface")
    assert user.widget("show-surface").isChecked() and not user.widget("show-contour").isChecked()
    user.widget("show-contour").setFocus()
    user.press("Space")
    user.wait()
    assert user.scene.view.panels == THREE
    assert QApplication.focusWidget() is user.widget("show-surface")


@pytest.mark.parametrize("changes", [{"model.fixed_b": 0.0}, {"view.panels": ("contour", "surface")}])
def test_there_is_no_switch_with_nothing_to_switch_to(user_with, changes):
    user = user_with(changes=changes)
    assert user.sees("menu-contour") and not user.sees("show-surface")


def test_no_subtitle_runs_under_the_buttons(user_with):
    user = user_with(changes={"view.titles": ({"panel": "contour", "heading": "A long heading " * 9},)})
    for width in range(900, 1400, 50):
        user.window.resize(width, 720)
        user.wait()
        picture = user.bare_picture()
        for name in THREE:
            left, top, right, bottom = user.widget(f"menu-{name}").parent().geometry().getCoords()
            assert np.ptp(pixels(picture)[top:bottom, left:right]) == 0


def test_the_description_follows_the_scene_and_the_step(user_with, qtbot):
    user = user_with(NOTE)
    view = user.window.board_view
    user.edit({"run.learning_rate": 0.1, "view.step": 1})
    x, y = user.solution.regression.dataset.x[:, 0], user.solution.regression.dataset.y
    w, b = 0.2 * np.mean(x * y), 0.2 * np.mean(y)
    qtbot.waitUntil(lambda: f"({w:.4g}, {b:.4g})" in view.accessibleDescription())
    assert "a note" in user.widget("menu-contour").accessibleDescription()
    assert "a note" not in user.widget("menu-fit").accessibleDescription()


# Marks


def test_text_is_added_where_the_menu_was_asked_for_and_is_one_step_to_undo(user_with):
    user = user_with()
    user.click_at(user.spot("contour", 2, 5), RIGHT)
    user.choose_entry("Add a mark", "Text")
    user.enter("b <r> & f", "Shift+Return")  # letters that are shortcuts elsewhere
    user.enter("next")
    (added,) = user.annotations
    assert added.text == "b <r> & f\nnext" and added.at == pytest.approx((2, 5), abs=0.06)
    user.press("Ctrl+Z")
    assert not user.annotations
    user.press("Ctrl+Y")
    assert user.annotations == (added,)


@pytest.mark.parametrize("kind", ["Arrow", "Highlight", "Vertical line", "Horizontal line"])
def test_each_kind_is_added_from_the_button_and_shows(user_with, kind):
    user = user_with()
    user.click("menu-loss")
    before = user.picture()
    user.choose_entry("Add a mark", kind)
    user.enter("look")
    user.press("Esc")
    assert [mark.text for mark in user.shown("loss")] == ["look"] and user.picture() != before
    user.press("Ctrl+Z")
    assert not user.annotations and user.picture() == before


def test_escape_drops_new_text_and_a_command_keeps_it(user_with):
    user = user_with()
    for key, expected in (("Esc", []), ("PgDown", ["typed"])):
        user.click("menu-fit")
        user.choose_entry("Add a mark", "Text")
        user.enter("typed", key)
        assert [each.text for each in user.annotations] == expected and not user.sees("in-place")


def test_an_arrow_is_dragged_whole_or_by_an_end_and_frames_nothing(user_with):
    user = user_with(ARROW)
    user.drag(user.spot("contour", 2, 5), user.spot("contour", 2.5, 4))
    (moved,) = user.annotations
    assert (*moved.at, *moved.other_end) == pytest.approx((3.5, 3, 1.5, 5), abs=0.06)
    user.drag(user.spot("contour", *moved.at), user.spot("contour", 2, 1))
    assert user.annotations[0].at == pytest.approx((2, 1), abs=0.06)
    assert user.annotations[0].other_end == moved.other_end and not user.scene.view.zooms
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.annotations == (ARROW,)


def test_text_cannot_be_dragged_out_of_sight(user_with):
    user = user_with(NOTE)
    user.drag(user.text_of("contour"), QPointF(3000, -500))
    assert user.shown("contour")[0].block is not None


def test_a_mark_over_the_start_leaves_the_start_to_be_dragged(user_with):
    user = user_with(Annotation("contour", (0.0, 0.0), kind="vertical"))
    user.drag(user.spot("contour", 0, 0), user.spot("contour", 1, 2))
    assert user.scene.run.start.b == pytest.approx(2, abs=0.06) and user.annotations[0].at == (0, 0)


def test_a_chosen_mark_has_the_keys_until_it_is_let_go(user_with):
    user = user_with(NOTE)
    user.click_at(user.text_of("contour"))
    user.press("Right", "Right", "Up")
    x, y = user.annotations[0].at
    assert x > 1 and y > 2 and user.window.player.step == 0
    user.press("F2")
    user.enter("reworded")
    user.press("Esc", "Right", "Delete")
    assert user.window.player.step == 1 and user.annotations == (Annotation("contour", (x, y), "reworded"),)
    user.click("menu-contour")
    user.choose_entry("Your marks", "Text", "Move")
    user.press("Delete")
    assert not user.annotations


def test_text_that_is_emptied_in_place_is_deleted(user_with):
    user = user_with(NOTE)
    user.double_click(user.text_of("contour"))
    user.press("Backspace", "Return")
    assert not user.annotations


def test_a_mark_appears_from_its_step(user_with):
    user = user_with(NOTE)
    user.press("Right", "Right")
    user.click_at(user.text_of("contour"), RIGHT)
    user.choose_entry("Show from this step")
    user.press("Esc")
    assert user.annotations[0].from_step == 2 and user.shown("contour")
    user.press("Left")
    assert not user.shown("contour")


def test_a_mark_keeps_to_its_values_under_pan_zoom_and_log_axes(user_with):
    user = user_with(Annotation("loss", (10.0, 20.0), "here"))
    user.edit({"view.log_loss": True, "view.log_steps": True})
    user.wheel(user.spot("loss", 8, 15), 2)
    axes, plot = user.board.panels["loss"].axes, user.board.panels["loss"].canvas.rect
    up = np.log(20 / axes.y.low) / np.log(axes.y.high / axes.y.low)
    assert user.shown("loss")[0].block.rect.center().y() == pytest.approx(plot.bottom() - up * plot.height())
    start = user.text_of("loss")
    user.drag(start, start + user.spot("loss", 10, 10) - user.spot("loss", 10, 20))
    assert user.annotations[0].at == pytest.approx((10, 10), rel=0.03)


def test_another_scaling_sets_marks_aside_until_it_is_undone_or_they_are_fetched(user_with):
    user = user_with(NOTE, Annotation("fit", (1.0, 8.0), "stays"))
    for scaling, count in (("standardize", 0), ("none", 1), ("center", 0)):
        user.edit({"run.scaling": scaling})
        assert len(user.shown("contour")) == count and len(user.shown("fit")) == 1
    user.click("menu-contour")
    user.choose_entry("Your marks", "Text", "Show on these axes")
    assert [mark.text for mark in user.shown("contour")] == ["a note"]


def test_too_much_text_and_too_many_marks_are_refused(user_with):
    user = user_with(*[NOTE] * limits.ANNOTATIONS)
    user.double_click(user.text_of("contour"))
    QApplication.clipboard().setText("字" * 2000)
    user.press("Home", "Ctrl+V")
    assert "500" in user.status
    user.press("Return")
    assert "字" * 494 + "a note" in [each.text for each in user.annotations]
    user.click("menu-fit")
    user.choose_entry("Add a mark", "Arrow")
    assert "100" in user.status and len(user.annotations) == limits.ANNOTATIONS and not user.sees("in-place")


def test_each_page_of_a_lecture_is_saved_with_its_own_marks(user_with, tmp_path):
    user = user_with(NOTE)
    user.menu("add-page")
    user.menu("add-page")
    user.click("menu-loss")
    user.choose_entry("Add a mark", "Highlight")
    user.enter('say "this"', "Ctrl+S")  # and no Enter
    user.name_file(tmp_path / "talk.toml")
    pages = gd.load_lecture(tmp_path / "talk.toml").pages
    texts = [[each.text for each in page.scene.view.annotations] for page in pages]
    assert texts == [["a note"], ["a note", 'say "this"']]


# Titles


def test_titles_are_edited_hidden_and_brought_back_in_place(user_with):
    user = user_with()
    plot = user.board.panels["fit"].canvas.rect
    heading = user.on_board("fit", QPointF(20, 16))
    for spot, text in (
        (heading, "Prices"),
        (user.on_board("fit", QPointF(plot.center().x(), plot.bottom() + 30)), "m2"),
    ):
        user.double_click(spot)
        user.enter(text)
    user.double_click(user.on_board("fit", QPointF(14, plot.center().y())))
    user.press("Backspace", "Return")
    panel = user.board.panels["fit"]
    assert (panel.heading, panel.axes.x.label, panel.axes.y.label) == ("Prices", "m2", "")
    user.double_click(heading)
    user.enter("Fit")
    assert user.scene.view.titles[0].heading is None
    user.click("menu-fit")
    user.choose_entry("Rename", "Back")
    assert not user.scene.view.titles


def test_a_name_that_is_set_aside_says_so_and_can_be_fetched(user_with):
    user = user_with(changes={"view.titles": ({"panel": "loss", "x": "# iterations", "y": "J(w,b)"},)})
    user.edit({"view.above_best": True})
    axes = user.board.panels["loss"].axes
    assert (axes.x.label, axes.y.label) == ("# iterations", "loss above the best")
    corner = user.on_board("loss", user.board.panels["loss"].canvas.rect.bottomRight())

    def note():
        return pixels(user.picture().copy(int(corner.x()) - 100, int(corner.y()) - 20, 100, 18))

    noted = note()
    user.click("menu-loss")
    user.choose_entry("Rename", "Show “J(w,b)”")
    assert user.board.panels["loss"].axes.y.label == "J(w,b)"
    assert (note() != noted).any()


def test_a_double_click_in_the_plot_still_fits_it(user_with):
    user = user_with()
    user.wheel(user.spot("fit", 0.3, 10), 2)
    user.double_click(user.spot("fit", 0.3, 10))
    assert not user.scene.view.zooms and not user.annotations


# Predictions


def test_a_pinned_prediction_follows_the_line(user_with):
    user = user_with(changes={"view.step": 40})
    w, b = user.solution.run.theta[40]
    before = user.picture()
    user.hover(user.spot("fit", 1, 1.5))
    assert user.picture() != before
    user.click_at(user.spot("fit", 1, 1.5))
    assert not user.annotations
    user.click_at(user.spot("fit", 1, w + b))
    assert user.annotations[0].at[0] == pytest.approx(1, abs=0.011)
    user.double_click(user.text_of("fit"))
    user.enter("abc")
    assert "not a number" in user.status
    user.double_click(user.text_of("fit"))
    user.enter("1.25")
    user.press("Esc", "End")
    data = user.solution.regression.dataset
    expected = np.polyval(np.polyfit(data.x[:, 0], data.y, 1), 1.25)
    assert [mark.text for mark in user.shown("fit")] == [f"ŷ = {expected:.3f} at x = 1.25"]


def test_a_double_click_on_the_line_leaves_no_pin(user_with):
    user = user_with(changes={"view.step": 40})
    user.wheel(spot := user.spot("fit", 1, user.solution.run.theta[40].sum()), 2)
    user.double_click(spot)
    assert not user.annotations and not user.scene.view.zooms and not user.sees("in-place")


# Presenting


def test_a_hall_sees_no_handles_or_buttons_but_the_start_can_be_dragged(user_with):
    user = user_with(ARROW)
    user.press("F5")
    user.wait()
    view = user.window.board_view
    user.hover(user.spot("contour", 0, 0))
    seen = user.picture()
    bare = user.bare_picture()
    under_headings = round(32 * view.zoom)  # the pointer's readout is above
    assert np.abs(pixels(seen) - pixels(bare))[under_headings:].max() < 20
    assert not user.sees("menu-fit") and not user.sees("show-surface")
    user.drag(user.spot("contour", 0, 0), user.spot("contour", 1, 2))
    assert user.scene.run.start.b == pytest.approx(2, abs=0.06)
    user.click_at(user.text_of("contour"))
    user.press("Right")
    assert user.window.player.step == 1 and user.annotations == (ARROW,)
    user.press("Esc")
    assert user.sees("menu-fit")


def test_the_pen_draws_over_the_slide_until_it_is_erased_or_the_page_turns(user_with):
    user = user_with()
    user.window.opener.open_lesson("canyon")
    user.wait()
    user.press("D")
    assert not user.sees("pen-layer")
    user.press("F5", "D")

    def scribble():
        layer = user.window.childAt(QPoint(400, 300))
        user.drag(QPoint(100, 300), QPoint(700, 300), layer)

    def is_inked():
        return user.window.grab().toImage().pixelColor(400, 300).name() == "#b535e8"

    scene = user.scene
    scribble()
    assert is_inked() and user.scene == scene
    user.press("X")
    assert not is_inked()
    scribble()
    page = user.window.workspace.lecture.page
    for _press in range(12):
        if user.window.workspace.lecture.page == page:
            user.press("PgDown")
    assert user.window.workspace.lecture.page != page and not is_inked()
    scribble()
    user.press("Esc")
    assert is_inked() and user.window.presenter.active
    assert user.window.childAt(QPoint(400, 300)).objectName() != "pen-layer"
    user.press("Esc")
    assert not is_inked() and not user.window.presenter.active
