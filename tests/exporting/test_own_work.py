"""No export replaces what someone wrote by hand, and each says which tables it read."""

import os
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pptx import Presentation

import gd_explorer as gd

HOUSES = "area,price\n50,150\n60,185\n75,220\n90,280\n"
SHORT = ("--max-steps", "5", "--size", "320x180")
# The file that people also edit, and the arguments that write it.
EDITABLE = {"a.csv": ("-o", "a.csv"), "a.py": ("-o", "a.py"), "a.tex": ("-o", "a.pdf", "--beamer")}

# As they were written before exports had a checksum.
EARLIER_TABLE = (
    "run,step,w,b,gradient_w,gradient_b,rate,loss\r\n"
    "Gradient descent,0,0.0,0.0,-15.951797,-13.96,0.01,53.160405\r\n"
    "Gradient descent,1,0.1595,0.1396,-15.25,-13.37,0.01,48.763146\r\n"
)
EARLIER_FRAME = r"""\begin{frame}{5\% of η}
  \makebox[\textwidth]{%
    \includegraphics<1>[page=1,width=0.98\paperwidth,height=0.82\paperheight,keepaspectratio]{a.pdf}%
    \includegraphics<2>[page=2,width=0.98\paperwidth,height=0.82\paperheight,keepaspectratio]{a.pdf}%
  }
\end{frame}
"""


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


def assert_refused(command, arguments, *words):
    before = contents()
    status, output, error = command(*arguments)
    assert (status, output) == (2, "")
    assert all(word in error for word in words), error
    assert contents() == before


@pytest.mark.parametrize("name", EDITABLE)
@pytest.mark.parametrize("content", [b"my own work\n", "Größe".encode("utf-16")])
def test_a_hand_written_file_needs_force(command, name, content):
    Path(name).write_bytes(content)
    assert_refused(command, (*EDITABLE[name], *SHORT), name, "--force")
    assert command(*EDITABLE[name], *SHORT, "--force")[0] == 0
    assert Path(name).read_bytes() != content


@pytest.mark.parametrize("name", EDITABLE)
def test_an_export_is_replaced_until_it_is_edited(command, name):
    Path(name).touch()
    assert command(*EDITABLE[name], *SHORT)[0] == 0
    first = Path(name).read_bytes()
    assert command(*EDITABLE[name], *SHORT, "--learning-rate", "0.0625", "--title", "0.0625")[0] == 0
    assert Path(name).read_bytes() != first
    Path(name).write_bytes(Path(name).read_bytes().replace(b"0.0625", b"0.125", 1))
    assert_refused(command, (*EDITABLE[name], *SHORT), name, "edited")


@pytest.mark.parametrize("name", EDITABLE)
def test_an_export_is_known_on_another_machine(command, name, monkeypatch, tmp_path_factory):
    command(*EDITABLE[name], *SHORT, "--learning-rate", "1e99", "--batch-size", "7")
    Path(name).write_bytes(Path(name).read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    monkeypatch.setenv("GD_EXPLORER_HOME", str(tmp_path_factory.mktemp("other")))
    assert command(*EDITABLE[name], *SHORT)[0] == 0


@pytest.mark.parametrize(
    ("name", "text", "edits"),
    [
        ("a.csv", EARLIER_TABLE, [(",0.0,", ",0,"), ("loss", "loss,remark"), ("146\r\n", "146\r\nmean,,0.08\r\n")]),
        ("a.tex", EARLIER_FRAME, [("η", r"$\eta$"), ("0.98", "0.5"), (r"\end", "Ask why.\n\\end")]),
    ],
    ids=["csv", "tex"],
)
def test_a_file_with_no_checksum_is_known_by_its_form(command, name, text, edits):
    for old, new in edits:
        Path(name).write_bytes(text.replace(old, new, 1).encode())
        assert_refused(command, (*EDITABLE[name], *SHORT), name)
    Path(name).write_bytes(text.encode())
    assert command(*EDITABLE[name], *SHORT)[0] == 0


def test_a_deck_that_an_editor_saved_needs_force(command):
    for _time in range(2):
        assert command("-o", "a.pptx", *SHORT)[0] == 0
    deck = Presentation("a.pptx")
    deck.core_properties.last_modified_by = "A lecturer"
    deck.save("a.pptx")
    assert_refused(command, ("-o", "a.pptx", *SHORT), "a.pptx", "--force")


def test_a_deck_that_libreoffice_saved_needs_force(command):
    """It keeps the name of who saved last, and rewrites the statistics."""
    command("-o", "ours.pptx", *SHORT)
    with zipfile.ZipFile("ours.pptx") as ours, zipfile.ZipFile("a.pptx", "w") as saved:
        for name in ours.namelist():
            saved.writestr(name, "<Properties/>" if name == "docProps/app.xml" else ours.read(name))
    assert_refused(command, ("-o", "a.pptx", *SHORT), "a.pptx", "--force")


def test_the_table_that_a_scene_came_from_is_kept():
    Path("houses.csv").write_text(HOUSES)
    gd.save(gd.load("houses.csv"), "houses.toml")
    with pytest.raises(gd.InputError, match="force=True") as refusal:
        gd.export("houses.toml", "houses.csv")
    assert refusal.value.path == Path("houses.csv")
    assert Path("houses.csv").read_text() == HOUSES
    gd.export("houses.toml", "houses.csv", force=True)
    assert list(pd.read_csv("houses.csv").columns[:4]) == ["run", "step", "w", "b"]


@pytest.mark.parametrize("name", ["houses.csv", "soft.csv", "hard.csv"])
def test_the_table_being_fitted_is_never_replaced(command, name):
    Path("houses.csv").write_text(HOUSES)
    os.link("houses.csv", "hard.csv")
    if name == "soft.csv":
        os.symlink("houses.csv", "soft.csv")
    assert_refused(command, ("houses.csv", "-o", name, "--force"), "being fitted")


def test_one_read_only_target_keeps_them_all_and_is_blamed(command):
    for number in (1, 2, 3):
        Path(f"a-{number}.png").write_text("old")
    Path("a-2.png").chmod(0o444)
    assert_refused(command, ("-o", "a.png", "--steps", "0,1,2", "--force", *SHORT), "a-2.png is read-only")


@pytest.mark.parametrize("target", ["loop.csv", "loop.csv/a.png"])
def test_a_loop_of_links_is_named(command, target):
    os.symlink("loop.csv", "loop.csv")
    status, _output, error = command("-o", target)
    assert status == 2
    assert "loop" in error.replace(target, "")


def test_every_table_that_was_read_is_named(command, folder):
    Path("seen.csv").write_text(HOUSES)
    for name in ("unseen.csv", "quoted.csv"):
        shutil.copy("seen.csv", name)
    Path("theirs.toml").write_text(
        f"""
        [[pages]]
        scene.data = {{ kind = "file", path = "seen.csv" }}
        text = '{{loss data.path={(folder / "quoted.csv").as_posix()}}}'
        [[pages]]
        scene.data = {{ kind = "file", path = "unseen.csv" }}
        """
    )
    status, output, error = command("theirs.toml", "-o", "deck.pdf")
    assert (status, output) == (0, "deck.pdf\n")
    assert all(str(folder / name) in error for name in ("seen.csv", "unseen.csv", "quoted.csv"))
    assert command("theirs.toml", "--page", "2", "-o", "a.py")[2] == f"Read the table {folder / 'unseen.csv'}\n"
