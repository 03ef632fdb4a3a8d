"""MP4 as every projector's laptop plays it: H.264 in yuv420p, with its colours tagged. Frames are not kept."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace
from PySide6.QtGui import QImage

from gd_explorer.base.progress import Progress, watched
from gd_explorer.exporting.pages import Page
from gd_explorer.exporting.slide import Look, Slide
from gd_explorer.exporting.timing import Timing

_BT709 = _LIMITED_RANGE = 1
_SRGB_CURVE = 13
_SLOWEST_RATE = 10  # some players stumble below this, so slower frames are repeated


def write_mp4(page: Page, look: Look, timing: Timing, path: Path, progress: Progress) -> None:
    look = replace(look, width=look.width + look.width % 2, height=look.height + look.height % 2)  # as yuv420p needs
    camera = Slide(page, look).camera()
    repeats = int(np.ceil(_SLOWEST_RATE * timing.seconds / len(timing.steps)))
    rate = Fraction(repeats * len(timing.steps) / timing.seconds).limit_denominator(1000)
    steps = [*np.repeat(timing.steps, repeats).tolist(), *timing.steps[-1:] * round(timing.hold * rate)]
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as movie:
        stream = movie.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = look.width, look.height, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc, codec.color_range = _SRGB_CURVE, _LIMITED_RANGE
        for index, step in enumerate(watched(steps, progress)):
            if not index or step != steps[index - 1]:
                frame = _frame(camera(step))
            frame.pts, frame.time_base = index, 1 / rate
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())


def _frame(image: QImage) -> av.VideoFrame:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    frame = av.VideoFrame.from_ndarray(pixels, format="bgra")
    return frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range="MPEG")
