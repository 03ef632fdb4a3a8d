"""Why the negative gradient: within a small circle the loss is a plane, and a plane falls fastest against its slope."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QRectF

from gd_explorer.analysis.taylor import change, downhill, towards
from gd_explorer.base.arrays import Array
from gd_explorer.base.formatting import number, round_down, round_to
from gd_explorer.base.i18n import _
from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.descent.cost import is_quick
from gd_explorer.figures.figure import Figure, Path
from gd_explorer.figures.handles import AreaHandle, Handle, NearestHandle, PointHandle
from gd_explorer.figures.main.maps.contour import Contour
from gd_explorer.plotting.axes import Axes, Axis, around
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import LINE
from gd_explorer.plotting.theme import DASHED, text_width, translucent
from gd_explorer.scene.edits import Changes

_SNAP = 4.0  # degrees from straight downhill within which the arrow locks on
_ROUND = np.linspace(-180, 180, 145)


class Taylor(Contour):
    panel = "taylor"
    handles_move = True

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return super().applies(solution) and is_quick(solution.run.surface)

    @cached_property
    def surface(self) -> Surface:
        return self.run.surface

    @cached_property
    def sliced(self) -> bool:
        return bool(self.rest)

    def heading(self) -> str:
        return Figure.heading(self)

    @cached_property
    def radius(self) -> float:
        axes = super().axes()
        return self.view.taylor_radius or round_down(max(axis.high - axis.low for axis in (axes.x, axes.y)) / 5)

    def axes(self) -> Axes:
        """Wide enough for the circle."""
        axes = super().axes()
        start = self.run.z[0, self.pair]
        reach = 1.15 * self.radius
        x, y = (
            axis.spanning(min(axis.low, centre - reach), max(axis.high, centre + reach))
            for axis, centre in zip((axes.x, axes.y), start, strict=True)
        )
        return replace(self.blank_axes(), x=x, y=y)

    def blank_axes(self) -> Axes:
        """Equal axes, or the circle would not be one."""
        return replace(self.plane_axes(), equal=True)

    def _point(self, step: int) -> Array:
        return self.point(self.chosen, self.own_step(step))

    def _angle(self, z: Array) -> float:
        """The direction that is tried."""
        return downhill(self.surface, z, self.pair) if self.view.taylor_angle is None else self.view.taylor_angle

    def subtitle(self, step: int) -> str:
        z = self._point(step)
        found = change(self.surface, z, self.pair, self.radius, self._angle(z))
        return _("radius {radius} · Δ{loss} predicted {predicted}, true {true} · error {error}").format(
            loss=self.view.symbols.loss,
            radius=number(self.radius, 3),
            predicted=_signed(float(found.predicted)),
            true=_signed(float(found.true)),
            error=number(abs(float(found.error)), 3, zeros=True),
        )

    def paths(self) -> list[Path]:
        x, y = self.run.z[:, self.pair].T
        return [Path(self.chosen, x, y, dots=False)]

    def draw_runs(self, canvas: Canvas) -> None:
        self.label_ground(canvas)

    def _on_circle(self, canvas: Canvas, z: Array, angles: Array | float) -> Array:
        return canvas.px(*(z[self.pair] + self.radius * towards(angles)).T)

    def draw_step(self, canvas: Canvas, step: int) -> None:
        theme = canvas.theme
        if self.shows("optimum") and self.objective.has_minimum:
            canvas.marker(canvas.px(*self.surface.optimum[self.pair]), theme.best, 8, "star")
        z = self._point(step)
        here = canvas.px(*z[self.pair])
        if not canvas.holds(here):
            return
        best = downhill(self.surface, z, self.pair)
        tried = self._angle(z)
        sloping = self.surface.gradient(z)[self.pair].any()
        if sloping:
            self._draw_tangent_plane(canvas, z, best)
        canvas.curve(self._on_circle(canvas, z, _ROUND), theme.alarm, 1.8)
        tip = self._on_circle(canvas, z, tried)
        canvas.arrow(here, tip, theme.ink, 1.8)
        if sloping:
            lowest = self._on_circle(canvas, z, best)
            canvas.arrow(here, lowest, theme.truth, 1.8)
            canvas.reserve(tip, 5)
            self._draw_inset(canvas, z, best, tried)
            self._name_best(canvas, lowest, best)

    def _draw_tangent_plane(self, canvas: Canvas, z: Array, best: float) -> None:
        """Draw the plane's own contours: straight, evenly spaced, and deeper in tone as it falls."""
        for across in np.degrees(np.arccos(np.linspace(-1, 1, 7)[:-1])):
            arc = self._on_circle(canvas, z, best + np.linspace(-across, across, 48))
            canvas.polygon(arc, translucent(canvas.theme.alarm, 0.045))
            canvas.line(arc[0], arc[-1], translucent(canvas.theme.alarm, 0.35))

    def _name_best(self, canvas: Canvas, tip: Array, angle: float) -> None:
        """Name the downhill arrow beyond its tip, briefly if there is little room."""
        outward = towards(angle) * (1, -1)
        outward /= np.abs(outward).max()
        loss = self.view.symbols.loss
        for name in (_("−∇{loss}: the best direction").format(loss=loss), f"−∇{loss}"):
            if canvas.label(name, [tip + outward * (text_width(name) / 2 + 11, 16)], canvas.theme.truth):
                break

    def draw_backdrop(self, canvas: Canvas) -> None:
        frame = self._inset_frame(canvas)
        if frame:
            canvas.taken.append(frame)
        super().draw_backdrop(canvas)

    def backdrop_key(self) -> object:
        return super().backdrop_key(), self.run.spec.start

    def _inset_frame(self, canvas: Canvas) -> QRectF | None:
        """The inset's place: the corner farthest from the start, if there is room."""
        width = min(canvas.rect.width() / 3, 280)
        height = min(canvas.rect.height() / 2.4, 190)
        x, y = canvas.px(*self.run.z[0, self.pair])
        left = canvas.left + 8 if x > canvas.rect.center().x() else canvas.right - width - 8
        top = canvas.top + 8 if y > canvas.rect.center().y() else canvas.bottom - height - 8
        return QRectF(left, top, width, height) if width >= 170 and height >= 120 else None

    def _draw_inset(self, canvas: Canvas, z: Array, best: float, angle: float) -> None:
        """Plot the predicted and the true change, all the way round the circle."""
        frame = self._inset_frame(canvas)
        if not frame:
            return
        theme = canvas.theme
        canvas.rectangle((frame.left(), frame.top()), (frame.right(), frame.bottom()), theme.paper, theme.rule)
        all_round = change(self.surface, z, self.pair, self.radius, best + _ROUND)
        tried = change(self.surface, z, self.pair, self.radius, angle)
        axes = Axes(Axis(-180, 180), around(np.concatenate([all_round.predicted, all_round.true, [0]])))
        inset = canvas.inset(frame.adjusted(20, LINE + 8, -10, -LINE - 6), axes)
        inset.line(inset.px(-180, 0), inset.px(180, 0), theme.rule)
        inset.text("0", inset.px(-180, 0) - (4, 0), theme.muted, (1, 0.5))
        turned = _turn_between(best, angle)
        inset.curve(inset.px(_ROUND, all_round.predicted), theme.alarm, 1.5, DASHED)
        inset.marker(inset.px(turned, tried.predicted), theme.alarm, 3.5)
        inset.text(_("predicted"), (inset.left, frame.top() + 12), theme.alarm)
        inset.curve(inset.px(_ROUND, all_round.true), theme.ink, 1.5)
        inset.marker(inset.px(turned, tried.true), theme.ink, 3.5)
        inset.text(_("true"), (inset.right, frame.top() + 12), theme.ink, (1, 0.5))
        text = _("{angle:.0f}° from −∇{loss}").format(angle=abs(turned), loss=self.view.symbols.loss)
        inset.text(text, (inset.rect.center().x(), frame.bottom() - 11), theme.muted, (0.5, 0.5))

    def handles(self, canvas: Canvas, step: int, editing_points: bool) -> list[Handle]:
        """The circle's inside sets the direction, its rim the radius, and the arrow's tip both."""
        z = self._point(step)
        centre = z[self.pair]
        if not canvas.holds(canvas.px(*centre)):
            return []
        rim = centre + self.radius * towards(np.linspace(0, 360, 720))
        tip = centre + self.radius * towards(self._angle(z))
        turned = partial(self._turned, z)
        resized = partial(self._resized, canvas, z)
        return [
            AreaHandle(lambda press, pointer: turned(*canvas.value(pointer)), disc=(tuple(centre), self.radius)),
            NearestHandle(rim[:, 0], rim[:, 1], lambda index, x, y: resized(x, y), canvas.theme.alarm),
            PointHandle(tuple(tip), lambda x, y: {**resized(x, y), **turned(x, y)}, canvas.theme.ink),
        ]

    def _resized(self, canvas: Canvas, z: Array, x: float, y: float) -> Changes:
        distance = np.hypot(*((x, y) - z[self.pair]))
        radius = min(max(distance, 2 / canvas.pixels_per_unit[0]), 1e99)
        return {"view.taylor_radius": round_to(radius, 2)}

    def _turned(self, z: Array, x: float, y: float) -> Changes:
        across, up = (x, y) - z[self.pair]
        angle = float(np.degrees(np.arctan2(up, across)))
        snapped = abs(_turn_between(downhill(self.surface, z, self.pair), angle)) <= _SNAP
        return {"view.taylor_angle": None if snapped else round(angle, 1)}


def _turn_between(first: float, second: float) -> float:
    """The shorter way from one angle to another, in degrees."""
    return (second - first + 180) % 360 - 180


def _signed(value: float) -> str:
    text = number(value, 4, zeros=True)
    return f"+{text}" if 0 < value < np.inf else text
