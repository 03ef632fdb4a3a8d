"""The command under the displays and locales that people's shells are left with."""

import locale
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.plotting import qt

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@pytest.fixture
def stale_wayland(monkeypatch):
    """The socket of a compositor that has gone. Its folder's name is short, as a socket's must be."""
    with tempfile.TemporaryDirectory() as folder:
        with socket.socket(socket.AF_UNIX) as compositor:
            compositor.bind(f"{folder}/wayland-7")
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        monkeypatch.setenv("PYTHONPATH", str(Path(gd.__file__).parents[1]))
        for name in ("DISPLAY", "QT_QPA_PLATFORM", "WAYLAND_SOCKET"):
            monkeypatch.delenv(name, raising=False)
        yield Path(folder, "wayland-7")


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120)


@linux_only
@pytest.mark.parametrize("platform", ["", "wayland", "wayland;xcb"])
def test_a_stale_wayland_display_does_not_stop_an_export(stale_wayland, monkeypatch, tmp_path, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    done = python("-m", "gd_explorer", "export", "-o", str(tmp_path / "a.png"), "--size", "160x90")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@linux_only
def test_with_no_other_display_the_window_names_the_stale_one(stale_wayland):
    done = python("-m", "gd_explorer")
    assert done.returncode == 2
    assert "WAYLAND_DISPLAY=wayland-7 does not answer" in done.stderr


@linux_only
@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_the_window_turns_to_x11_when_wayland_is_stale(stale_wayland, monkeypatch):
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().strip())
            monkeypatch.setenv("QT_QPA_PLATFORM", "wayland")
            done = python("-c", "from gd_explorer.ui.application import application as a; print(a().platformName())")
        finally:
            server.terminate()
    assert (done.returncode, done.stdout) == (0, "xcb\n"), done.stderr


@linux_only
def test_a_compositor_that_answers_is_left_to_qt(stale_wayland):
    os.unlink(stale_wayland)
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(stale_wayland))
        compositor.listen()
        assert qt._working_platform() is None


@pytest.mark.parametrize(
    ("name", "word"), [("sah_RU", "Converged"), ("zh_CN.UTF-8", "收敛"), ("Chinese (Simplified)_China.936", "收敛")]
)
def test_any_locale_gives_a_language(monkeypatch, capsys, name, word):
    # Few machines have these installed, so the system's answer is stood in for.
    monkeypatch.setattr(locale, "_setlocale", lambda category, wanted=None: name)
    assert main(["run"]) == 0
    assert word in capsys.readouterr().out
