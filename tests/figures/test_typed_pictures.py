"""Every panel of a landscape, on formulas that are hard to draw."""

import pytest
from PySide6.QtGui import QImage

import gd_explorer as gd

GROUPS = (
    ("contour", "surface", "loss", "along-step", "taylor", "step"),
    ("slices", "race", "results", "rates", "sweep", "momentum-map"),
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("panels", GROUPS)
@pytest.mark.parametrize("text", ["tan x", "ln x", "x - x", "x^2 - y^2", "1/x + |y|", "sqrt(1 - x^2 - y^2) - 3"])
def test_it_is_drawn_at_its_first_step_and_its_last(text, panels, tmp_path, qapp):
    changes = {"run.optimizer": "momentum", "run.max_steps": 200, "view.panels": panels, "view.log_loss": True}
    scene = gd.edit(gd.Scene(), {"data.formula": text, **changes})
    for step in {0, gd.solve(scene).last_step}:
        (path,) = gd.export(scene, tmp_path / f"{step}.png", steps=str(step), size="900x600")
        assert QImage(str(path)).width() == 900


def test_where_it_is_undefined_is_said(tmp_path, qapp):
    for index, (text, is_said) in enumerate((("ln x", True), ("ln x + y^2", True), ("1/x", False))):
        scene = gd.edit(gd.Scene(), {"data.formula": text, "view.panels": ("contour",)})
        (path,) = gd.export(scene, tmp_path / f"{index}.svg")
        assert (">undefined<" in path.read_text(encoding="utf-8")) == is_said


def test_a_point_with_a_value_and_no_slope_has_no_tangent(tmp_path, qapp):
    scene = gd.Scene(gd.Landscape(formula="sqrt(1 - x^2 - y^2)"), runs=gd.Run(start=gd.Start((1.0, 0.0))))
    (path,) = gd.export(scene, tmp_path / "slices.svg", panels=["slices"])
    assert "nan" not in path.read_text(encoding="utf-8")
