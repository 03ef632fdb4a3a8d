import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.files import saving
from gd_explorer.files.scenes import scene_in, scene_text
from gd_explorer.files.toml_text import parse_toml
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.schema import SCALINGS
from gd_explorer.scene.validation import scene_from, values_of

HERE = Path(__file__).parent
REALS = st.floats(-1e9, 1e9)


@st.composite
def scenes(draw):
    rows = draw(st.lists(st.tuples(REALS, REALS), min_size=1, max_size=6))
    points = gd.Points(*zip(*rows, strict=True), (draw(st.text(max_size=9)),), draw(st.text(max_size=9)))
    run = st.builds(
        gd.Run,
        name=st.text(max_size=9),
        optimizer=st.sampled_from(sorted(OPTIMIZERS)),
        learning_rate=st.floats(1e-12, 1e3),
        scaling=st.sampled_from(sorted(SCALINGS)),
        start=st.builds(gd.Start, st.tuples(REALS), REALS),
        tolerance=st.none() | st.floats(0, 1),
    )
    view = gd.View(
        panels=tuple(draw(st.lists(st.sampled_from(list(PANELS)), min_size=1, max_size=6))),
        layers=tuple(draw(st.lists(st.sampled_from(sorted(LAYERS)), max_size=4))),
        step=draw(st.none() | st.integers(0, 99)),
    )
    data = draw(st.sampled_from([points, gd.Generated(b=draw(REALS), seed=draw(st.integers(0, 2**32 - 1)))]))
    return gd.Scene(
        data, gd.Model(fixed_b=draw(st.none() | REALS)), tuple(draw(st.lists(run, min_size=1, max_size=3))), view
    )


@given(scenes())
def test_a_scene_survives_saving(scene):
    assert scene_from(parse_toml(scene_text(scene))) == scene


def test_format_1_with_every_key_opens_whole(tmp_path):
    values = tomllib.loads((HERE / "every-key.toml").read_text(encoding="utf-8"))
    scene = gd.load(HERE / "every-key.toml")
    values["model"] |= tomllib.loads((HERE / "every-later-key.toml").read_text(encoding="utf-8"))["model"]
    values["view"] |= tomllib.loads((HERE / "every-later-key.toml").read_text(encoding="utf-8"))["view"]
    later = gd.load(HERE / "every-later-key.toml")
    assert later.model == gd.Model(loss="huber", delta=0.5, l1=0.1)
    assert (later.view.annotations[0].other_end, later.view.titles[0].x) == ((1.0, 2.0), "")
    for kind, keys in ((gd.Generated, values["data"]), (gd.Model, values["model"]), (gd.View, values["view"])):
        assert set(kind.__struct_fields__) <= set(keys)
    later_runs = tomllib.loads((HERE / "every-later-key.toml").read_text(encoding="utf-8"))["runs"]
    assert set(gd.Run.__struct_fields__) == {key for run in (*values["runs"], *later_runs) for key in run}
    assert [run.steps for run in gd.solve(later).runs] == [9, 100]
    gd.save(scene, tmp_path / "again.toml")
    assert gd.load(tmp_path / "again.toml") == scene
    data = gd.solve(scene).regression.dataset
    ridge = data.x.T @ data.x / 40 + 0.02 * np.diag(data.x.var(axis=0))
    np.testing.assert_allclose(
        gd.solve(scene).objective.optimum, np.linalg.solve(ridge, data.x.T @ (data.y - 0.25) / 40)
    )


@pytest.mark.parametrize(("name", "optimum"), [("points", (2, 1)), ("file", (2, 1.5))])
def test_format_1_with_other_data_opens_whole(name, optimum):
    solution = gd.solve(gd.load(HERE / f"every-key-{name}.toml"))
    assert solution.objective.optimum == pytest.approx(optimum)
    assert len(solution.regression.dataset.test_y) == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[[runs]]\nlearning_rat = 0.1", 'runs[0].learning_rat. Did you mean "learning_rate"'),
        ("[[runs]]\nlearning_rate = nan", "runs[0].learning_rate"),
        ("[[runs]]\n[[runs]]\noptimizer = 'adagard'", "runs[1].optimizer"),
        ("[[runs]]\nbeta = 0.5", "runs[0].beta"),
        ("[[runs]]\nstart = { w = [1.0, 2.0] }", "runs[0].start.w"),
        ("[[runs]]\nmax_steps = 2000001", "2,000,000"),
        ("[data]\nn = 100000000000", "data.n"),
        ("[data]\nn = 'many'", "data.n"),
        ("[data]\nkind = 'cloud'", "data.kind"),
        ("[data]\nx_range = [2, 1]", "data.x_range"),
        ("[data]\nw = [1, 2, 3]\n[model]\ndegree = 9", "model.degree"),
        ("[data]\nn = 2000000\nw = [" + "1," * 50 + "]", "40,000,000"),
        ("[data]\nkind = 'points'\nx = [1, 2]\ny = [1]", "data.x"),
        ("[data]\nkind = 'points'\nx = [[1, 2], [1]]\ny = [1, 2]", "data.x"),
        ("[data]\nkind = 'landscape'\n[model]\nl2 = 1.0", "model.l2"),
        ("[data]\nkind = 'landscape'\n[[runs]]\nbatch_size = 2", "batch_size"),
        ("[data]\nkind = 'file'\npath = 'gone.csv'", "gone.csv"),
        ("[view]\nzooms = [{ panel = 'fit' }]", "view.zooms[0].x"),
        ("format = 2\nnew_key = 1", "format 2"),
        ("[data", "TOML"),
        ("[[runs]]\nname = 'a\u00a0b'\nseed\u00a0= 1", "Line 3 has a no-break"),
    ],
)
def test_a_bad_scene_is_refused_by_name(text, named, tmp_path):
    (tmp_path / "bad.toml").write_text(text, encoding="utf-8")
    with pytest.raises(gd.InputError) as refusal:
        gd.solve(gd.load(tmp_path / "bad.toml"))
    assert named in str(refusal.value)


