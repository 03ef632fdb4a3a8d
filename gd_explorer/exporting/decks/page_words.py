"""Which of a page's words go on its slide, and which to the speaker."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gd_explorer.base.i18n import _
from gd_explorer.exporting.decks.slides import Slide, Wording, spreads
from gd_explorer.teaching.lectures.lecture import Page, SlideStyle, Text, in_language
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, body_of, choices_of, line

_LONGEST_LINE = 100  # letters
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])")
_ASKS_TO_DRAG = re.compile(
    r"\s*((Now|Then|You can( also)?) d|D)rag(?! (is|and|or|force|grows|slows)\b)\b"
    r"|\s*(请|再|现在|慢慢|随意|也?可以)?(拖|把[^，。]{1,12}拖)"
)


@dataclass(frozen=True)
class _Moment:
    """How far a page has come."""

    asking: bool
    ended: bool
    chosen: int | None = None  # the room's answer, counted from 1


def page_slide(
    page: Page,
    style: SlideStyle,
    *,
    asking: bool = False,
    ended: bool = True,
    chosen: int | None = None,
    live: bool = False,
) -> Slide:
    """The slide of a page whose numbers are filled in, with room for a frame. It solves nothing.

    A `live` slide is shown by the app, where things can be dragged.
    """
    has_picture = page.has_figure or page.picture_path is not None
    is_talk = style == "talk" and has_picture

    def wording(moment: _Moment) -> Wording:
        groups = _rows(page, moment, live) if is_talk else _columns(page, moment)
        kept = (group if live else without_dragging(group) for group in groups)
        return tuple(tuple(group) for group in kept if group)

    now = _Moment(asking, ended and not asking, chosen)
    moments = [_Moment(asking=False, ended=False, chosen=chosen), _Moment(asking=False, ended=True, chosen=chosen)]
    if page.prediction:
        moments.append(_Moment(asking=True, ended=False))
    words = wording(now)
    scene = page.scene_while_asking if asking else page.scene
    return Slide(
        style if has_picture else "words",
        in_language(page.title),
        words,
        panels=len(scene.view.panels) if page.has_figure else 0,
        spreads=spreads(scene),
        has_key=len(scene.runs) > 1,
        image=page.picture_path,
        notes=_notes(page, now, words),
        wordings=[wording(moment) for moment in moments],
        choices=choices_of(page.prediction, revealed=False) if page.prediction and asking else (),
    )


def _rows(page: Page, moment: _Moment, live: bool) -> list[list[ProseBlock]]:
    """The one line of a talk's slide, with any question and its choices or its answer."""
    said = _key_line(page, moment.ended) if page.has_words else []
    rows = [said]
    if page.prediction:
        question = [_bold(block) for block in blocks_of(page.prediction.question)]
        if moment.asking:
            rows = [[*said, *question], choices_of(page.prediction, revealed=False)]
        else:
            rows = [[*question, *_verdict_on(page, moment)], said]
    if (live and not moment.asking) or moment.ended:
        rows.append(_task(page, live))
    return rows


def _task(page: Page, live: bool) -> list[ProseBlock]:
    """The task under its label, unless nothing of it can be done on paper."""
    asked = blocks_of(page.task.text) if page.task else []
    if not page.task or not (live or without_dragging(asked)):
        return []
    return [line(_("Try it"), "label", "accent"), *asked]


def _key_line(page: Page, ended: bool) -> list[ProseBlock]:
    """The page's own line, or else its formulas, or else its text if that is as short as a line."""
    closing = blocks_of(page.ending_line) or _if_short(page.ending)
    if ended and closing:
        return closing
    formulas = [block for block in body_of(page) if block.kind == "formula"]
    return blocks_of(page.line) or formulas or _if_short(page.text)


def _if_short(text: Text) -> list[ProseBlock]:
    blocks = blocks_of(text)
    return blocks if len(blocks) == 1 and width_in_letters(blocks[0].text) <= _LONGEST_LINE else []


def width_in_letters(text: str) -> int:
    """A Chinese character takes two."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def _bold(block: ProseBlock) -> ProseBlock:
    return replace(block, spans=("", "".join(block.spans)))


def _verdict_on(page: Page, moment: _Moment) -> list[ProseBlock]:
    """The right choice, and the room's if that was another."""
    assert page.prediction
    return [block for block in choices_of(page.prediction, True, moment.chosen) if block.tone != "muted"]


def _columns(page: Page, moment: _Moment) -> list[list[ProseBlock]]:
    """All the words for reading: the page's text and formulas, and then what it asks and how it ends."""
    body = body_of(page) if page.has_words else []
    rest = []
    if page.prediction:
        rest += [line(_("Predict"), "label", "accent"), *blocks_of(page.prediction.question)]
        if moment.asking:
            rest += choices_of(page.prediction, revealed=False)
        else:
            rest += [*_verdict_on(page, moment), *blocks_of(page.prediction.explanation)]
    if moment.ended and page.has_words:
        is_told_in_full = in_language(page.ending) or in_language(page.text)
        rest += blocks_of(page.ending if is_told_in_full else page.ending_line)
    if moment.ended:
        rest += _task(page, live=False)
    return [body, rest]


def without_dragging(blocks: Sequence[ProseBlock]) -> list[ProseBlock]:
    """The blocks without the sentences that ask for what paper cannot do."""
    kept = []
    for block in blocks:
        sentences = _SENTENCE_END.split("**".join(block.spans))
        possible = [sentence for sentence in sentences if not _ASKS_TO_DRAG.match(sentence.lstrip("*"))]
        if block.kind != "text" or possible == sentences:
            kept.append(block)
        else:
            kept += [replace(rest, tone=block.tone, marker=block.marker) for rest in blocks_of("".join(possible))]
    return kept


def _notes(page: Page, moment: _Moment, shown: Wording) -> list[ProseBlock]:
    """The prose that the slide leaves out, and then what only the speaker should see."""
    prose = body_of(page)
    if page.prediction and not moment.asking:
        prose += blocks_of(page.prediction.explanation)
    if moment.ended:
        prose += blocks_of(page.ending)
    on_slide = {block for group in shown for block in group}
    notes = [*(block for block in prose if block not in on_slide), *blocks_of(page.notes)]
    if page.prediction and moment.asking:
        (right,) = _verdict_on(page, moment)
        notes += [line(_("Answer"), "label"), replace(right, tone="ink", marker="")]
    if page.task and moment.ended and not on_slide.issuperset(blocks_of(page.task.text)):
        notes += [line(_("Try it"), "label"), *blocks_of(page.task.text)]
    return notes
