"""MP4 as every projector's laptop plays it: H.264 in yuv420p, with its colours tagged. Frames are not kept."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace
from PySide6.QtGui import QImage

from gd_explorer.base.progress import Progress, watched
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.timing import Timing

_BT709 = 1
_LIMITED_RANGE = 1
_SRGB_CURVE = 13
_SLOWEST_RATE = 10  # some players stumble below this, so slower frames are repeated
# H.264's level 5.1, the highest that Windows plays, in blocks of 16 by 16 pixels: 4K at 30 frames a second.
_MOST_BLOCKS = 36_864
_MOST_BLOCKS_A_SECOND = 983_040


def write_mp4(frame: Frame, look: Look, timing: Timing, path: Path, progress: Progress) -> None:
    look = replace(look, width=look.width + look.width % 2, height=look.height + look.height % 2)  # as yuv420p needs
    camera = Picture(frame, look).camera()
    repeats = int(np.ceil(_SLOWEST_RATE * timing.seconds / len(timing.steps)))
    moving = np.repeat(timing.steps, repeats)
    rate = Fraction(len(moving) / timing.seconds).limit_denominator(1000)
    blocks = ceil(look.width / 16) * ceil(look.height / 16)
    if blocks <= _MOST_BLOCKS and rate * blocks > _MOST_BLOCKS_A_SECOND:
        rate = Fraction(_MOST_BLOCKS_A_SECOND // blocks)
        kept = np.linspace(0, len(moving) - 1, max(round(timing.seconds * rate), 2)).round().astype(int)
        moving = moving[kept]
    held = [timing.steps[-1]] * round(timing.hold * rate)
    steps = [*moving.tolist(), *held]
    with av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as movie:
        stream = movie.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width = look.width
        codec.height = look.height
        codec.pix_fmt = "yuv420p"
        codec.colorspace = _BT709
        codec.color_primaries = _BT709
        codec.color_trc = _SRGB_CURVE
        codec.color_range = _LIMITED_RANGE
        for index, step in enumerate(watched(steps, progress)):
            if index == 0 or step != steps[index - 1]:
                video_frame = _video_frame(camera(step))
            video_frame.pts = index
            video_frame.time_base = 1 / rate
            movie.mux(stream.encode(video_frame))
        movie.mux(stream.encode())


def _video_frame(image: QImage) -> av.VideoFrame:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    frame = av.VideoFrame.from_ndarray(pixels, format="bgra")
    return frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range="MPEG")
