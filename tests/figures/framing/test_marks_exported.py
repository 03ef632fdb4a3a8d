"""Annotations and titles in files, lectures and exports."""

import random
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

import gd_explorer as gd
from gd_explorer.analysis.point_edits import with_point_added
from gd_explorer.figures.board import Board
from gd_explorer.figures.framing.marks import MARKS, marks_on
from gd_explorer.figures.framing.titles import own_title, retitled, titles_set_aside
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.units import suits
from gd_explorer.scene.view import TWO_ENDED, Annotation, Titles

pytestmark = pytest.mark.usefixtures("qapp")

NOTE = Annotation("contour", (1.0, 2.0), "a note")


def marked(*annotations, titles=(), scene=None):
    changes = {"view.panels": ("fit", "contour"), "view.annotations": annotations, "view.titles": titles}
    return gd.edit(scene or gd.Scene(), changes)


def texts_in(path):
    return ["".join(each.itertext()).strip() for each in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_text_stays_text_in_a_file_and_in_svg(tmp_path):
    note = replace(NOTE, text='<b>$x_1$ & "{y}"\nbell\x07end')
    scene = marked(note, titles=(Titles("fit", heading="A <i>\x01", x="m² &amp;", y=""),))
    gd.save(scene, tmp_path / "scene.toml")
    assert gd.load(tmp_path / "scene.toml") == scene
    gd.export(scene, tmp_path / "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert {'<b>$x_1$ & "{y}"', "bell end", "A <i>", "m² &amp;"} <= set(texts)
    assert not {"Fit", "y", "⋯", "2D"} & set(texts)


def test_a_pin_and_a_late_mark_follow_the_exported_step(tmp_path):
    scene = marked(replace(NOTE, from_step=5), Annotation("fit", (2.0, 0.0), kind="prediction"))
    theta = gd.solve(scene).run.theta
    for step in (4, 5):
        gd.export(gd.edit(scene, {"view.step": step}), path := tmp_path / f"{step}.svg")
        assert ("a note" in texts_in(path)) == (step == 5)
        assert f"ŷ = {theta[step] @ [2, 1]:.3f} at x = 2" in texts_in(path)


def test_a_character_that_no_font_has_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("gd_explorer.exporting.fonts.has_glyph", lambda character: character != "☃")
    with pytest.raises(gd.InputError, match="☃"):
        gd.export(marked(replace(NOTE, text="☃")), tmp_path / "out.png")


@pytest.mark.parametrize(
    ("values", "key"),
    [
        ({"kind": "arrow"}, "other_end"),
        ({"other_end": [1, 1]}, "other_end"),
        ({"kind": "prediction"}, "panel"),
        ({"text": "x" * 501}, "text"),
        ({"at": [float("nan"), 0]}, "at[0]"),
        ({"panel": "contours"}, "panel"),
    ],
)
def test_a_bad_annotation_is_refused_by_its_key(values, key):
    with pytest.raises(gd.InputError) as refusal:
        marked({"panel": "contour", "at": [0, 0]} | values)
    assert refusal.value.key == f"view.annotations[0].{key}"


@pytest.mark.parametrize(
    ("panel", "changes", "stays"),
    [
        ("contour", {"run.learning_rate": 0.3, "data.noise": 2.0, "view.notation": "theta"}, True),
        ("contour", {"run.scaling": "standardize"}, False),
        ("contour", {"view.parameters": (1, 0)}, False),
        ("contour", {"data": gd.Landscape("double-well")}, False),
        ("raw-contour", {"run.scaling": "standardize"}, True),
        ("loss", {"view.log_loss": True, "run.scaling": "center"}, True),
        ("loss", {"view.clock": "epochs"}, False),
        ("loss", {"model.loss": "sse"}, False),
        ("fit", {"model.degree": 3}, True),
        ("fit", {"data": gd.Points((1.0, 2.0), (3.0, 4.0), ("age",), "pay")}, False),
    ],
)
def test_marks_show_only_in_their_own_units(panel, changes, stays):
    scene = gd.edit(marked(replace(NOTE, panel=panel)), changes)
    assert suits(scene.view.annotations[0], scene) == stays
    assert suits(scene.view.annotations[0], gd.Scene())


@pytest.mark.parametrize(
    ("panel", "changes", "aside"),
    [
        ("contour", {"run.learning_rate": 0.3, "data.noise": 2.0, "view.notation": "theta"}, ""),
        ("contour", {"run.scaling": "standardize"}, "x y"),
        ("contour", {"view.parameters": (1, 0)}, "x y"),
        ("contour", {"data": gd.Landscape("double-well")}, "x y"),
        ("raw-contour", {"run.scaling": "standardize"}, ""),
        ("loss", {"view.log_loss": True, "run.scaling": "center"}, ""),
        ("loss", {"model.loss": "sse"}, ""),
        ("loss", {"data": gd.Points((1.0, 2.0), (3.0, 4.0), ("age, by year",), "pay")}, ""),
        ("loss", {"view.clock": "epochs"}, "x"),
        ("loss", {"view.above_best": True, "model.loss": "sse"}, "heading y"),
        ("sweep", {"model.loss": "sse"}, ""),
        ("fit", {"model.degree": 3}, ""),
        ("fit", {"data": gd.Points((1.0, 2.0), (3.0, 4.0), ("x",), "pay")}, "y"),
        ("fit", {"data": gd.Points((1.0, 2.0), (3.0, 4.0), ("age",), "y")}, "x"),
        ("fit", {"data": gd.Points((1.0, 2.0), (3.0, 4.0), ("age",), "pay")}, "x y"),
    ],
)
def test_each_title_stays_while_it_names_the_same_quantity(panel, changes, aside):
    words = {"heading": "Mine", "x": "across", "y": "up"}
    scene = gd.edit(marked(titles=[Titles(panel, **{part: text}) for part, text in words.items()]), changes)
    assert titles_set_aside(scene, panel) == {part: words[part] for part in aside.split()}
    back = gd.edit(gd.Scene(), {"view.titles": scene.view.titles})
    for part, text in words.items():
        assert own_title(scene, panel, part) == (None if part in aside.split() else text)
        assert own_title(back, panel, part) == text


def test_a_name_that_outlived_another_loss_is_exported_and_can_be_taken_back(tmp_path):
    scene = gd.edit(gd.Scene(), {"view.titles": (Titles("loss", x="# iterations", y="J(w,b)"),)})
    scene = gd.edit(scene, {"model.loss": "half-mse"})
    gd.export(scene, tmp_path / "loss.svg")
    assert {"# iterations", "J(w,b)"} <= set(texts_in(tmp_path / "loss.svg"))
    scene = gd.edit(scene, retitled(scene, "loss", "x", None))
    assert (own_title(scene, "loss", "x"), own_title(scene, "loss", "y")) == (None, "J(w,b)")


def test_a_prediction_s_text_keeps_off_the_starting_line_s_handles():
    pins = [Annotation("fit", (x, 0.0), kind="prediction") for x in np.linspace(0.05, 1.95, 20).tolist()]
    panel = Board(gd.solve(marked(*pins)), QRect(0, 0, 1000, 260), LIGHT).panels["fit"]
    handles = [panel.canvas.px(*each.at) for each in panel.figure.handles(panel.canvas, 0, False)[-2:]]
    for mark in marks_on(panel, 100):
        assert not any(mark.block.rect.adjusted(-8, -8, 8, 8).contains(*spot) for spot in handles)


@pytest.mark.parametrize("step", [0, 2, 8, 1000])
@pytest.mark.parametrize("places", [(0.2,), (1.0,), (1.8,), (0.6, 1.2)])
def test_no_line_or_other_text_runs_through_a_prediction_s_text(places, step):
    solution = gd.solve(marked(*(Annotation("fit", (x, 0.0), kind="prediction") for x in places)))
    panel = Board(solution, QRect(0, 0, 1000, 400), LIGHT).panels["fit"]
    marks = marks_on(panel, step)
    x = np.linspace(-0.1, 2.1, 500)
    lines = [panel.canvas.px(x, w * x + b) for w, b in solution.run.theta[[0, step, -1]]]
    lines += [np.linspace(row[:2], row[2:], 200) for mark in marks for row in mark.strokes]
    for mark in marks:
        assert mark.block.count_under(np.vstack(lines), margin=0) == 0
        assert not any(mark.block.rect.intersects(other.block.rect) for other in marks if other is not mark)


def test_marks_outlive_the_editing_of_points():
    scene = marked(NOTE)
    edited = gd.edit(scene, with_point_added(gd.solve(scene), 1.0, 1.0))
    assert isinstance(edited.data, gd.Points) and suits(edited.view.annotations[0], edited)


def test_each_scaling_keeps_its_own_axis_names():
    scene = gd.edit(marked(titles=(Titles("contour", x="slope"),)), {"run.scaling": "standardize"})
    scene = gd.edit(scene, retitled(scene, "contour", "x", "scaled slope"))
    assert own_title(scene, "contour", "x") == "scaled slope"
    assert own_title(gd.edit(scene, {"run.scaling": "none"}), "contour", "x") == "slope"


def test_a_page_inherits_marks_only_while_its_axes_stay(tmp_path):
    (path := tmp_path / "talk.toml").write_text("""
        [[pages]]
        scene.view.annotations = [{ panel = "contour", at = [3, 4], text = "here" }]
        [[pages]]
        changes.run.scaling = "standardize"
        [[pages]]
        changes.run.scaling = "none"
    """)
    scenes = [page.scene for page in gd.load_lecture(path).pages]
    assert [suits(scene.view.annotations[0], scene) for scene in scenes] == [True, False, True]


@pytest.mark.parametrize("seed", range(12))
def test_any_mark_is_drawn_with_its_text_inside_the_plot(seed):
    draw = random.Random(seed)
    values = [0.0, 0.5, 1.0, 3.0, -2.0, 1e-300, 1e15, 1.7e308, -1.7e308]
    panels = ("fit", "contour", "loss", draw.choice([name for name, each in PANELS.items() if each.group == "main"]))
    annotations = []
    for _count in range(60):
        kind = draw.choice(list(MARKS))
        at, other_end = (tuple(draw.choices(values, k=2)) for _end in range(2))
        text = draw.choice(["", " ", "short", "word " * 100, "x" * 500, "line\n" * 100])
        panel = "fit" if kind == "prediction" else draw.choice(panels)
        annotations.append(Annotation(panel, at, text, kind, other_end if kind in TWO_ENDED else None))
    changes = {"view.panels": panels, "view.annotations": annotations, "view.log_loss": draw.random() < 0.5}
    scene = draw.choice([gd.Scene(), gd.edit(gd.Scene(), {"run.learning_rate": 0.9}), *PRESETS.values()][:6])
    solution = gd.solve(gd.edit(scene, changes))
    board = Board(solution, QRect(0, 0, 900, 560), LIGHT)
    image = QImage(900, 560, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        board.paint(painter, solution.last_step)
    marks = [mark for panel in board.panels.values() for mark in marks_on(panel, solution.last_step)]
    assert any(mark.block for mark in marks)
    for mark in marks:
        assert mark.block is None or mark.canvas.rect.adjusted(-1, -1, 1, 1).contains(mark.block.rect)
        assert np.isfinite(mark.moved(np.array([4.0, -4.0])).at).all()
