"""What differs on Windows, as far as another system can show it. packaging/ tries the rest under Wine."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import gd_explorer as gd
from gd_explorer.cli import main, streams
from gd_explorer.files import disk


@pytest.fixture
def windows_names(monkeypatch):
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32"))


def python(*arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(Path(gd.__file__).parents[1])} | variables
    return subprocess.run([sys.executable, *arguments], capture_output=True, env=environment, timeout=120)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("con.csv", "device"), ("NUL.a.csv", "device"), ("lpt1 .csv", "device"), ("ab:c.csv", ":"), ("why?.csv", r"\?")],
)
def test_a_name_that_windows_does_not_allow_is_refused(windows_names, tmp_path, name, cause):
    with pytest.raises(gd.InputError, match=f"Windows.*{cause}"):
        gd.export(gd.Scene(), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["contour.csv", "com10.csv", "my con.csv"])
def test_a_name_that_only_looks_like_a_devices_is_written(windows_names, tmp_path, name):
    gd.export(gd.Scene(), tmp_path / name)
    assert (tmp_path / name).is_file()


@pytest.mark.skipif(sys.platform != "win32", reason="other systems replace a file that is open")
def test_a_file_that_another_program_has_open_is_said_to_be_and_replaced_once_closed(tmp_path):
    (table := tmp_path / "a.csv").write_text("mine")
    with table.open(), pytest.raises(gd.InputError, match="open in another program") as refusal:
        gd.export(gd.Scene(), table, force=True)
    assert refusal.value.path == table
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    gd.export(gd.Scene(), table, force=True)
    assert table.read_bytes() != b"mine"


def test_a_script_prints_any_name_under_a_legacy_encoding(tmp_path):
    gd.export(gd.Scene(runs=(gd.Run(name="η = 小"),)), tmp_path / "a.py")
    done = python(str(tmp_path / "a.py"), PYTHONIOENCODING="cp1252")
    assert done.stdout.decode().startswith("η = 小: w = [")


@pytest.mark.skipif(sys.platform != "linux", reason="fontconfig decides only on Linux")
def test_a_computer_with_no_fonts_draws_the_same_picture(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    export = ("-m", "gd_explorer", "export", "--title", "ŷ and η", "-o")
    python(*export, str(tmp_path / "bare.svg"), FONTCONFIG_FILE=str(tmp_path / "fonts.conf"))
    python(*export, str(tmp_path / "usual.svg"))
    bare, usual = ((tmp_path / name).read_text(encoding="utf-8") for name in ("bare.svg", "usual.svg"))
    assert bare == usual.replace(",'Noto Sans CJK SC'", "").replace(",Noto Sans CJK SC", "")


def test_redirected_output_is_utf8_whatever_the_locale():
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    done = python("-m", "gd_explorer", "--language", "zh", "--help", **legacy)
    assert done.stdout.decode().startswith("用法")


def test_a_reader_that_has_gone_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "gd_explorer", "run"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=Path(gd.__file__).parents[1])
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (lambda: main(["run", "gone.csv"]), 2, ["There is no file"]),
        (lambda: 1 // 0, 1, ["Traceback"]),
        (lambda: main(["run"]), 0, []),
    ],
)
def test_with_no_console_a_failure_is_shown(monkeypatch, command, status, words):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    shown = []
    assert streams.without_console(command, shown.append) == status
    assert all(text.startswith(start) for text, start in zip(shown, words, strict=True))
