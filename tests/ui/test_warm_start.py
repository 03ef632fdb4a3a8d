import pytest
from PySide6.QtCore import QObject

from gd_explorer.plotting import formula
from gd_explorer.ui import warm_start


@pytest.mark.parametrize("damage", [b"", b'{"x": 1}'])
def test_formulas_are_typeset_once_and_again_if_their_file_is_damaged(tmp_path, monkeypatch, qapp, damage):
    monkeypatch.setenv("GD_EXPLORER_HOME", str(tmp_path))
    monkeypatch.setattr(formula, "STROKES", {})
    (tmp_path / "formulas.json").write_bytes(damage)
    monkeypatch.setattr(warm_start, "_typeset_losses", lambda: formula.STROKES.update(x="M0 0"))
    warm_start.keep_formulas(QObject())()

    formula.STROKES.clear()
    monkeypatch.setattr(warm_start, "_typeset_losses", pytest.fail)
    warm_start.keep_formulas(QObject())
    assert formula.STROKES == {"x": "M0 0"}
