"""What the file holds."""

import base64
import inspect
import json
import re
import zlib
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.exporting.options import options_from
from gd_explorer.exporting.web import paths
from gd_explorer.exporting.web.archive import Archive, ShapeStyle, StyledShape
from gd_explorer.exporting.web.recorder import Recorder
from gd_explorer.plotting.device import Device

SHORT = gd.Scene(runs=(gd.Run(max_steps=12),))


def unpacked(name):
    """The page's index, and then its parts."""
    packed = re.search('data-packed="([^"]*)"', Path(name).read_text(encoding="utf-8"))[1]
    return [json.loads(zlib.decompress(base64.b64decode(each))) for each in packed.split()]


def films_in(name):
    return unpacked(name)[1]["pages"][0]["films"]


def test_the_recorder_takes_every_call_that_a_device_does():
    calls = [name for name in vars(Device) if not name.startswith("_")]
    assert [name for name in calls if name not in vars(Recorder)] == []
    for name in calls:
        if callable(getattr(Device, name)):
            assert inspect.signature(getattr(Recorder, name)) == inspect.signature(getattr(Device, name))


def test_a_long_run_keeps_its_first_steps_and_its_end_and_each_is_true():
    gd.export(gd.Scene(), "a.html", steps=[1234])
    assert Path("a.html").stat().st_size < 1e6
    (film,) = films_in("a.html")
    solution = gd.solve()
    assert film["steps"][:201] == list(range(201))
    assert {1234, solution.last_step} <= set(film["steps"])
    assert len(film["steps"]) < solution.last_step

    dataset = solution.regression.dataset
    x, y = dataset.x[:, 0], dataset.y
    w = b = 0.0
    after = []
    for _step in range(solution.last_step):
        residuals = w * x + b - y
        w, b = w - 0.02 * np.mean(residuals * x), b - 0.02 * np.mean(residuals)
        after.append((w, b))
    for step, count, line in zip(film["steps"][:-1], film["counts"], film["lines"], strict=False):
        assert count == f"step {step:,} of {solution.last_step:,}"
        assert [float(cell[2]) for cell in line[1:3]] == pytest.approx(after[step], rel=6e-4)


def test_twenty_rates_stay_small():
    gd.export(gd.Scene(), "a.html", vary={"run.learning_rate": np.geomspace(0.005, 0.8, 20)})
    assert Path("a.html").stat().st_size < 3e6
    assert all(film["steps"][:21] == list(range(21)) for film in films_in("a.html") if film["rest"] > 20)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("run.optimizer=gd, adam", ["gd", "adam"]),
        ("model.degree=1，2，3", ["1", "2", "3"]),
        ("run.start.w=-1,.5", ["−1", "0.5"]),
        ("view.log_loss=false,true", ["false", "true"]),
        ("run.learning_rate=1e-3,0.1000001,0.1000002", ["0.001", "0.1000001", "0.1000002"]),
    ],
)
def test_any_setting_can_be_varied(command, text, values):
    assert command("-o", "a.html", "--max-steps", "3", "--vary", text)[0] == 0
    (page,) = unpacked("a.html")[1]["pages"]
    assert page["slider"]["values"] == values
    assert len(page["films"]) == len(values)
    assert page["films"][0] != page["films"][1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "run.learning_rate"], "from 2 to 50 values"),
        (["--vary", "run.learning_rate=0.1"], "from 2 to 50 values"),
        (["--vary", "data.n=" + ",".join(map(str, range(2, 53)))], "from 2 to 50 values"),
        (["--vary", "data.n=5,6", "--vary", "data.seed=1,2"], "one setting"),
        (["--vary", "run.learning_rate=0.1,-1"], "run.learning_rate=-1"),
        (["--vary", "run.learning_rate=0.1,nan"], "run.learning_rate=nan"),
        (["--vary", "run.pace=1,2"], "no key pace"),
        (["canyon", "--vary", "run.learning_rate=0.1,0.2"], "--page"),
        (["canyon", "--notes"], "notes applies only to"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(command, arguments, cause):
    status, _output, errors = command(*arguments, "-o", "a.html")
    assert status and cause in errors
    assert list(Path().iterdir()) == []


def test_only_a_web_page_has_a_slider():
    with pytest.raises(gd.InputError, match=r"only to \.html"):
        gd.export(SHORT, "a.png", vary="data.n=5,6")
    assert options_from({"vary": "data.n=5,6"}) == options_from({"vary": {"data.n": (5, 6)}})


def test_a_page_that_someone_wrote_or_edited_is_not_replaced():
    gd.export(SHORT, "index.html")
    gd.export(SHORT, "index.html")
    edited = Path("index.html").read_text(encoding="utf-8").replace("<body>", "<body><h1>Week 3</h1>")
    Path("index.html").write_text(edited, encoding="utf-8")
    with pytest.raises(gd.InputError, match="your own work"):
        gd.export(SHORT, "index.html")


def test_nothing_that_is_for_the_speaker_is_in_the_file():
    Path("talk.toml").write_text(
        """format = 1
        [[pages]]
        title = "One"
        text = "For all. Drag the start about."
        notes = "PRIVATE notes"
        scene.runs = [{ max_steps = 3 }]
        task = { text = "Do it", success = "PRIVATE success", conditions = [{ value = "{loss}", at_most = 1 }] }
        [[pages]]
        show = "picture"
        text = "PRIVATE, as the page is only a picture"
        ending = "PRIVATE ending"
        """
    )
    gd.export("talk.toml", "a.html")
    everything = Path("a.html").read_text(encoding="utf-8") + json.dumps(unpacked("a.html"))
    assert "For all." in everything
    assert "PRIVATE" not in everything and "Drag the" not in everything and str(Path.cwd()) not in everything


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 0.04, 7.26, -3.5, 880.0])] * 4), min_size=1, max_size=9))
def test_a_path_visits_each_segment_and_begins_every_longer_one(rows):
    segments = np.array(rows)
    path = paths.of_segments(segments)
    assert path.startswith(paths.of_segments(segments[:-1]))
    pen = np.zeros(2)
    found = []
    for piece in path.split("m")[1:]:
        places = pen + np.array(piece.split(), float).reshape(-1, 2).cumsum(axis=0)
        found += np.hstack([places[:-1], places[1:]]).tolist()
        pen = places[-1]
    assert np.array(found) / paths.UNITS == pytest.approx(segments, abs=0.05)


@given(st.lists(st.lists(st.sampled_from(["a" * 25, "b" * 25]), min_size=1, max_size=4), max_size=8))
def test_the_archive_gives_back_every_shape(words):
    shapes = [shape for each in words for shape in accumulate(each)]
    archive = Archive()
    numbers = [archive.add([StyledShape(ShapeStyle("path", (), ()), shape)])[0] for shape in shapes]
    tables = archive.tables()
    for shape, number in zip(shapes, numbers, strict=True):
        (named,) = tables["shapeLists"][number]
        assert shape == (named if isinstance(named, str) else tables["longShapes"][named[0]][: named[1]])
