"""The page in a real browser, by keys, mouse and touch."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.exporting.scripting import player_html
from gd_explorer.figures.board import Board
from gd_explorer.plotting.theme import DARK, LIGHT

# By hand: the gradient at (0, 0) is (−10, −8), and at (1, 0.8) it is (−76/15, −4.4).
BY_HAND = gd.Scene(gd.Points((0.0, 1.0, 2.0), (2.0, 5.0, 5.0)), runs=(gd.Run(learning_rate=0.1, max_steps=12),))
PHONE = {"size": (375, 667), "has_touch": True, "is_mobile": True}
LECTURE = """format = 1
title = "Week 3"
[[pages]]
title = "Only words, and $x^{(i)}$"
show = "words"
text = "It costs $5 or $10, in **bold**."
formulas = ['\\frac{a}{b}']
[[pages]]
title = "Guess"
show = "both"
ending = "It has settled."
steps = [0, 1, 2]
scene.data = { kind = "points", x = [0, 1, 2], y = [2, 5, 5] }
scene.runs = [{ learning_rate = 0.1, max_steps = 12 }]
prediction = { question = "Next w?", choices = ["−1", "{w step=1}"], answer = 2, explanation = "Minus times minus." }
[[pages]]
title = "A photograph"
image = "photo.png"
"""


def count_in(part):
    return part.locator(".count").inner_text()


def results_in(part):
    return [text for text in part.locator(".worked b").all_inner_texts() if text]


def await_count(part, text):
    part.locator(".count").get_by_text(text, exact=True).wait_for()


def test_keys_buttons_and_the_scrubber_step_through_the_run(visit):
    gd.export(BY_HAND, "a.html")
    tab = visit("a.html")
    assert (count_in(tab), results_in(tab)) == ("step 0 of 12", ["1", "0.8"])
    before = tab.locator(".board").inner_html()
    tab.keyboard.press("ArrowRight")
    assert (count_in(tab), results_in(tab)) == ("step 1 of 12", ["1.507", "1.24"])
    assert tab.locator(".board").inner_html() != before
    tab.get_by_label("One step back").click()
    assert tab.locator(".board").inner_html() == before
    tab.keyboard.press("End")
    assert count_in(tab) == "step 12 of 12"
    tab.locator(".scrubber").click()
    assert count_in(tab) == "step 6 of 12"
    tab.keyboard.press("Shift+ArrowLeft")
    assert count_in(tab) == "step 0 of 12"
    tab.get_by_label("Speed").select_option("4")
    tab.get_by_label("Play", exact=True).click()
    await_count(tab, "step 12 of 12")
    tab.wait_for_url("**#step=12")


def test_the_address_opens_a_step_and_owns_up_to_one_that_is_not_kept(visit):
    Path("a.html").write_text(f'<meta name="generator" content="gd-explorer">{player_html(gd.solve())}', "utf-8")
    tab = visit("a.html", "#step=10")
    assert count_in(tab) == "step 10 of 3,617"
    assert tab.locator(".notice").inner_text() == ""
    tab.goto(tab.url.replace("=10", "=1001"))
    await_count(tab, "step 1,000 of 3,617")
    assert "does not hold step 1,001" in tab.locator(".notice").inner_text()


def test_the_slider_changes_the_rate_and_keeps_the_step(visit, command):
    gd.save(BY_HAND, "hand.toml")
    command("hand.toml", "-o", "a.html", "--vary", "run.learning_rate=0.01,0.1,0.5")
    tab = visit("a.html")
    assert tab.locator(".slider b").inner_text() == "0.1"
    tab.get_by_label("Learning rate").press("ArrowRight")
    assert (count_in(tab), results_in(tab)) == ("step 0 of 12", ["5", "4"])
    tab.get_by_label("One step forward").click()
    tab.get_by_label("Learning rate").press("Home")
    assert count_in(tab) == "step 1 of 12"
    assert results_in(visit("a.html", "#value=0.01&step=1")) == results_in(tab)


@pytest.mark.parametrize(
    ("panels", "theme"), [(("fit", "contour", "loss"), LIGHT), (("step", "surface"), DARK), (("ghosts",), LIGHT)]
)
def test_the_browser_shows_what_qt_paints(visit, panels, theme):
    scene = gd.Scene(runs=(gd.Run(learning_rate=0.3, max_steps=4),), view=gd.View(panels=panels, data_sets=20))
    gd.export(scene, "a.html")
    tab = visit("a.html", "#step=3", size=(892, 900), color_scheme="dark" if theme is DARK else "light")
    shown = Image.open(io.BytesIO(tab.locator(".board").screenshot())).convert("RGB").crop((0, 0, 880, 470))

    def difference_at(step):
        image = QImage(880, 470, QImage.Format.Format_RGB32)
        image.fill(theme.paper)
        with QPainter(image) as painter:
            Board(gd.solve(scene), QRect(0, 0, 880, 470), theme).paint(painter, step)
        image.save("qt.png")
        blurred = [np.array(each.filter(ImageFilter.GaussianBlur(2)), int) for each in (shown, Image.open("qt.png"))]
        return np.abs(blurred[0] - blurred[1]).max()

    assert difference_at(3) < 40
    if "ghosts" not in panels:
        assert difference_at(0) > 40


def test_a_phone_stacks_the_panels_with_legible_text_and_takes_taps(visit):
    i18n.set_language("zh")
    gd.export(BY_HAND, "a.html")
    tab = visit("a.html", **PHONE)
    boxes = [panel.bounding_box() for panel in tab.locator(".panel").all()]
    assert len(boxes) == 3 and all(360 <= box["width"] <= 375 for box in boxes)
    assert boxes[0]["y"] < boxes[1]["y"] < boxes[2]["y"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    forward = tab.locator(".forward")
    assert forward.bounding_box()["y"] + 44 <= 667 and forward.bounding_box()["height"] >= 44
    forward.tap()
    assert results_in(tab) == ["1.507", "1.24"]
    assert "步" in count_in(tab) and "损失" in tab.locator(".board").text_content()


def test_users_text_stays_text(visit):
    text = '</script><b id="x">&amp; "$body" <!--'
    runs = (gd.Run(name=text, max_steps=2), gd.Run(max_steps=2))
    gd.export(gd.Scene(runs=runs), "a.html", title=text)
    tab = visit("a.html")
    assert tab.title() == tab.locator("h1").inner_text() == text
    assert text in tab.locator(".key text").all_text_contents()
    assert tab.locator("#x").count() == 0


def test_pages_pasted_into_another_and_in_a_frame_keep_to_themselves(visit):
    gd.export(BY_HAND, "a.html")
    Path("host.html").write_text(
        f"""<!doctype html><meta charset="utf-8"><title>Mine</title>
        <style>button, svg, p {{ display: none }} * {{ letter-spacing: 9px }}</style>
        <script>keys = []; addEventListener("keydown", (event) => keys.push(event.key))</script>
        <main>{Path("a.html").read_text(encoding="utf-8")}</main>
        <aside style="color: white; background: black">{player_html(gd.solve(BY_HAND))}</aside>
        <iframe src="a.html#step=5" width="800" height="500"></iframe>""",
        encoding="utf-8",
    )
    tab = visit("host.html", "#step=9", color_scheme="dark")
    first, second, framed = tab.locator("main"), tab.locator("aside"), tab.frame_locator("iframe")
    tab.keyboard.press("End")
    second.locator(".board").click()
    tab.keyboard.press("ArrowRight")
    assert [count_in(each) for each in (first, second, framed)] == ["step 0 of 12", "step 1 of 12", "step 5 of 12"]
    assert tab.evaluate("keys") == ["End"]
    assert tab.title() == "Mine" and tab.url.endswith("#step=9")
    assert tab.evaluate("[document.body.getAttribute('style'), document.querySelectorAll('[id]').length]") == [None, 0]
    assert LIGHT.run(0) in first.locator(".board").inner_html()
    assert DARK.run(0) in second.locator(".board").inner_html()
    first.get_by_label("Light or dark").click()
    assert DARK.run(0) in first.locator(".board").inner_html()


def test_on_a_slide_it_fits_and_gives_the_keys_back(visit):
    Path("deck.html").write_text(
        f"""<!doctype html><meta charset="utf-8">
        <div class="reveal"><div class="slides" style="width: 1050px; height: 700px; position: relative">
        <h2 style="height: 100px; margin: 0">Title</h2><section>{player_html(gd.solve(BY_HAND))}</section>
        </div></div>""",
        encoding="utf-8",
    )
    tab = visit("deck.html")
    slide, controls = tab.locator(".slides").bounding_box(), tab.locator(".controls").bounding_box()
    assert 650 < controls["y"] + controls["height"] - slide["y"] <= 700
    tab.locator(".board").click()
    tab.keyboard.press("ArrowRight")
    tab.locator("section").evaluate("slide => slide.ariaHidden = true")
    tab.keyboard.press("ArrowRight")
    assert count_in(tab) == "step 1 of 12"


def test_a_lectures_rate_is_tried_and_its_task_done_on_a_phone(visit):
    Path("talk.toml").write_text(
        """[[pages]]
        text = "At {rate} the slope goes to {w step=1}."
        controls = ["run.learning_rate"]
        steps = [0, 1]
        scene.data = { kind = "points", x = [0, 1, 2], y = [2, 5, 5] }
        scene.runs = [{ learning_rate = 0.1, max_steps = 3 }]
        scene.view.panels = ["loss"]
        prediction = { question = "Up?", choices = ["Yes", "No"], answer = 1 }
        task.text = "Reach 1.3 in a step."
        task.success = "With {rate}."
        task.conditions = [{ value = "{w step=1}", equals = 1.3, otherwise = "It is {w step=1}." }]
        task.answer.run.learning_rate = 0.13
        """
    )
    gd.export("talk.toml", "a.html")
    tab = visit("a.html", "#page=1", **PHONE)
    slider = tab.locator(".slider input")
    assert not slider.is_visible()
    tab.get_by_role("button", name="Yes").tap()
    tab.get_by_text("At 0.1 the slope goes to 1.").wait_for()
    assert tab.get_by_text("Reach 1.3 in a step.").is_visible() and not tab.locator(".feedback").is_visible()
    slider.press("ArrowRight")
    tab.get_by_text("At 0.13 the slope goes to 1.3.").wait_for()
    assert tab.locator(".feedback p").all_inner_texts() == ["✓ Done", "With 0.13."]
    assert tab.get_by_text("The numbers follow your changes").is_visible()
    assert results_in(tab) == ["1.3", "1.04"]
    slider.press("End")
    assert "Not yet" in tab.locator(".feedback").inner_text()
    assert float(tab.locator(".slider b").inner_text()) > 1 / np.linalg.eigvalsh([[5 / 3, 1], [1, 1]]).max()


def test_a_lecture_has_contents_and_asks_before_it_tells(visit):
    Image.new("RGB", (30, 20), "red").save("photo.png")
    Path("talk.toml").write_text(LECTURE, encoding="utf-8")
    gd.export("talk.toml", "a.html")
    tab = visit("a.html")
    assert tab.locator("h1").inner_text() == "Week 3"
    tab.get_by_role("button", name="Only words").click()
    tab.get_by_text("It costs $5 or $10, in bold.").wait_for()
    assert [maths.get_attribute("aria-label") for maths in tab.locator(".maths").all()] == ["x^{(i)}", r"\frac{a}{b}"]
    assert tab.locator(".board").count() == 0

    tab.keyboard.press("PageDown")
    tab.get_by_text("Next w?").wait_for()
    tab.keyboard.press("End")
    assert results_in(tab) == [] and not tab.locator(".transport").is_visible()
    assert "Minus" not in tab.locator(".main").inner_text()
    tab.get_by_role("button", name="−1").click()
    assert tab.locator(".choice b").all_inner_texts() == ["✗", "✓"]
    await_count(tab, "step 1 of 12")
    assert "Minus times minus." in tab.locator(".main").inner_text()
    assert "settled" not in tab.locator(".main").inner_text()
    tab.get_by_role("button", name="Next").click()
    tab.get_by_text("It has settled.").wait_for()
    assert count_in(tab) == "step 2 of 12"

    tab.get_by_role("button", name="Next").click()
    tab.get_by_alt_text("A photograph").wait_for()
    assert tab.get_by_role("button", name="Next").is_disabled()
    tab.wait_for_url("**#page=3")
    assert (
        visit("a.html", "#page=3").locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
        == 30
    )
