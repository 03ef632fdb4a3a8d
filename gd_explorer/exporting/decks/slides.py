"""What a slide holds, before it has a size or a format."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gd_explorer.exporting.fonts import require_characters, require_glyphs
from gd_explorer.exporting.frames import Frame
from gd_explorer.plotting.image_file import read_image
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import on_page
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of

_IN_PARTS = ("step", "morph", "slices", "results", "pile")
_A_PART_A_RUN = ("race", "along-step")

# figure    a frame as large as the slide allows, under the frame's own title
# talk      a headline, a row or two of words, and a large figure
# reading   a headline, and all the words above or beside the figure
# words     a headline, and words in large type
# opening   a large title, and a line under it
# notes     a headline, and words in small type
Arrangement = Literal["figure", "talk", "reading", "words", "opening", "notes"]

# Groups of blocks. Each is a row of a talk's slide, or a column where words stand above a figure for reading.
Wording = tuple[tuple[ProseBlock, ...], ...]


@dataclass(frozen=True)
class Slide:
    arrangement: Arrangement
    title: str
    words: Wording = ()
    frame: Frame | None = None
    panels: int = 0  # that it has room for, whether or not their frame is given
    spreads: bool = False  # its one panel has parts side by side, so it can use any width
    has_key: bool = False  # to several runs, above the panels
    image: Path | None = None  # in place of panels
    notes: Sequence[ProseBlock] = ()  # for the speaker
    footer: str = ""
    stop: str = ""  # names the step, where a page has several
    page: int = 0  # of the lecture, or of the list of scenes; neighbours that share it share their notes
    wordings: Sequence[Wording] = ()  # of all the slides of its page, which get one size of type and one figure's box
    choices: Sequence[ProseBlock] = ()  # those of its words that answer an open question

    @property
    def asking(self) -> bool:
        """Whether a prediction is open, so that the frame's runs are cut short and their numbers mean nothing."""
        return bool(self.choices)


def spreads(scene: Scene) -> bool:
    """Whether the scene shows one panel, whose parts stand side by side."""
    first, *others = scene.view.panels
    return not others and (first in _IN_PARTS or (first in _A_PART_A_RUN and len(scene.runs) > 1))


def drawable(slides: Iterable[Slide], with_notes: bool = False) -> Iterator[Slide]:
    """The slides, each refused if it has a character that no font has or an image that cannot be read."""
    for slide in slides:
        blocks = [*(block for group in slide.words for block in group), *(slide.notes if with_notes else ())]
        with on_page(slide.page) if slide.page else nullcontext():
            require_characters("".join([slide.title, slide.footer, *(block.text for block in blocks)]))
            if slide.frame:
                require_glyphs(slide.frame)
            if slide.image:
                read_image(slide.image)
        yield slide


def scene_slides(frames: Iterable[Frame], notes: str = "", page: int = 0) -> Iterator[Slide]:
    """A slide for each frame of one scene."""
    blocks = blocks_of(notes)
    for frame in frames:
        yield Slide("figure", frame.headline, frame=frame, notes=blocks, page=page)