ODD = st.sampled_from([0, -1, 3, 2**70, 0.0, 0.5, 1e-320, 1e99, -1e300, float("nan"), True, "", "points", "\0", [], {}])


@settings(max_examples=400)
@given(st.sampled_from(sorted(HERE.glob("every-key*.toml"))), st.data())
def test_no_value_makes_a_scene_fail_but_with_a_clear_error(path, data):
    values = holder = tomllib.loads(path.read_text(encoding="utf-8"))
    key = data.draw(st.sampled_from(sorted(holder)))
    while isinstance(holder[key], dict | list) and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(sorted(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(ODD | st.lists(ODD, max_size=3))
    try:
        scene = scene_in(values, HERE)
        assert len(gd.solve(scene).summary()["runs"]) == len(scene.runs)
    except gd.InputError as error:
        assert "`$" not in str(error)


@given(st.binary(max_size=30), st.integers(0, 1200), st.integers(0, 30))
def test_no_bytes_make_a_scene_fail_but_with_a_clear_error(tmp_path_factory, junk, at, cut):
    whole, path = (HERE / "every-key.toml").read_bytes(), tmp_path_factory.getbasetemp() / "junk.toml"
    path.write_bytes(whole[:at] + junk + whole[at + cut :])
    try:
        scene = gd.load(path)
        assert scene_from(values_of(scene)) == scene
    except gd.InputError as error:
        assert str(error)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "course" / "data").mkdir(parents=True)
    path = tmp_path / "course" / "data" / "houses.csv"
    path.write_text("area,price\n" + "".join(f"{area},{3 * area + area % 3}\n" for area in range(10, 40)))
    return path


def test_a_small_table_travels_inside_the_scene(table, tmp_path):
    scene = gd.edit(gd.load(table), {"data.test_fraction": 0.2})
    expected = gd.solve(scene).summary()
    gd.save(scene, tmp_path / "scene.toml")
    table.unlink()
    assert gd.solve(gd.load(tmp_path / "scene.toml")).summary() == expected


def test_a_large_table_is_pointed_to_and_watched(table, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MOST_COPIED", 10)
    expected = gd.solve(gd.load(table)).summary()
    gd.save(gd.load(table), tmp_path / "course" / "scene.toml")
    moved = shutil.move(tmp_path / "course", tmp_path / "elsewhere")
    assert 'path = "data/houses.csv"' in (moved / "scene.toml").read_text()
    assert gd.solve(gd.load(moved / "scene.toml")).summary() == expected
    (moved / "data" / "houses.csv").write_text("area,price\n1,2\n3,4\n")
    with pytest.raises(gd.InputError, match="has changed"):
        gd.solve(gd.load(moved / "scene.toml"))
    (moved / "data" / "houses.csv").unlink()
    with pytest.raises(gd.InputError, match="no file"):
        gd.solve(gd.load(moved / "scene.toml"))


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    gd.save(gd.Scene(), tmp_path / "scene.toml")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(gd.InputError, match="No space left"):
        gd.save(gd.Scene(gd.Generated(n=5)), tmp_path / "scene.toml")
    assert [path.name for path in tmp_path.iterdir()] == ["scene.toml"]
    assert gd.load(tmp_path / "scene.toml") == gd.Scene()


def test_a_kill_in_the_middle_of_saving_keeps_the_old_file(tmp_path):
    gd.save(gd.Scene(), tmp_path / "scene.toml")
    code = f"""if True:
        import os, pathlib, gd_explorer as gd
        scene = gd.Scene(gd.Generated(n=5))
        gd.solve(scene)
        def half(path, text, **options):
            path.write_bytes(text[:15].encode())
            os._exit(9)
        pathlib.Path.write_text = half
        gd.save(scene, {str(tmp_path / "scene.toml")!r})
    """
    assert subprocess.run([sys.executable, "-c", code], cwd=HERE.parents[1]).returncode == 9
    assert gd.load(tmp_path / "scene.toml") == gd.Scene()
