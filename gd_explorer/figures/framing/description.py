"""A panel in words, for someone who cannot see it."""

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, sentences
from gd_explorer.figures.framing.marks import marks_on
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.figures.framing.titles import heading_of
from gd_explorer.plotting.axes import Axis


def described(panel: Panel, step: int) -> str:
    figure = panel.figure
    heading = heading_of(figure) or figure.heading()
    subtitle = figure.subtitle(step)
    said = [_("{name}: {text}.").format(name=heading, text=subtitle) if subtitle else _("{name}.").format(name=heading)]
    if panel.axes:
        said.append(_("Across, {x}; up, {y}.").format(x=_range_of(panel.axes.x), y=_range_of(panel.axes.y)))
        for path in panel.paths:
            own = min(figure.solution.step_of(path.run, step), len(path.x) - 1)
            name = path.label or figure.solution.names[path.run]
            where = _("{name} is at ({x}, {y}).")
            said.append(where.format(name=name, x=number(path.x[own], 4), y=number(path.y[own], 4)))
    for mark in marks_on(panel, step):
        if mark.text:
            said.append(_("{name}: {text}.").format(name=_(mark.title), text=" ".join(mark.text.split())))
    return sentences(*said)


def _range_of(axis: Axis) -> str:
    text = _("{name} from {low} to {high}")
    return text.format(name=axis.label, low=number(axis.low, 3), high=number(axis.high, 3)).strip()
