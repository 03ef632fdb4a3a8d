"""Every panel draws what was recorded. `recording.py` says how to record anew after a change that was meant."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.scene.panels import PANELS

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "recorded.json").read_text())


@pytest.fixture(scope="module")
def drawn():
    environment = os.environ | {"PYTHONPATH": str(Path(gd.__file__).parents[1])}
    return json.loads(subprocess.check_output([sys.executable, HERE / "recording.py"], env=environment))


def test_every_panel_is_recorded():
    assert {picture.partition(": ")[2] for picture in RECORDED} == set(PANELS)


def pixels(summary):
    return [float(number) for number in summary.split()]


@pytest.mark.parametrize("picture", RECORDED)
def test_a_panel_draws_what_was_recorded(drawn, picture):
    now, before = dict(drawn[picture]), dict(RECORDED[picture])
    assert now.pop("words") == before.pop("words")
    assert now.keys() == before.keys()
    for ink in before:
        assert pixels(now[ink]) == pytest.approx(pixels(before[ink]), abs=2), ink
