import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from outside import needs
from PIL import Image, ImageFilter
from pypdf import PdfReader
from PySide6.QtCore import QRect
from PySide6.QtGui import QFontDatabase

import gd_explorer as gd
from gd_explorer.exporting.frames import frames_of
from gd_explorer.exporting.options import ExportOptions, options_from
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.figures.catalog import figure_for
from gd_explorer.scene.panels import PANELS
from gd_explorer.scene.presets import PRESETS

SVG = "{http://www.w3.org/2000/svg}"
ORANGE = (213, 94, 0)


def pixels(path, mode="RGB"):
    with Image.open(path) as image:
        return np.array(image.convert(mode)).astype(int)


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (None, (1920, 1080)),
        ("4K", (3840, 2160)),
        ("4:3", (1440, 1080)),
        ("half", (960, 1080)),
        ((333, 201), (333, 201)),
    ],
)
def test_a_png_has_the_size_asked_for_and_shows_the_run(size, expected):
    assert gd.export(gd.Scene(), "a.png", size=size) == [Path("a.png")]
    picture = pixels("a.png")
    assert picture.shape[1::-1] == expected
    assert (np.abs(picture - ORANGE).max(axis=2) < 50).sum() > 20


def test_themes(race):
    for theme in ("light", "dark", "transparent", "greyscale"):
        gd.export(race, f"{theme}.png", theme=theme, size="640x360")
    assert pixels("light.png", "RGBA")[0, 0].tolist() == [255] * 4
    assert pixels("dark.png")[0, 0].max() < 40
    opacity = pixels("transparent.png", "RGBA")[..., 3]
    assert (opacity == 0).mean() > 0.4
    assert opacity.max() == 255
    assert np.ptp(pixels("greyscale.png"), axis=2).max() == 0


@pytest.mark.parametrize(
    ("panels", "least"), [("contour", 28), ("fit,contour,loss", 22), ("fit,contour,loss,results", 22)]
)
def test_text_and_paths_read_from_the_back_of_a_hall(race, panels, least):
    gd.export(race, "a.svg", panels=panels, title="A title", caption=True)
    sizes, widths = [], []
    for group in ElementTree.parse("a.svg").iter(f"{SVG}g"):
        if matrix := re.match(r"matrix\(([^,]+),([^,]+)", group.get("transform", "")):
            scale = np.hypot(*map(float, matrix.groups()))
            sizes += [scale * float(text.get("font-size")) for text in group.findall(f"{SVG}text")]
            if group.get("stroke") == "#d55e00" and group.find(f"{SVG}path") is not None:
                widths.append(scale * float(group.get("stroke-width")))
    assert min(sizes) >= least
    assert max(widths) >= 4


def test_an_svg_is_vectors_and_keeps_names_as_text(race):
    gd.export(race, "a.svg", title="</svg> & \x07bell", caption=True)
    assert {'a<b & "c"', "=1+1", "</svg> &  bell"} <= set(svg_texts("a.svg"))
    source = Path("a.svg").read_text(encoding="utf-8")
    assert "<image" not in source
    assert not re.search(r"\b(nan|inf)\b", source)


def test_a_pdf_is_small_vectors_with_embedded_fonts(race):
    gd.export(gd.Scene(), "default.pdf")
    assert Path("default.pdf").stat().st_size < 200_000
    gd.export(race, "a.pdf", steps=[0, 1, "last"])
    pages = PdfReader("a.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    steps = (0, 1, gd.solve(race).last_step)
    assert all(f"step {step}" in text and 'a<b & "c"' in text for step, text in zip(steps, texts, strict=True))
    assert (pages[0].mediabox.width, pages[0].mediabox.height) == (960, 540)
    assert not pages[2].images
    fonts = [font["/DescendantFonts"][0].get_object() for font in pages[0]["/Resources"]["/Font"].values()]
    assert fonts
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)


@pytest.mark.parametrize(
    ("suffix", "renderer"),
    [
        pytest.param("svg", "rsvg-convert a.svg -o other.png", marks=needs("rsvg-convert")),
        pytest.param("pdf", "pdftoppm -r 144 -png -singlefile a.pdf other", marks=needs("pdftoppm")),
    ],
)
@pytest.mark.parametrize("panels", ["fit,contour,loss", "slices,taylor,step"])
def test_another_renderer_draws_the_vectors_as_the_png_is(race, suffix, renderer, panels):
    for name in ("a.png", f"a.{suffix}"):
        gd.export(race, name, size="960x540", title="Title", caption=True, panels=panels, steps=9)
    assert not subprocess.run(renderer.split(), check=True, capture_output=True).stderr
    blurred = (Image.open(name).convert("L").filter(ImageFilter.BoxBlur(3)) for name in ("a.png", "other.png"))
    ours, theirs = (np.array(image).astype(int) for image in blurred)
    assert np.abs(ours - theirs).max() < 50


