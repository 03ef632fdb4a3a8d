"""The manual's examples run, its links lead somewhere, and it names every key."""

import re
import shlex
from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.scene import panels
from gd_explorer.scene import schema as scene

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "houses.csv").write_text("area,price\n50,150\n60,185\n75,220\n90,280\n120,350\n")


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.strip().splitlines()[-1][:40])
def test_python_examples_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


# The whole course has a test of its own.
@pytest.mark.parametrize(
    "line", re.findall(r"^gd-explorer (?:run|export|lessons)(?! course).*", "".join(blocks("sh")), re.M)
)
def test_command_examples_run(line, capsys):
    words = shlex.split(line, comments=True)
    assert main([*words[1:], "--size", "480x270"] if ".gif" in line or "--movie" in line else words[1:]) == 0
    assert capsys.readouterr().out


@pytest.mark.parametrize("text", [block for block in blocks("toml") if block.startswith("format")], ids=len)
def test_example_files_open(text):
    Path("example.toml").write_text(text, encoding="utf-8")
    assert gd.solve(gd.load("example.toml")).runs


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
            assert not anchor or anchor in [each.lower().replace(" ", "-") for each in headings], (page.name, anchor)


def test_every_key_and_name_of_a_scene_is_documented():
    kinds = (gd.Generated, gd.Points, gd.File, gd.Reading, gd.Model, gd.Run, gd.View)
    tables = (panels.PANELS, panels.LAYERS, scene.OPTIMIZERS, scene.SCHEDULES, scene.LANDSCAPES, scene.SCALINGS)
    names = {name for group in (*(kind.__struct_fields__ for kind in kinds), *tables) for name in group}
    assert names - set(re.findall(r'`"?([\w-]+)"?`', "".join(PAGES.values()))) == set()


def test_the_manual_names_all_that_is_public_and_nothing_else():
    text = "".join(PAGES.values())
    assert set(re.findall(r"\bgd\.(\w+)", text)) <= set(dir(gd))
    assert {name for name in gd.__all__ if not re.search(rf"(`|gd\.){name}\b", text)} == set()
