"""Opaque pictures in 256 colours, of which the commonest are exact."""

import io

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from gd_explorer.base.arrays import Array

_RGB = 0xFFFFFF
_AT_ONCE = 512  # pixels, whose distances then stay in the cache
_EXACT = 95  # so many of the commonest colours are kept as they are: paper, bands, ink and the runs


class Palette:
    """Colours chosen from some samples of pixels. Entry 0 is spare: no pixel is given it."""

    def __init__(self, samples: list[Array]) -> None:
        colours, lengths = _stretches(np.concatenate([sample.ravel() for sample in samples]))
        found, which = np.unique(colours, return_inverse=True)
        found = found[np.argsort(-np.bincount(which, lengths))]
        blends = Image.fromarray(_channels(found)[None]).quantize(255 - _EXACT, Image.Quantize.MAXCOVERAGE)
        chosen: Array = np.vstack([_channels(found[:_EXACT]), np.reshape(blends.getpalette() or (), (-1, 3))])
        self.colours = np.resize(np.vstack([chosen[:1], chosen]), (256, 3)).astype(np.uint8)
        self._known = np.zeros(1 << 24, np.uint8)  # by colour; filled as colours are met

    def indices(self, pixels: Array) -> Array:
        """The nearest entry of the palette for each pixel."""
        pixels = pixels & _RGB
        fresh = np.unique(pixels[self._known[pixels] == 0])
        self._known[fresh] = self.nearest(fresh)
        return self._known.take(pixels)

    def nearest(self, pixels: Array) -> Array:
        """The same without remembering them, which is quicker for pixels that are asked about only once."""
        colours = self.colours[1:].astype(np.float32)
        entries = np.empty(len(pixels), np.uint8)
        for first in range(0, len(pixels), _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            # |pixel − colour|², less the |pixel|² that all colours share.
            distances = (colours**2).sum(axis=1) - _channels(pixels[some]) @ (2 * colours.T)
            entries[some] = 1 + distances.argmin(axis=1)
        return entries


def pixels_of(image: QImage) -> Array:
    """The image as an array (rows, columns) of 0xFFRRGGBB."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())


def small_png(image: QImage) -> bytes:
    """A PNG with a palette, which is less than half as large as one in full colour."""
    pixels = pixels_of(image)
    palette = Palette([pixels])
    colours, lengths = _stretches(pixels.ravel())
    found, which = np.unique(colours, return_inverse=True)
    indexed = Image.fromarray(np.repeat(palette.nearest(found)[which], lengths).reshape(pixels.shape))
    indexed.putpalette(palette.colours.tobytes())
    file = io.BytesIO()
    indexed.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _stretches(pixels: Array) -> tuple[Array, Array]:
    """The colour and the length of each stretch of one colour. They are far fewer than the pixels."""
    starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    return pixels[starts], np.diff(starts, append=len(pixels))


def _channels(pixels: Array) -> Array:
    return (pixels[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
