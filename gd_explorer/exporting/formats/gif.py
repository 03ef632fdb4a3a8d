"""GIF, written frame by frame: one palette for all, and only the pixels that changed."""

from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, watched
from gd_explorer.exporting.formats.palette import Palette, pixels_of
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.timing import Timing

_UNCHANGED = 0  # the palette's spare entry, which is made transparent
_LONGEST_DELAY = 65_535  # hundredths of a second


def write_gif(frame: Frame, look: Look, timing: Timing, path: Path, progress: Progress) -> None:
    camera = Picture(frame, look).camera()
    steps = timing.steps
    palette = Palette([pixels_of(camera(step)).copy() for step in (steps[-1], steps[len(steps) // 4], steps[0])])
    shown = np.zeros((look.height, look.width), np.uint32)  # no pixel is 0, as all are opaque
    with path.open("wb") as file:
        screen = Image.new("P", (look.width, look.height))
        screen.putpalette(palette.colours.tobytes())
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
        for step, delay in zip(watched(steps, progress), _delays(timing), strict=True):
            patch, corner = _patch(pixels_of(camera(step)), shown, palette)
            file.writelines(
                GifImagePlugin.getdata(patch, corner, duration=10 * delay, transparency=_UNCHANGED, disposal=1)
            )
        file.write(b";")


def _delays(timing: Timing) -> list[int]:
    """How long each frame stays, in hundredths of a second that add up to the length asked for."""
    ends = np.rint(np.linspace(0, 100 * timing.seconds, len(timing.steps) + 1))
    ends[-1] += round(100 * timing.hold)
    return [min(int(delay), _LONGEST_DELAY) for delay in np.diff(ends)]


def _patch(pixels: Array, shown: Array, palette: Palette) -> tuple[Image.Image, tuple[int, int]]:
    """The least rectangle that turns `shown` into the next frame, and its corner. Brings `shown` up to date."""
    changed = np.flatnonzero(pixels != shown)
    if not len(changed):  # a frame needs at least one pixel
        changed = np.zeros(1, int)
    rows, columns = np.divmod(changed, pixels.shape[1])
    top = int(rows[0])
    left = int(columns.min())
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), _UNCHANGED, np.uint8)
    colours = pixels.ravel()[changed]
    shown.ravel()[changed] = colours
    patch[rows - top, columns - left] = palette.indices(colours)
    return Image.fromarray(patch), (left, top)
