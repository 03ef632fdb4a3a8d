"""GIF, written frame by frame: one palette for all, and only the pixels that changed."""

from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

from gd_explorer.base.arrays import Array
from gd_explorer.base.progress import Progress, watched
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.timing import Timing

_RGB = 0xFFFFFF
_UNCHANGED = 0  # the palette's transparent entry
_EXACT = 95  # so many of the commonest colours are kept as they are: paper, bands, ink and the runs
_LONGEST_DELAY = 65_535  # hundredths of a second


def write_gif(frame: Frame, look: Look, timing: Timing, path: Path, progress: Progress) -> None:
    camera = Picture(frame, look).camera()
    steps = timing.steps
    palette = _Palette([_pixels(camera(step)) & _RGB for step in (steps[-1], steps[len(steps) // 4], steps[0])])
    shown = np.zeros((look.height, look.width), np.uint32)  # no pixel is 0, as all are opaque
    with path.open("wb") as file:
        screen = Image.new("P", (look.width, look.height))
        screen.putpalette(palette.colours.tobytes())
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
        for step, delay in zip(watched(steps, progress), _delays(timing), strict=True):
            patch, corner = _patch(_pixels(camera(step)), shown, palette)
            file.writelines(
                GifImagePlugin.getdata(patch, corner, duration=10 * delay, transparency=_UNCHANGED, disposal=1)
            )
        file.write(b";")


def _delays(timing: Timing) -> list[int]:
    """How long each frame stays, in hundredths of a second that add up to the length asked for."""
    ends = np.rint(np.linspace(0, 100 * timing.seconds, len(timing.steps) + 1))
    ends[-1] += round(100 * timing.hold)
    return [min(int(delay), _LONGEST_DELAY) for delay in np.diff(ends)]


def _pixels(image: QImage) -> Array:
    """The image as an array (rows, columns) of 0xFFRRGGBB."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())


def _patch(pixels: Array, shown: Array, palette: "_Palette") -> tuple[Image.Image, tuple[int, int]]:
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
    patch[rows - top, columns - left] = palette.indices(colours & _RGB)
    return Image.fromarray(patch), (left, top)


class _Palette:
    """256 colours for a whole movie, chosen from a few of its frames."""

    def __init__(self, samples: list[Array]) -> None:
        flat = np.concatenate([sample.ravel() for sample in samples])
        starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))  # runs of one colour are far fewer than pixels
        found, which = np.unique(flat[starts], return_inverse=True)
        found = found[np.argsort(-np.bincount(which, np.diff(starts, append=len(flat))))]
        blends = Image.fromarray(_channels(found)[None]).quantize(255 - _EXACT, Image.Quantize.MAXCOVERAGE)
        chosen: Array = np.vstack([_channels(found[:_EXACT]), np.reshape(blends.getpalette() or (), (-1, 3))])
        self.colours = np.resize(np.vstack([chosen[:1], chosen]), (256, 3)).astype(np.uint8)
        self._known = np.zeros(1 << 24, np.uint8)  # by colour; filled as colours are met

    def indices(self, pixels: Array) -> Array:
        """The nearest entry of the palette for each pixel."""
        fresh = np.unique(pixels[self._known[pixels] == _UNCHANGED])
        colours = self.colours[1:].astype(np.float32)
        for first in range(0, len(fresh), 8192):
            some = fresh[first : first + 8192]
            # |pixel − colour|², less the |pixel|² that all colours share.
            distances = (colours**2).sum(axis=1) - _channels(some) @ (2 * colours.T)
            self._known[some] = 1 + distances.argmin(axis=1)
        return self._known[pixels]


def _channels(pixels: Array) -> Array:
    return (pixels[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
