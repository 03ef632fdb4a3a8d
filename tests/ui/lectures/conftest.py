"""Two short lessons in place of the course."""

import shutil
from pathlib import Path

import pytest

from gd_explorer.files import lectures

SAMPLE = Path(__file__).parents[2] / "lecture.toml"


@pytest.fixture
def two_lessons(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    for name in ("1-first", "2-second"):
        shutil.copy(SAMPLE, tmp_path / "lessons" / f"{name}.toml")
    monkeypatch.setattr(lectures, "RESOURCES", tmp_path)
