"""What the figures in 3D share: a viewpoint, which a drag anywhere on them changes."""

from gd_explorer.base.arrays import Array
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.handles import AreaHandle, Handle
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.projection import Viewpoint
from gd_explorer.scene.edits import Changes


class TurningFigure(Figure):
    zoomable = False

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.view.turn, self.view.tilt)

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        return [AreaHandle(self._turned)]

    def _turned(self, press: Array, pointer: Array) -> Changes:
        turn, tilt = self.viewpoint.dragged(press, pointer)
        return {"view.turn": turn, "view.tilt": tilt}
