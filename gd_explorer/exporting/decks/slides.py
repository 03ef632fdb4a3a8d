"""What a slide holds, before it has a size or a format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gd_explorer.exporting.frames import Frame
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of

# figure    a frame as large as the slide allows, under the frame's own title
# reading   a title, a column of words, and any frame beside them
# opening   a large title, and a line under it
# notes     a title, and words in small type
Arrangement = Literal["figure", "reading", "opening", "notes"]


@dataclass(frozen=True)
class Slide:
    arrangement: Arrangement
    title: str
    words: Sequence[ProseBlock] = ()
    frame: Frame | None = None
    notes: Sequence[ProseBlock] = ()  # for the speaker
    footer: str = ""
    page: int = 0  # of the lecture, or of the list of scenes; neighbours that share it share their notes
    fullest: Sequence[ProseBlock] = ()  # the most words on a slide of the same page, so that all get one size of type
    asking: bool = False  # a prediction is open, so the frame's runs are cut short and their numbers mean nothing


def scene_slides(frames: Iterable[Frame], notes: str = "", page: int = 0) -> Iterator[Slide]:
    """A slide for each frame of one scene."""
    blocks = blocks_of(notes)
    for frame in frames:
        yield Slide("figure", frame.headline, frame=frame, notes=blocks, page=page)
