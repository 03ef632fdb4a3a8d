"""How much of the worked step a panel has room for, and where each part goes. No number has a say: nothing jumps."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from gd_explorer.plotting.formula import SIZE, typeset
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.teaching.worked_step.stages import Line, Stage

PITCH, GAP = 17.0, 8.0  # from line to line, and between stages
_BESIDE, _BETWEEN_COLUMNS = 22.0, 30.0
_DIGIT = 7.7  # pixels


class Form(IntEnum):
    HIDDEN = 0
    BRIEF = 1  # results only
    FULL = 2  # the formulas, and each line's working


# What room is spent on, most important first.
_WISHES = (
    ("update", Form.BRIEF),
    ("update", Form.FULL),
    *((kind, Form.BRIEF) for kind in ("outcome", "gradient", "units", "rate", "memory")),
    ("gradient", Form.FULL),
    ("effective", Form.BRIEF),
    ("parameters", 3),
    *((kind, Form.FULL) for kind in ("memory", "rate", "units", "effective")),
    ("derived", Form.BRIEF),
    ("derived", Form.FULL),
    ("rows", 1),
    ("loss", Form.FULL),
    ("wrapping", 1),
    ("rows", 3),
)
_NEED_AIR = (("loss", Form.FULL), ("rows", 3))  # not worth crowding the rest for
_MORE_ROWS = tuple(("rows", count) for count in (4, 5, 7, 10))
_LUXURIES = (*(("parameters", count) for count in (4, 5, 6, 8, 11, 16)), *_MORE_ROWS)
_SHORT = re.compile(r"\{(beta.?|rho|t|step|rows|batch|rates)\}")  # slots that seldom need many digits


class Outline(NamedTuple):
    stages: tuple[Stage, ...]
    parameters: tuple[int, ...]  # in the order in which they get room
    rows: int  # the most that a step uses


@dataclass
class Block:
    """A stage, placed. Positions within it are from its own top left."""

    stage: Stage
    form: Form
    lines: list[Line]
    formulas: list[tuple[str, float, float, float]] = field(default_factory=list)  # LaTeX, left, baseline, scale
    first_line: float = 0.0
    caption_middle: float = PITCH / 2
    per_row: int = 1  # brief lines that stand side by side
    span: int = 1  # rows that each line takes, when its working is too long for one
    height: float = 0.0
    left: float = 0.0
    top: float = 0.0


@dataclass(frozen=True)
class Layout:
    """In pixels that `zoom` enlarges."""

    zoom: float
    digits: int
    gutter: float  # for the captions; 0 if there is no room for them
    width: float  # of a block, without the gutter
    columns: int
    parameters: tuple[int, ...] = ()
    rows: int = 0
    blocks: tuple[Block, ...] = ()
    gap: float = GAP
    name_width: float = 0.0
    working_width: float = 0.0
    wrapping: bool = False
    abridged: bool = True  # whether a stage, or some of its working, is left out

    @property
    def result_width(self) -> float:
        return _DIGIT * (self.digits + 6)


@lru_cache(32)
def lay_out(outline: Outline, width: float, height: float) -> Layout:
    """As much as fits, and then as large as that still fits."""
    attempts = [
        _fill(outline, size / TEXT, columns, width * TEXT / size, height * TEXT / size)
        for size in (24, 21, 18, 16, 15, 14, 13, 12)
        for columns in (1, 2)
        if width * TEXT / size / columns >= (460 if columns > 1 else 430 * (size > TEXT))
    ]
    return max(attempts, key=lambda attempt: attempt[0])[1]


def _fill(outline: Outline, zoom: float, columns: int, width: float, height: float) -> tuple[list[bool], Layout]:
    """Which wishes were granted, and the layout that grants them."""
    width = (width - _BETWEEN_COLUMNS * (columns - 1)) / columns
    gutter = max(text_width(word) for stage in outline.stages for word in stage.caption.split()) + 14
    gutter *= width >= 400
    frame = Layout(zoom, 8 if width >= 620 else 6 if width >= 380 else 5, gutter, min(width - gutter, 640), columns)
    granted: dict[str, int] = {"parameters": 2}
    layout, score = frame, []
    for kind, amount in (*_WISHES, *_LUXURIES):
        trial = _placed(outline, frame, granted | {kind: amount}, height)
        if trial and outline.rows and (kind, amount) in (*_NEED_AIR, *_MORE_ROWS) and trial.gap < GAP + 4:
            trial = None
        score.append(trial is not None)
        if trial:
            layout, granted[kind] = trial, amount
    return score[: len(_WISHES) + 2], layout


def _placed(outline: Outline, frame: Layout, granted: dict[str, int], height: float) -> Layout | None:
    parameters, rows = outline.parameters[: granted["parameters"]], min(granted.get("rows", 0), outline.rows)
    frame = replace(frame, parameters=tuple(sorted(parameters)), rows=rows, wrapping="wrapping" in granted)
    stages = [stage for stage in outline.stages if granted.get(stage.kind)]
    if not stages:
        return frame
    least = sum(_least_height(stage, _form(stage, granted), frame) + GAP for stage in stages)
    if least > (height + GAP) * frame.columns:
        return None
    lines = [line for stage in stages if _form(stage, granted) == Form.FULL for line in stage.lines]
    frame = replace(frame, name_width=max((text_width(line.name) for line in lines), default=0) + 22)
    blocks = [_block(stage, _form(stage, granted), frame, outline) for stage in stages]

    def needed(column: list[Block]) -> float:
        return sum(block.height + GAP for block in column) - GAP

    splits = range(1, len(blocks) + 1) if frame.columns > 1 else [len(blocks)]
    columns = min(([blocks[:k], blocks[k:]] for k in splits), key=lambda parts: max(map(needed, parts)))
    spare = height - max(map(needed, columns))
    if spare < 0:
        return None
    gap = GAP + min(spare / max(map(len, columns)), 14)
    for index, column in enumerate(columns):
        top = 0.0
        for block in column:
            block.left, block.top = frame.gutter + index * (frame.gutter + frame.width + _BETWEEN_COLUMNS), top
            top += block.height + gap
    lines = [line for block in blocks if block.form == Form.FULL and block.span == 1 for line in block.lines]
    widest = max((_likely_width(line.working, frame.digits) for line in lines), default=0)
    working = min(max(widest, 170), frame.width - frame.name_width - frame.result_width - 16)
    whole = frame.wrapping and all(_form(stage, granted) == Form.FULL for stage in outline.stages[:-1])
    return replace(frame, blocks=tuple(blocks), gap=gap, working_width=working, abridged=not whole)


def _form(stage: Stage, granted: dict[str, int]) -> Form:
    amount = granted.get(stage.kind, 0)
    return Form.FULL if stage.kind == "rows" and amount else Form(amount)


def _least_height(stage: Stage, form: int, frame: Layout) -> float:
    """Known without typesetting, which is slow."""
    lines = frame.rows + 2 if stage.kind == "rows" else min(len(stage.lines), len(frame.parameters))
    formulas = 32 if any(r"\frac" in latex for latex in stage.formulas) else 19 * bool(stage.formulas)
    return PITCH if form == Form.BRIEF else PITCH * lines + formulas


def _likely_width(working: str, digits: int) -> float:
    working = _SHORT.sub("0.99", working)
    return text_width(re.sub(r"\{\w+\}", "", working)) + working.count("{") * _DIGIT * (digits + 2.5)


def _block(stage: Stage, form: Form, frame: Layout, outline: Outline) -> Block:
    lines = [line for line in stage.lines if line.parameter is None or line.parameter in frame.parameters]
    block = Block(stage, form, lines)
    if form == Form.BRIEF:
        widest = max(text_width(line.name) for line in lines) + 18 + frame.result_width
        block.per_row = max(min(int(frame.width // widest), 2), 1)
    else:
        restated = stage.kind == "gradient" and frame.rows  # its last formula, the residual, is then already there
        for row in _flowed(stage.formulas[:-1] if restated else stage.formulas, frame.width):
            ascent = max(typeset(latex).ascent * scale for latex, _left, scale in row)
            descent = max(typeset(latex).descent * scale for latex, _left, scale in row)
            baseline = block.first_line + max(ascent, 12)
            block.caption_middle = block.caption_middle if block.formulas else baseline - 4
            block.formulas += [(latex, left, baseline, scale) for latex, left, scale in row]
            block.first_line = baseline + max(descent, 3) + 2
            if row[0][2] * SIZE < TEXT:
                block.first_line = math.inf
        if frame.wrapping and lines:
            longest = max(_likely_width(line.working, 4) for line in lines) + frame.result_width
            block.span = math.ceil(longest / max(frame.width - frame.name_width, 100))
    count = math.ceil(len(lines) / block.per_row) * block.span
    if stage.kind == "rows":
        count = frame.rows + 2
    elif stage.kind == "update" and len(frame.parameters) < len(outline.parameters):
        count += 1  # to say so
    block.height = block.first_line + PITCH * count
    return block


def _flowed(formulas: tuple[str, ...], width: float) -> Iterator[list[tuple[str, float, float]]]:
    """Rows of (LaTeX, left, scale). One that is too wide for a row of its own is made smaller."""
    row: list[tuple[str, float, float]] = []
    left = 0.0
    for latex in formulas:
        needed, continues = typeset(latex).width, latex.startswith("+")
        left -= (_BESIDE - 4) * continues
        if row and (left + needed > width or (row[-1][0].startswith("+") and not continues)):
            yield row
            row, left = [], max(min(2 * _BESIDE, width - needed), 0) * continues
        row.append((latex, left, min(width / needed, 1)))
        left += needed + _BESIDE
    if row:
        yield row
