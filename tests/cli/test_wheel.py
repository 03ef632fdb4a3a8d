"""A wheel, unpacked away from the checkout, and the compiled code that it carries."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gd_explorer.engine import precompile
from gd_explorer.files.lectures import lesson_paths

ROOT = Path(__file__).parents[2]
IS_COMPILED = "from gd_explorer.engine.precompile import is_compiled; print(is_compiled())"
SOLVE = "import gd_explorer as gd; print(gd.solve(gd.Scene()).run.verdict)"
EVERY_CHOICE = """
import sys
import gd_explorer as gd
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS

choices = [{"run.optimizer": name} for name in OPTIMIZERS] + [{"model.loss": name} for name in LOSSES]
choices += [{"model.l1": 0.1}, {"model.degree": 3}, {"run.batch_size": 1}, {"data": gd.Landscape()}]
window = gd.show(block=False)
for choice in choices:
    window.workspace.open_scene(gd.solve(gd.edit(gd.Scene(), choice)))
    window.grab()
print("numba.np.linalg" in sys.modules)  # numba loads it before it compiles anything
"""


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": ""}
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, encoding="utf-8", cwd=folder, env=environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python(ROOT, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder))
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def site(unpacked, tmp_path):
    return shutil.copytree(unpacked, tmp_path / "我的 course")


def test_it_has_the_lessons(site):
    listed = json.loads(python(site, "-m", "gd_explorer", "lessons", "--json"))
    assert [lesson["name"] for lesson in listed] == list(lesson_paths())


def test_no_choice_has_to_be_compiled(site):
    assert python(site, "-c", IS_COMPILED) == "True\n"
    assert python(site, "-c", EVERY_CHOICE) == "False\n"


def test_the_seal_covers_every_source_of_compiled_code(unpacked):
    package = unpacked / "gd_explorer"
    sources = {index.parents[1] / f"{index.name.split('.')[0]}.py" for index in package.rglob("*.nbi")}
    covered = {path for pattern in precompile.SOURCES for path in package.glob(pattern)}
    assert sources - covered == {package / "engine" / "precompile.py"}


def test_an_edited_rule_outdates_the_cache(site):
    with open(site / "gd_explorer" / "rules" / "optimizers.py", "a", encoding="utf-8") as source:
        source.write("# edited\n")
    assert python(site, "-c", IS_COMPILED) == "False\n"


def test_a_damaged_cache_is_compiled_again(site):
    damage = {"precompile.*.nbi": b"", "squares.*.nbi": b"\x80\x05cno_module\nname\n.", "*update_gd*.nbc": b"\0" * 99}
    for pattern, content in damage.items():
        paths = list(site.rglob(pattern))
        assert paths
        for path in paths:
            path.write_bytes(content)
    assert python(site, "-c", IS_COMPILED) == "False\n"
    assert python(site, "-c", SOLVE) == "converged\n"


def test_a_cache_that_cannot_be_written_stops_nothing(site):
    [index] = site.rglob("squares.evaluate_line*.nbi")
    index.unlink()
    index.mkdir()
    assert python(site, "-c", SOLVE) == "converged\n"
