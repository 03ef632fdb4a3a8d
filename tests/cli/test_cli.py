import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gd_explorer.cli import main

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=ROOT, **environment):
    kept = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", *environment)}
    environment = kept | {key: value for key, value in environment.items() if value is not None}
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", cwd=cwd, env=environment)


def strict(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_run_reports_the_default_scene(capsys):
    assert main(["run", "--json", "--tolerance", "1e-8"]) == 0
    result = strict(capsys.readouterr().out)
    assert result["optimum"]["loss"] == pytest.approx(1.09886957)
    run = result["runs"][0]
    assert (run["name"], run["steps"], run["verdict"]) == ("Gradient descent", 1751, "converged")
    assert (run["r2"], run["stable_below"]) == pytest.approx((0.75166, 0.461517), abs=1e-5)


def test_divergence_is_a_result(capsys):
    assert main(["run", "--learning-rate", "1000", "--json"]) == 0
    assert strict(capsys.readouterr().out)["runs"][0]["verdict"] == "diverged"


def test_a_table_converges_and_reports_what_it_left_out(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("year;note;sales\n2001;a;1,5\n2002;b;n/a\n2003;c;5,5\n2004;d;7,5\n")
    assert main(["run", str(tmp_path / "t.csv"), "--x", "year", "--y", "3"]) == 0
    said = capsys.readouterr().out
    assert all(words in said for words in ("w = [2]", "b = -4000.5", "line 3", "standardize", "Converged"))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["run", "gone.toml"], "gone.toml"),
        (["run", "--learning-rate", "-1"], "learning_rate"),
        (["run", "--optimizer", "adagard"], "adagard"),
        (["run", "--degree", "16"], "model.degree"),
        (["run", "--x", "area"], "table"),
        (["run", "--language", "fr"], "fr"),
        (["run", "."], "not a file"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, named, capsys):
    assert main(arguments) == 2
    said = capsys.readouterr()
    assert (said.out, said.err.count("\n"), named in said.err) == ("", 1, True)


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("from gd_explorer.cli import main\ntry: main(['--help'])\nexcept SystemExit: pass", "PySide6 numba"),
        ("from gd_explorer.cli import main\ntry: main(['export', '--help'])\nexcept SystemExit: pass", "PySide6 numba"),
        ("import gd_explorer.cli", "numpy"),  # which reads its settings as it loads
        ("import gd_explorer as gd; gd.solve(gd.Scene())", "PySide6 pyqtgraph"),
        ("import gd_explorer as gd; gd.show(block=False).grab()", "av pptx PIL"),
    ],
)
def test_heavy_libraries_load_only_when_used(code, unloaded):
    done = python("-c", f"{code}\nimport sys; print('loaded:', [m for m in {unloaded.split()} if m in sys.modules])")
    assert done.stdout.endswith("loaded: []\n"), done.stdout + done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_says_so():
    done = python("-m", "gd_explorer", QT_QPA_PLATFORM=None, DISPLAY=None, WAYLAND_DISPLAY=None)
    assert (done.returncode, "DISPLAY" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_missing_system_library_gets_its_cure():
    from gd_explorer import InputError
    from gd_explorer.plotting.qt import _require

    with pytest.raises(InputError, match="sudo apt-get install libnothing0"):
        _require({"libnothing.so.0": "libnothing0"})
