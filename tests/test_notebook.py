"""What a notebook shows, and that nothing which goes wrong with drawing reaches its kernel."""

import base64
import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lxml.html
import nbclient
import nbformat
import numpy as np
import pytest
from PIL import Image

import gd_explorer as gd
from gd_explorer.exporting import cell_output

ROOT = Path(__file__).parents[1]
SHORT = gd.Scene(runs=gd.Run(max_steps=3))


@pytest.fixture(autouse=True, scope="module")
def no_process_left():
    yield
    cell_output._drawing.end()


def assert_drawn(bundle):
    assert "<gd-player-" in bundle["text/html"]
    assert bundle["image/png"] in bundle["text/html"]  # for a viewer that strips scripts
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert len(np.unique(np.asarray(picture.convert("L")))) > 100


@pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")  # zmq's, on Windows
def test_the_example_runs_in_a_kernel_with_no_display_and_no_fonts(tmp_path, monkeypatch):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; assert 'PySide6' not in sys.modules"))
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    kernel = tmp_path / "kernels" / "python3"
    kernel.mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "Python", "language": "python"}))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    for name in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    nbclient.execute(notebook, cwd=tmp_path)
    results = [output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]
    scene, solution, run, _table, model = results
    for bundle in (scene, solution, model):
        assert_drawn(bundle)
    assert run["text/plain"].startswith("<Run: converged")


def test_any_threads_may_ask_at_once_and_each_gets_its_own():
    scenes = [gd.edit(SHORT, {"run.max_steps": steps}) for steps in (1, 2, 1)]
    with ThreadPoolExecutor(3) as pool:
        first, second, third = pool.map(gd.Scene._repr_mimebundle_, scenes)
    assert_drawn(first)
    assert first["image/png"] == third["image/png"] != second["image/png"]


def test_a_crash_is_a_message_and_the_next_cell_draws_again(monkeypatch):
    cell_output._drawing.end()
    with monkeypatch.context() as patch:
        patch.setattr(cell_output, "command_for", lambda module: [sys.executable, "-c", "import os; os._exit(1)"])
        bundle = gd.solve(SHORT)._repr_mimebundle_()
    assert "unfinished after 3 steps" in bundle["text/plain"]
    assert "stopped unexpectedly" in bundle["text/plain"]
    assert_drawn(SHORT._repr_mimebundle_())


@pytest.mark.skipif(sys.platform != "linux", reason="only there does Qt need system libraries")
def test_a_missing_library_is_named(monkeypatch):
    cell_output._drawing.end()
    program = (
        "from gd_explorer.plotting import qt; qt._FOR_DRAWING['libgone.so.1'] = 'libgone1'; "
        "from gd_explorer.exporting.cell_output import serve; serve()"
    )
    monkeypatch.setattr(cell_output, "command_for", lambda module: [sys.executable, "-c", program])
    assert "apt-get install libgone1" in SHORT._repr_mimebundle_()["text/plain"]
    cell_output._drawing.end()


def test_a_bad_scene_says_what_is_wrong_and_its_text_stays_text():
    bundle = gd.Scene(runs=gd.Run(name="<b>", optimizer="adamm"))._repr_mimebundle_()
    assert 'Did you mean "adam' in bundle["text/plain"]
    assert "&lt;b&gt;" in bundle["text/html"]
    assert "image/png" not in bundle


def test_a_model_plays_only_once_it_is_fitted():
    model = gd.LinearRegression(l2=1.0)
    assert model._repr_mimebundle_() == {"text/plain": "LinearRegression(l2=1.0)"}
    assert list(model.fit([1, 2, 3], [2, 4, 7])._repr_mimebundle_(include=["image/png"])) == ["image/png"]


def test_marimo_gets_the_player_in_a_frame():
    kind, frame = SHORT._mime_()
    assert kind == "text/html"
    assert "<gd-player-" in lxml.html.fromstring(frame).get("srcdoc")


def test_a_script_that_has_drawn_ends_cleanly():
    code = "import gd_explorer as gd; print(*gd.Scene(runs=gd.Run(max_steps=1))._repr_mimebundle_())"
    ended = subprocess.run([sys.executable, "-W", "error::ResourceWarning", "-c", code], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("text/plain text/html image/png\n", "")
