import pytest
from PySide6.QtCore import QObject

from gd_explorer.ui import warm_start


@pytest.mark.parametrize("damage", [b"", b'{"x": 1}'])
def test_formulas_outlast_a_launch_that_found_their_file_damaged(tmp_path, monkeypatch, qapp, damage):
    monkeypatch.setenv("GD_EXPLORER_HOME", str(tmp_path))
    strokes = {}
    monkeypatch.setattr(warm_start, "STROKES", strokes)
    (tmp_path / "formulas.json").write_bytes(damage)
    save = warm_start.keep_formulas(QObject())
    assert not strokes
    strokes["x"] = "M0 0"
    save()

    strokes.clear()
    warm_start.keep_formulas(QObject())
    assert strokes == {"x": "M0 0"}
