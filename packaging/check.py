"""Install what make.py made under Wine, use it, and uninstall it. Arguments go to pytest.

python run.py dev python packaging/check.py

The exports and the photographs of the window stay in build/windows/seen, to be looked at.
"""

import json
import re
import shutil
import subprocess
import sys
import time
import zipfile
from xml.etree import ElementTree

import av
import make
import numpy as np
import pptx
import pypdf
import pytest
import wine
from PIL import Image, ImageFilter

from gd_explorer.exporting.options import FORMATS

INSTALLED = wine.PROFILE / "AppData/Local/Programs/gd-explorer"
SETTINGS = wine.PROFILE / "AppData/Local/gd-explorer"
SHORTCUT = wine.PROFILE / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/gd-explorer.lnk"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\gd-explorer"
OPEN_WITH = r"HKCU\Software\Classes\.toml\OpenWithProgids"
OPEN_COMMAND = r"HKCU\Software\Classes\gd-explorer.file\shell\open\command"
COURSE = wine.PROFILE / "Documents" / "我的 course"
SEEN = wine.WORK / "seen"
TABLE = "面积,价格\n1,3.1\n2,4.9\n3,7.2\n4,8.8\n5,11\n"
NAME_FIELD = ("480", "552")  # where it is in Wine's file chooser
PATIENCE = 180  # seconds


def command(*arguments, status=0, folder=INSTALLED, **variables):
    return wine.run(folder / "bin/gd-explorer.exe", *arguments, cwd=COURSE, status=status, **variables)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return answer


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.split()


def windows(title):
    return xdotool("search", "--onlyvisible", "--name", title)


def focus(title):
    xdotool("windowactivate", "--sync", wait_until(lambda: windows(title))[0])
    time.sleep(3)  # for it to paint


def photograph(name):
    wine.call("import", "-window", "root", SEEN / f"{name}.png")
    return np.asarray(Image.open(SEEN / f"{name}.png").convert("RGB"))


def double_click(path, *arguments):
    """Start a program as Explorer does, with no console and no streams."""
    nothing = subprocess.DEVNULL
    starter = ["wine", "start", "/wait", wine.windows_path(path), *arguments]
    return subprocess.Popen(starter, cwd=COURSE, env=wine.environment(), stdout=nothing, stderr=nothing)


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", autouse=True)
def as_installed():
    """The installed files, with their times."""
    with wine.desktop():
        for folder in (INSTALLED, SETTINGS, COURSE, SEEN):
            shutil.rmtree(folder, ignore_errors=True)
        COURSE.mkdir(parents=True)
        SEEN.mkdir()
        (COURSE / "房价.csv").write_text(TABLE, encoding="gbk")
        wine.run(make.INSTALLER, "/S")
        yield files_in(INSTALLED)
        shutil.copytree(COURSE, SEEN, dirs_exist_ok=True, ignore=shutil.ignore_patterns("gd-explorer"))


def test_windows_lists_it_and_the_licences_are_there():
    assert make.VERSION in wine.run("reg", "query", LISTING, "/v", "DisplayVersion")
    assert "GPL-2+" in (INSTALLED / "licenses/x264.txt").read_text()
    assert {"GPL-2.txt", "LGPL-3.txt", "Qt.txt", "numba.txt", "python"} <= {
        path.name for path in (INSTALLED / "licenses").iterdir()
    }


def test_the_start_menu_opens_a_window_that_steps_and_exports():
    double_click(SHORTCUT)
    focus("— gd-explorer")
    before = photograph("window")
    xdotool("key", "Home", "Right", "Right")
    wait_until(lambda: (photograph("stepped") != before).any(axis=2).sum() > 1000)
    assert wine.run(make.INSTALLER, "/S", status=2) == ""  # it is not replaced while it runs

    xdotool("key", "ctrl+e")
    focus("^Export")
    photograph("export-dialog")
    xdotool("key", "Return")
    wait_until(lambda: len(windows("^Export")) == 2)
    time.sleep(3)
    xdotool("getactivewindow", "mousemove", "--window", "%1", *NAME_FIELD, "click", "1")
    xdotool("key", "Home", "shift+End", "type", "--delay", "50", "from-window.png")
    xdotool("key", "Return")
    wait_until(lambda: list(wine.PROFILE.rglob("from-window.png")))[0].rename(COURSE / "from-window.png")
    focus("— gd-explorer")
    xdotool("key", "ctrl+q")
    wait_until(lambda: not windows("gd-explorer"))


def test_the_window_opens_a_lesson_in_chinese():
    app = double_click(INSTALLED / "gd-explorer.exe", "canyon", "--language", "zh")
    focus("峡谷.*gd-explorer")
    photograph("chinese")
    xdotool("key", "ctrl+q")
    assert app.wait(PATIENCE) == 0


def test_the_command_offered_for_saved_files_opens_one():
    assert "gd-explorer.file" in wine.run("reg", "query", OPEN_WITH)
    program = INSTALLED / "gd-explorer.exe"
    assert f'"{wine.windows_path(program)}" "%1"' in wine.run("reg", "query", OPEN_COMMAND, "/ve")
    talk = COURSE / "my talk.toml"
    talk.write_text('[[pages]]\ntitle = "One"\n')
    app = double_click(program, wine.windows_path(talk))
    focus("my talk.*gd-explorer")
    xdotool("key", "ctrl+q")
    assert app.wait(PATIENCE) == 0


