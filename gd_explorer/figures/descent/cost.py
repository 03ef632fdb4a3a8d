"""Which losses a figure may work out afresh in every frame."""

from gd_explorer.engine.objectives.surface import Surface
from gd_explorer.figures.main.maps.traced_contours import QUICK_WORK


def is_quick(surface: Surface) -> bool:
    """Whether the loss at a thousand points costs too little to be felt. A bowl's does not grow with the rows."""
    return surface.bowl is not None or surface.work_per_point <= QUICK_WORK