def test_chinese_is_real_text():
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font is installed")
    for suffix in ("svg", "pdf"):
        gd.export(gd.Scene(), f"a.{suffix}", title="梯度下降")
    assert "梯度下降" in svg_texts("a.svg")
    assert "梯度下降" in PdfReader("a.pdf").pages[0].extract_text()


def test_a_large_cloud_is_the_only_bitmap():
    gd.export(gd.Scene(gd.Generated(n=50_000)), "a.pdf")
    gd.export(gd.edit(PRESETS["Himmelblau"], {"view.layers": ("basins",)}), "b.pdf", panels="contour")
    assert [len(PdfReader(name).pages[0].images) for name in ("a.pdf", "b.pdf")] == [1, 0]


def test_a_still_shows_the_saved_step_or_the_last():
    scene = gd.Scene(runs=(gd.Run(max_steps=30),))
    for shown, step in ((scene, 30), (gd.edit(scene, {"view.step": 7}), 7)):
        gd.export(shown, "a.svg")
        assert any(text.startswith(f"step {step} ") for text in svg_texts("a.svg"))


def test_panels_are_the_scenes_own_unless_they_are_the_default():
    own = gd.Scene(view=gd.View(panels=("loss", "results")))
    for scene, panels in ((gd.Scene(), ["fit", "contour", "loss"]), (own, ["loss", "results"])):
        (page,) = frames_of(gd.solve(scene), ExportOptions())
        assert list(Picture(page, Look.of(ExportOptions())).board.places) == panels


def test_every_panel_exports():
    scene = gd.edit(gd.Scene(gd.Generated(n=12, n_test=12)), {"run.max_steps": 20, "view.data_sets": 5})
    solution = gd.solve(scene)
    panels = [panel for panel in PANELS if figure_for(panel, solution)]
    for panel in panels:
        gd.export(scene, "a.svg", panels=panel)
        assert len(svg_texts("a.svg")) > 2, panel
    assert len(panels) >= 4


def test_steps_become_numbered_files_that_sort():
    files = gd.export(gd.Scene(), "a.png", steps=range(10), size="160x90")
    assert [file.name for file in files] == [f"a-{number:02}.png" for number in range(1, 11)]
    assert sorted(Path().iterdir()) == files


@pytest.mark.parametrize("size", ["1080p", "half", "500x520"])
def test_each_layer_adds_to_the_page_and_the_axes_stay_put(size):
    options = options_from({"reveal": True, "steps": "5,last", "size": size, "panels": "fit,contour,loss,results"})
    slides = [Picture(page, Look.of(options)) for page in frames_of(gd.solve(), options)]
    frames = [[(p.rect, p.panel.canvas.rect, p.panel.axes) for p in slide.board.places.values()] for slide in slides]
    assert len(frames) == 6
    assert all(frame == frames[0] for frame in frames)
    images = [slide.image(0.25) for slide in slides]
    assert all(images[index] != images[index + 1] for index in range(5))


def test_the_line_is_not_there_until_it_is_revealed():
    files = gd.export(gd.Scene(), "a.png", reveal=True, panels="fit", size="720p")
    assert [bool((pixels(file) == ORANGE).all(axis=2).any()) for file in files] == [False, True, True]
    assert len(gd.export(PRESETS["Himmelblau"], "b.svg", reveal=True, panels="contour")) == 2


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(16, 8192), st.integers(16, 8192), st.integers(0, 40))
def test_any_size_has_room_for_every_panel(race, width, height, words):
    options = options_from({"size": (width, height), "title": "word " * words, "caption": True})
    board = Picture(frames_of(gd.solve(race), options)[0], Look.of(options)).board
    for place in board.places.values():
        assert QRect(0, 0, width, height).contains(place.rect)
        assert place.panel.canvas.rect.width() > 100
        assert place.panel.canvas.rect.height() > 20


def test_the_beamer_frame_includes_each_page_and_escapes_the_title():
    assert gd.export(gd.Scene(), "a.pdf", steps=[0, 1], beamer=True, title="5% & $_")[1] == Path("a.tex")
    frame = Path("a.tex").read_text()
    assert frame.startswith(r"\begin{frame}{5\% \& \$\_}")
    assert re.findall(r"includegraphics<(\d)>\[page=(\d).*\{(.*)\}", frame) == [
        ("1", "1", "a.pdf"),
        ("2", "2", "a.pdf"),
    ]
    assert "5%" not in PdfReader("a.pdf").pages[0].extract_text()
    gd.export(gd.Scene(), "b.png", steps=[0, 1], beamer=True, size="160x90")
    assert re.findall(r"\{(b-.*)\}", Path("b.tex").read_text()) == ["b-1.png", "b-2.png"]


def test_an_export_does_not_wait_for_pyqtgraph():
    code = "import sys, gd_explorer as gd; gd.export(gd.Scene(), 'a.pptx'); sys.exit('pyqtgraph' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