def test_with_no_console_a_bad_file_is_reported():
    app = double_click(INSTALLED / "gd-explorer.exe", "gone.csv")
    focus("^gd-explorer$")
    photograph("bad-file")
    xdotool("key", "Return")
    assert app.wait(PATIENCE) == 2


def test_a_table_in_chinese_gives_the_least_squares_line():
    summary = json.loads(command("run", "房价.csv", "--json", PYTHONHOME=r"C:\anaconda"))
    slope, intercept = np.polyfit([1, 2, 3, 4, 5], [3.1, 4.9, 7.2, 8.8, 11], 1)
    assert summary["y"] == "价格"
    assert [*summary["optimum"]["w"], summary["optimum"]["b"]] == pytest.approx([slope, intercept])
    assert "面积" in command("run", "房价.csv", "--language", "zh")


def test_a_closed_pipe_and_a_devices_name_raise_nothing():
    reader_gone = wine.start(INSTALLED / "bin/gd-explorer.exe", "lessons")
    reader_gone.stdout.close()
    assert reader_gone.wait(PATIENCE) == 0
    assert "device" in command("export", "-o", "con.csv", status=2)


def frames_of(path):
    with av.open(str(path)) as movie:
        return sum(1 for _frame in movie.decode(video=0))


READERS = {
    "png": lambda path: Image.open(path).size == (1920, 1080),
    "svg": lambda path: "价格" in "".join(ElementTree.parse(path).getroot().itertext()),
    "pdf": lambda path: "价格" in pypdf.PdfReader(path).pages[0].extract_text(),
    "pptx": lambda path: len(pptx.Presentation(str(path)).slides) == 1,
    "tex": lambda path: r"\begin{frame}" in path.read_text(encoding="utf-8"),
    "html": lambda path: "</html>" in path.read_text(encoding="utf-8"),
    "gif": lambda path: Image.open(path).n_frames > 5,
    "mp4": lambda path: frames_of(path) > 5,
    "csv": lambda path: len(path.read_bytes().splitlines()) > 5,
    "py": lambda path: "w = [1.9" in wine.run(INSTALLED / "runtime/python.exe", path),
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_export_reads_back(suffix):
    target = COURSE / f"图 {suffix}.{suffix}"
    command("export", "房价.csv", "-o", target.name, "--language", "zh")
    assert READERS[suffix](target)


@pytest.mark.parametrize("suffix", ["pptx", "pdf", "html"])
def test_a_lesson_becomes_a_deck(suffix):
    command("export", "by-hand", "-o", f"课.{suffix}", "--language", "zh")
    assert (COURSE / f"课.{suffix}").stat().st_size > 20_000


def stray_ink(picture, other):
    """How many dark pixels have no ink within two pixels in the other. Each system fits letters to pixels its way."""
    nearby = np.asarray(other.filter(ImageFilter.MinFilter(5)))
    return int(((np.asarray(picture) < 110) & (nearby > 200)).sum())


@pytest.mark.parametrize("platform", ["windows", "offscreen"])
def test_a_picture_is_the_one_that_linux_draws(platform):
    arguments = ("export", "canyon", "--page", "1", "--title", "峡谷: ŷ, η and ∂", "--caption", "-o")
    assert re.fullmatch(r"\S+\s*", command(*arguments, f"{platform}.png", WINEQT_QPA_PLATFORM=platform))
    wine.call(sys.executable, "-m", "gd_explorer", *arguments, COURSE / "linux.png")
    theirs, ours = (Image.open(COURSE / f"{name}.png").convert("L") for name in (platform, "linux"))
    assert stray_ink(theirs, ours) + stray_ink(ours, theirs) < 20  # less than one letter has


def test_the_zip_runs_from_any_folder_and_compiles_nothing():
    with zipfile.ZipFile(make.PORTABLE) as archive:
        archive.extractall(COURSE)
    folder = COURSE / "gd-explorer"
    unpacked = files_in(folder)
    command("export", "logistic-descent", "--page", "2", "--optimizer", "adam", "-o", "portable.png", folder=folder)
    assert files_in(folder) == unpacked
    assert max(len(str(path.relative_to(COURSE))) for path in unpacked) < 160  # of the 260 that Explorer allows


def test_nothing_had_to_be_compiled(as_installed):
    assert files_in(INSTALLED) == as_installed


def test_an_upgrade_removes_old_files_and_uninstalling_leaves_only_the_users():
    (INSTALLED / "runtime/old.py").touch()
    (INSTALLED / "mine.toml").touch()
    wine.run(make.INSTALLER, "/S")
    assert not (INSTALLED / "runtime/old.py").exists()

    wine.run("reg", "add", OPEN_WITH, "/v", "editor.file", "/f")
    wine.run(INSTALLED / "uninstall-gd-explorer.exe", "/S")  # which hands over to a copy of itself
    wait_until(lambda: not SHORTCUT.exists())
    time.sleep(2)
    assert list(INSTALLED.iterdir()) == [INSTALLED / "mine.toml"]
    assert "DisplayName" not in wine.run("reg", "query", LISTING, status=1)
    wine.run("reg", "query", OPEN_COMMAND, status=1)
    offered = wine.run("reg", "query", OPEN_WITH)
    assert "editor.file" in offered and "gd-explorer" not in offered
    assert SETTINGS.exists()


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-c", "/dev/null", "--rootdir", str(wine.WORK), *sys.argv[1:]]))
