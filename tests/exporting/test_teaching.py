"""What a lecturer relies on: nothing given away, nothing kept quiet, and runs that can be told apart."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

import gd_explorer as gd
from gd_explorer.exporting.captions import caption
from gd_explorer.exporting.frames import frames_of
from gd_explorer.exporting.options import options_from
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.plotting.text import wrapped
from gd_explorer.plotting.theme import GREYSCALE

SHORT = gd.Scene(runs=(gd.Run(learning_rate=0.05, max_steps=37),))


def test_rows_left_out_are_reported(command):
    Path("t.csv").write_text("x,y\n1,2\n2,NA\n3,5\n4,9\n")
    status, out, err = command("t.csv", "-o", "steps.csv")
    assert (status, out) == (0, "steps.csv\n")
    assert "1 of 4 rows was left out: line 3." in err


def test_steps_in_a_table_follow_the_clock_of_the_pictures():
    runs = tuple(gd.Run(learning_rate=0.004, batch_size=size, max_steps=300) for size in (0, 10, 1))
    gd.export(gd.Scene(runs=runs, view=gd.View(clock="epochs")), "race.csv", steps=[250])
    rows = list(csv.DictReader(Path("race.csv").read_text("utf-8-sig").splitlines()))
    assert [row["step"] for row in rows] == ["2", "25", "250"]  # 2.5 epochs of 100 points


def test_leftover_pages_are_named_and_kept(command):
    for name in ("st-1.png", "st-3.png", "st-04.png", "st-5.svg", "st-final.png", "best-6.png"):
        Path(name).write_text("old")
    status, _out, err = command("-o", "st.png", "--steps", "0,1", "--size", "320x180")
    assert (status, err) == (0, "st-04.png, st-3.png were already there and are not part of this export.\n")
    assert Path("st-3.png").read_text() == "old"


@pytest.mark.parametrize(
    ("name", "options", "differs"),
    [
        ("a.png", {"steps": [1]}, False),
        ("a.png", {"steps": [1, 2]}, True),
        ("a.png", {"steps": [1], "reveal": "line,path"}, True),
        ("a.gif", {"frames": 2}, True),
    ],
)
def test_the_path_ahead_is_left_out_of_build_ups_and_movies(name, options, differs):
    def picture(scene, **more):
        return gd.export(scene, name, size="480x270", **options, **more)[-1].read_bytes()

    layers = tuple(layer for layer in gd.View().layers if layer != "ahead")
    usual = picture(SHORT)
    assert (usual != picture(SHORT, ahead=True)) == differs
    assert (usual == picture(gd.Scene(runs=SHORT.runs, view=gd.View(layers=layers)))) == differs


def test_the_step_is_not_told_before_the_path_is_revealed():
    pages = PdfReader(gd.export(SHORT, "a.pdf", reveal=True)[0]).pages
    assert ["step 37" in " ".join(page.extract_text().split()) for page in pages] == [False] * 4 + [True]
    titles = [page.headline for page in frames_of(gd.solve(SHORT), options_from({"reveal": True}))]
    assert ["37" in title for title in titles] == [False] * 4 + [True]


def test_greyscale_tells_twelve_runs_apart():
    assert len({(GREYSCALE.dash(run), GREYSCALE.marker(run)) for run in range(12)}) == 12
    solution = gd.solve(gd.Scene(runs=(gd.Run(max_steps=200), gd.Run(learning_rate=0.02, max_steps=200))))
    for theme, marked in (("greyscale", True), ("light", False)):
        options = options_from({"theme": theme, "panels": "loss"})
        slide = Picture(frames_of(solution, options)[0], Look.of(options))
        assert any(len(track._badges) > 1 for track in slide.board.places["loss"].panel.tracks) == marked


@pytest.mark.parametrize(("theme", "light_ink"), [("transparent", False), ("transparent-dark", True)])
def test_the_slide_shows_through_a_transparent_picture(theme, light_ink):
    pixels = np.asarray(Image.open(gd.export(SHORT, "a.png", theme=theme, panels="contour", size="720p")[0]))
    assert (pixels[..., 3] == 255).mean() < 0.05
    heading = pixels[:60][pixels[:60, :, 3] == 255]
    assert (heading[:, :3].mean() > 128) == light_ink
    with pytest.raises(gd.InputError, match="transparent"):
        gd.export(SHORT, "a.gif", theme=theme)


def test_a_caption_writes_powers_of_ten_and_keeps_each_setting_on_one_line():
    runs = tuple(gd.Run(optimizer="adam", learning_rate=rate, max_steps=1) for rate in (1e-6, 2e-6))
    assert gd.solve(gd.Scene(runs=runs)).names == ("η = 10⁻⁶", "η = 2×10⁻⁶")
    text = caption(gd.solve(gd.Scene(runs=runs[:1])))
    assert "η\xa0=\xa010⁻⁶" in text
    lines = [line for width in range(150, 400, 5) for line in wrapped(text, width)]
    assert not [line for line in lines if line.endswith("=") or line.startswith(("=", "·"))]
