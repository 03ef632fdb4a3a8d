import io
import zipfile

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pptx import Presentation

import gd_explorer as gd
from gd_explorer.exporting.options import options_from
from gd_explorer.exporting.timing import paced, timing_of


def still(scene, step, **options):
    gd.export(scene, "still.png", steps=step, **options)
    with Image.open("still.png") as image:
        return np.array(image.convert("RGB")).astype(int)


def gif_frames(path):
    with Image.open(path) as gif:
        return [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_frame_of_a_gif_is_the_still_of_its_step(race, theme):
    steps, options = [0, 1, 1, 2, 30, 5, "last"], {"size": "641x361", "theme": theme, "title": "A race"}
    gd.export(race, "a.gif", steps=steps, hold=0, ahead=True, **options)
    for step, (frame, duration) in zip(steps, gif_frames("a.gif"), strict=True):
        error = np.abs(frame - still(race, step, **options)).max(axis=2)
        assert error.max() < 48
        assert (error == 0).mean() > 0.85
        assert duration == 1000


def test_a_gif_loops_lasts_as_long_as_asked_and_holds_its_end():
    gd.export(gd.Scene(), "a.gif", frames=30, seconds=1, hold=2, size="320x180")
    durations = [duration for _frame, duration in gif_frames("a.gif")]
    assert (len(durations), sum(durations)) == (30, 3000)
    assert durations[-1] > 2000
    with Image.open("a.gif") as gif:
        assert gif.info["loop"] == 0


@pytest.mark.parametrize("suffix", ["gif", "mp4"])
def test_a_run_of_no_steps_makes_a_movie(suffix):
    gd.export(gd.Scene(runs=(gd.Run(max_steps=0),)), f"a.{suffix}", frames=1, hold=0, size="16x16")
    with av.open(f"a.{suffix}") as movie:
        assert [frame.width for frame in movie.decode(video=0)] == [16]


def test_an_mp4_is_h264_with_the_right_colours_at_an_odd_size(race):
    gd.export(race, "a.mp4", frames=10, hold=0.5, size="959x539", panels="contour")
    with av.open("a.mp4") as movie:
        codec = movie.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height, codec.colorspace) == (
            "h264",
            "yuv420p",
            960,
            540,
            1,
        )
        assert movie.duration / av.time_base == pytest.approx(1)
        frames = [frame.to_ndarray(format="rgb24", src_colorspace="ITU709") for frame in movie.decode(video=0)]
    assert len(frames) == 20
    for frame, step in ((frames[0], 0), (frames[9], "last"), (frames[-1], "last")):
        assert np.abs(frame - still(race, step, size="960x540", panels="contour")).mean() < 2.5
    assert np.abs(frames[0].astype(int) - (213, 94, 0)).max(axis=2).min() <= 5


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 2_000_000), st.integers(2, 500), st.booleans())
def test_any_pace_goes_forward_from_the_start_to_the_end(last, frames, logarithmic):
    steps = paced(last, frames, logarithmic)
    assert (len(steps), steps[0], steps[-1]) == (frames, 0, last)
    assert list(steps) == sorted(steps)


def test_paces():
    solution = gd.solve(gd.Scene(runs=(gd.Run(max_steps=999, tolerance=0),)))
    assert timing_of(solution, options_from({"frames": 4, "pace": "even"})).steps == (0, 333, 666, 999)
    assert timing_of(solution, options_from({"frames": 4, "pace": "log"})).steps == (0, 9, 99, 999)
    assert len(timing_of(solution, options_from({})).steps) == 100


def test_a_deck_has_a_titled_slide_per_step_with_alt_text_and_numbers():
    gd.export(gd.Scene(), "a.pptx", steps=[0, 1], size="720p")
    deck = Presentation("a.pptx")
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert [slide.shapes.title.text for slide in deck.slides] == [f"Gradient descent: step {step}" for step in (0, 1)]
    title, picture = deck.slides[1].shapes
    assert title.top + title.height <= picture.top
    assert picture.top + picture.height <= deck.slide_height
    assert 0 <= picture.left <= deck.slide_width - picture.width
    assert picture.width / picture.height == pytest.approx(np.divide(*picture.image.size), 1e-3)
    assert "step 1" in picture.element.xpath(".//p:cNvPr/@descr")[0]
    random = np.random.RandomState(666)
    x = 2 * random.random_sample(100)
    y = 3 * x + 4 + random.normal(size=100)
    notes = deck.slides[1].notes_slide.notes_text_frame.text
    assert f"w = {0.02 * np.mean(x * y):.6g}, b = {0.02 * np.mean(y):.6g}" in notes


def test_a_deck_keeps_names_as_text_and_can_end_with_the_movie(race):
    options = {"title": 'a<b & "c"\x01', "size": "320x180", "theme": "transparent", "frames": 4, "hold": 0}
    gd.export(race, "a.pptx", movie=True, **options)
    first, _last = Presentation("a.pptx").slides
    notes = first.notes_slide.notes_text_frame.text
    assert first.shapes.title.text == 'a<b & "c"'
    assert "=1+1" in notes
    assert "Diverged" in notes
    with zipfile.ZipFile("a.pptx") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".mp4"))
        with av.open(io.BytesIO(archive.read(name))) as movie:
            frames = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    assert len(frames) == 4
    assert frames[0][0, 0].min() > 245
