import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.base.progress import Cancelled
from gd_explorer.exporting.delivery import ExportRequest, export
from gd_explorer.exporting.options import FORMATS, options_from
from gd_explorer.exporting.subjects import OneScene

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(gd.__file__).parents[1])}
NO_DISPLAY = {"QT_QPA_PLATFORM": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
LONG_EXPORT = [sys.executable, "-m", "gd_explorer", "export", "-o", "a.gif", "--seconds", "600", "--progress"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o nowhere/a.png", "no folder nowhere"),
        ("-o a.bmp", ".png, .svg"),
        ("-o a", "suffix"),
        ("-o a.pdf --steps 0,99999", "Step 99999 is past the end"),
        ("-o a.csv --steps 99999", "Step 99999 is past the end"),
        ("-o a.pdf --steps 1,first", "steps[1]"),
        ("-o a.pdf --steps=-1", "steps[0]"),
        ("-o a.png --size 99999x99999", "size 99999x99999 is out of range"),
        ("-o a.png --size 0x0", "size 0x0 is out of range"),
        ("-o a.png --size big", "WIDTHxHEIGHT"),
        ("-o a.png --panels fit,countour", 'Did you mean "contour"'),
        ("-o a.png --panels raw-contour", '"raw-contour" does not apply'),
        ("-o a.gif --frames 0", "frames"),
        ("-o a.gif --frames 1000000000", "frames"),
        ("-o a.gif --frames 100 --seconds 1", "50 frames a second"),
        ("-o a.mp4 --seconds nan", "seconds"),
        ("-o a.mp4 --theme transparent", "cannot be transparent"),
        ("-o a.gif --reveal", "reveal applies only"),
        ("-o 5%.pdf --beamer", "LaTeX"),
        (f"-o {'n' * 300}.png", "too long"),
        (f"-o {'n' * 251}.png --steps 0,1", "too long"),
        (f"-o {'n' * 300}/a.csv", "too long"),
        ("-o a.png --title \udcff", "not valid text"),
    ],
)
def test_bad_input_is_named_and_damages_nothing(command, arguments, cause):
    Path("a.pdf").write_text("mine")
    status, output, error = command(*arguments.split())
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"a.pdf": "mine"}


def test_python_names_a_misspelled_option():
    with pytest.raises(gd.InputError, match='Did you mean "steps"'):
        gd.export(gd.Scene(), "a.pdf", step=[1])


def test_the_command_lists_its_files_and_shows_progress_on_request(command):
    assert command("-o", "a.svg", "--steps", "0, last") == (0, "a-1.svg\na-2.svg\n", "")
    assert "50%" in command("-o", "a.pdf", "--steps", "0,1", "--progress")[2]


@pytest.mark.parametrize("suffix", [suffix for suffix in FORMATS if suffix != "py"])
def test_cancelling_keeps_existing_files_whole(suffix):
    def cancel(fraction):
        if fraction > 0:
            raise Cancelled

    for name in ("a", "a-1"):
        Path(f"{name}.{suffix}").write_text("mine")
    options = options_from({"steps": "0,1,2", "size": "160x90", "force": True})
    with pytest.raises(Cancelled):
        export(ExportRequest(OneScene(gd.Scene()), Path(f"a.{suffix}"), options), cancel)
    assert [file.read_text() for file in Path().iterdir()] == ["mine"] * 2


def python(code, **environment):
    ran = subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT | environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on the size of files")
def test_a_write_that_fails_midway_is_named_in_every_format():
    for suffix in FORMATS:
        Path(f"a.{suffix}").write_text("mine")
    output = python(f"""if True:
        import resource, gd_explorer as gd
        gd.export(gd.Scene(), "ready.png", size="160x90")
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
        for suffix in {list(FORMATS)}:
            try:
                gd.export(gd.Scene(), "a." + suffix, size="320x180", frames=3, force=True)
            except gd.InputError as error:
                print(error)
    """)
    assert output.splitlines() == [f"Cannot write a.{suffix}: File too large." for suffix in FORMATS]
    Path("ready.png").unlink()
    assert [file.read_text() for file in Path().iterdir()] == ["mine"] * len(FORMATS)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals to send")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_cancels_the_command_and_leaves_no_draft(name, tmp_path_factory):
    def heed_signals():  # whatever started the tests may ignore them
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    scratch = tmp_path_factory.mktemp("scratch")
    Path("a.gif").write_text("mine")
    environment = ENVIRONMENT | {"TMPDIR": str(scratch)}
    with subprocess.Popen(LONG_EXPORT, env=environment, stderr=subprocess.PIPE, preexec_fn=heed_signals) as process:
        process.stderr.read(10)
        assert list(scratch.glob("*/a.gif"))
        process.send_signal(signal.Signals[name])
        said = process.stderr.read()
    assert [file.read_text() for file in Path().iterdir()] == ["mine"]
    assert b"Cancelled" in said
    assert not list(scratch.iterdir())


def test_killing_the_command_leaves_no_draft(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    Path("a.gif").write_text("mine")
    with subprocess.Popen(LONG_EXPORT, env=ENVIRONMENT | {"TMPDIR": str(scratch)}, stderr=subprocess.PIPE) as process:
        process.stderr.read(10)
        process.kill()
    assert list(scratch.glob("*/a.gif"))
    assert [file.read_text() for file in Path().iterdir()] == ["mine"]


def test_libraries_load_only_when_used():
    output = python(
        """if True:
        import sys, gd_explorer as gd
        for names in (["a.csv", "a.py"], ["a.png"]):
            for name in names:
                gd.export(gd.Scene(), name)
            print([library for library in ("PySide6", "av", "pptx", "PIL") if library in sys.modules])
        """,
        **NO_DISPLAY,
    )
    assert output.splitlines() == ["[]", "['PySide6']"]


@pytest.mark.skipif(sys.platform != "linux", reason="only fontconfig can be told to hide every font")
def test_a_missing_font_is_named(folder):
    Path("fonts.conf").write_text(f"<fontconfig><cachedir>{folder}</cachedir></fontconfig>")
    refusal = python(
        """if True:
        import gd_explorer as gd
        try:
            gd.export(gd.Scene(), "b.png", title="梯度")
        except gd.InputError as error:
            print(error)
        """,
        FONTCONFIG_FILE=str(folder / "fonts.conf"),
        **NO_DISPLAY,
    )
    assert "Noto Sans CJK SC" in refusal
    assert not Path("b.png").exists()


def test_threads_export_what_the_main_thread_does():
    output = python("""if True:
        from concurrent.futures import ThreadPoolExecutor
        import gd_explorer as gd
        with ThreadPoolExecutor(2) as pool:
            done = [pool.submit(gd.export, gd.Scene(), name, size="320x180") for name in ("a.png", "b.png")]
            refused = pool.submit(gd.export, gd.Scene(), "c.pdf", steps=99999)
            window = pool.submit(gd.show)
        print(*(job.result()[0] for job in done), refused.exception().key, window.exception(), sep="\\n")
        gd.export(gd.Scene(), "main.png", size="320x180")
    """)
    assert output.splitlines() == ["a.png", "b.png", "steps", "A window can open only from the main thread."]
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes() == Path("main.png").read_bytes()
