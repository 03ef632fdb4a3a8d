"""How much of the worked step a panel has room for, and where each part goes. No number has a say: nothing jumps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from gd_explorer.plotting.formula import SIZE, typeset
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.rules.expression.tree import Apply, Expression
from gd_explorer.rules.expression.writing import as_arithmetic
from gd_explorer.teaching.worked_step.lines import Line, WorkedStage
from gd_explorer.teaching.worked_step.objective_stages import RESIDUALS

PITCH = 17.0  # from line to line
GAP = 8.0  # between stages
_BESIDE = 22.0  # between formulas in a row
_BETWEEN_COLUMNS = 30.0
_DIGIT = 7.7  # pixels


class Detail(IntEnum):
    HIDDEN = 0
    BRIEF = 1  # results only
    FULL = 2  # the formulas, and each line's working


# What room is spent on, most important first.
_WISHES = (
    ("update", Detail.BRIEF),
    ("update", Detail.FULL),
    *((kind, Detail.BRIEF) for kind in ("outcome", "gradient", "units", "rate", "memory")),
    ("gradient", Detail.FULL),
    ("effective", Detail.BRIEF),
    ("parameters", 3),
    *((kind, Detail.FULL) for kind in ("memory", "rate", "units", "effective")),
    ("derived", Detail.BRIEF),
    ("derived", Detail.FULL),
    ("rows", 1),
    ("loss", Detail.FULL),
    ("wrapping", 1),
    ("rows", 3),
)
_NEED_AIR = (("loss", Detail.FULL), ("rows", 3))  # not worth crowding the rest for
MOST_ROWS = 10
_MORE_ROWS = tuple(("rows", count) for count in (4, 5, 7, MOST_ROWS))
_LUXURIES = (*(("parameters", count) for count in (4, 5, 6, 8, 11, 16)), *_MORE_ROWS)


class StepOutline(NamedTuple):
    stages: tuple[WorkedStage, ...]
    parameters: tuple[int, ...]  # in the order in which they get room
    rows: int  # the most that a step uses
    short_names: frozenset[str]  # of the values that seldom need many digits


@dataclass
class PlacedStage:
    """A stage, placed. Positions within it are from its own top left."""

    stage: WorkedStage
    detail: Detail
    lines: list[Line]
    formulas: list[tuple[str, float, float, float]] = field(default_factory=list)  # LaTeX, left, baseline, scale
    first_line: float = 0.0
    caption_middle: float = PITCH / 2
    per_row: int = 1  # brief lines that stand side by side
    span: int = 1  # rows that each line takes, when its working is too long for one
    height: float = 0.0
    left: float = 0.0
    top: float = 0.0
    spots: list[tuple[Line, float, float]] = field(default_factory=list)  # the left and middle of each line's numbers


@dataclass(frozen=True)
class StepLayout:
    """Where the parts of a worked step go, in pixels that `zoom` enlarges."""

    zoom: float
    digits: int
    gutter: float  # for the captions; 0 if there is no room for them
    width: float  # of a block, without the gutter
    columns: int
    parameters: tuple[int, ...] = ()
    rows: int = 0
    blocks: tuple[PlacedStage, ...] = ()
    gap: float = GAP
    name_width: float = 0.0
    working_width: float = 0.0
    wrapping: bool = False
    abridged: bool = True  # whether a stage, or some of its working, is left out

    @property
    def result_width(self) -> float:
        return _DIGIT * (self.digits + 6)


@lru_cache(32)
def lay_out(outline: StepOutline, width: float, height: float) -> StepLayout:
    """A layout of as much as fits, and then as large as that still fits."""
    attempts = [
        _fill(outline, size / TEXT, columns, width * TEXT / size, height * TEXT / size)
        for size in (24, 21, 18, 16, 15, 14, 13, 12)
        for columns in (1, 2)
        if width * TEXT / size / columns >= _least_width(size, columns)
    ]
    _score, layout = max(attempts, key=lambda attempt: attempt[0])
    return layout


def _least_width(size: int, columns: int) -> float:
    """The narrowest column worth trying. One column at the usual size is tried at any width."""
    if columns > 1:
        return 460
    return 430 if size > TEXT else 0


def _fill(
    outline: StepOutline, zoom: float, columns: int, width: float, height: float
) -> tuple[list[bool], StepLayout]:
    """Which wishes were granted, and the layout that grants them."""
    width = (width - _BETWEEN_COLUMNS * (columns - 1)) / columns
    gutter = max(text_width(word) for stage in outline.stages for word in stage.caption.split()) + 14
    if width < 400:
        gutter = 0
    digits = next(digits for least, digits in ((620, 8), (380, 6), (-math.inf, 5)) if width >= least)
    frame = StepLayout(zoom, digits, gutter, min(width - gutter, 640), columns)
    granted: dict[str, int] = {"parameters": 2}
    layout = frame
    score = []
    for kind, amount in (*_WISHES, *_LUXURIES):
        trial = _placed(outline, frame, granted | {kind: amount}, height)
        if trial and outline.rows and (kind, amount) in (*_NEED_AIR, *_MORE_ROWS) and trial.gap < GAP + 4:
            trial = None
        score.append(trial is not None)
        if trial:
            layout = trial
            granted[kind] = amount
    return score[: len(_WISHES) + 2], layout


def _placed(outline: StepOutline, frame: StepLayout, granted: dict[str, int], height: float) -> StepLayout | None:
    parameters = outline.parameters[: granted["parameters"]]
    rows = min(granted.get("rows", 0), outline.rows)
    frame = replace(frame, parameters=tuple(sorted(parameters)), rows=rows, wrapping="wrapping" in granted)
    stages = [stage for stage in outline.stages if granted.get(stage.kind)]
    if not stages:
        return frame
    least = sum(_least_height(stage, _detail(stage, granted), frame) + GAP for stage in stages)
    if least > (height + GAP) * frame.columns:
        return None
    lines = [line for stage in stages if _detail(stage, granted) == Detail.FULL for line in stage.lines]
    frame = replace(frame, name_width=max((text_width(line.name.text) for line in lines), default=0) + 22)
    blocks = [_block(stage, _detail(stage, granted), frame, outline) for stage in stages]

    def needed(column: list[PlacedStage]) -> float:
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
            block.left = frame.gutter + index * (frame.gutter + frame.width + _BETWEEN_COLUMNS)
            block.top = top
            block.spots = list(_spots(frame, block))
            top += block.height + gap
    lines = [line for block in blocks if block.detail == Detail.FULL and block.span == 1 for line in block.lines]
    widest = max((_likely_width(line, outline, frame.digits) for line in lines), default=0)
    working = min(max(widest, 170), frame.width - frame.name_width - frame.result_width - 16)
    worked = (stage for stage in outline.stages if stage.kind != "outcome")
    whole = frame.wrapping and all(_detail(stage, granted) == Detail.FULL for stage in worked)
    return replace(frame, blocks=tuple(blocks), gap=gap, working_width=working, abridged=not whole)


def _spots(layout: StepLayout, block: PlacedStage) -> Iterator[tuple[Line, float, float]]:
    names = layout.name_width
    if block.detail == Detail.BRIEF:
        names = max(names, *(text_width(line.name.text) + 22 for line in block.lines))
    for index, line in enumerate(block.lines):
        row, column = divmod(index, block.per_row)
        yield line, names + column * layout.width / block.per_row, block.first_line + PITCH * (row * block.span + 0.5)


def _detail(stage: WorkedStage, granted: dict[str, int]) -> Detail:
    amount = granted.get(stage.kind, 0)
    return Detail.FULL if stage.kind == "rows" and amount else Detail(amount)


def _least_height(stage: WorkedStage, detail: int, frame: StepLayout) -> float:
    """A bound that is known without typesetting, which is slow."""
    if detail == Detail.BRIEF:
        return PITCH
    lines = frame.rows + 2 if stage.kind == "rows" else min(len(stage.lines), len(frame.parameters))
    if any(r"\frac" in latex for latex in stage.formulas):
        return PITCH * lines + 32
    return PITCH * lines + (19 if stage.formulas else 0)


def _likely_width(line: Line, outline: StepOutline, digits: int) -> float:
    """About how wide the line's working will be, whatever its numbers."""
    if line.working is None:
        return 0.0
    text, long_numbers = _stand_in_working(line.working, outline.short_names)
    return text_width(text) + long_numbers * (_DIGIT * (digits + 2.5) - text_width("0"))


@lru_cache(256)
def _stand_in_working(working: Expression, short_names: frozenset[str]) -> tuple[str, int]:
    """The working with one digit in place of each long number, and how many of those there are."""
    long_numbers = 0

    def stand_in(name: str) -> str:
        nonlocal long_numbers
        if name in short_names:
            return "0.99"
        long_numbers += 1
        return "0"

    text = as_arithmetic(_usual_case(working), stand_in)
    return text, long_numbers


def _usual_case(expression: Expression) -> Expression:
    """The formula with each choice between cases settled for the last."""
    match expression:
        case Apply("where", (_, _, otherwise)):
            return _usual_case(otherwise)
        case Apply(operation, arguments):
            return Apply(operation, tuple(map(_usual_case, arguments)))
    return expression


def _block(stage: WorkedStage, detail: Detail, frame: StepLayout, outline: StepOutline) -> PlacedStage:
    lines = [line for line in stage.lines if line.parameter is None or line.parameter in frame.parameters]
    block = PlacedStage(stage, detail, lines)
    if detail == Detail.BRIEF:
        widest = max(text_width(line.name.text) for line in lines) + 18 + frame.result_width
        block.per_row = max(min(int(frame.width // widest), 2), 1)
    else:
        # With the rows on show, the residual's formula is already there.
        is_repeat = stage.kind == "gradient" and frame.rows > 0
        formulas = tuple(latex for latex in stage.formulas if not (is_repeat and latex in RESIDUALS))
        for row in _flowed(formulas, frame.width):
            ascent = max(typeset(latex).ascent * scale for latex, _left, scale in row)
            descent = max(typeset(latex).descent * scale for latex, _left, scale in row)
            baseline = block.first_line + max(ascent, 12)
            if not block.formulas:
                block.caption_middle = baseline - 4
            block.formulas += [(latex, left, baseline, scale) for latex, left, scale in row]
            block.first_line = baseline + max(descent, 3) + 2
            smallest_letters = row[0][2] * SIZE
            if smallest_letters < TEXT:  # too small to read, so the stage cannot be placed
                block.first_line = math.inf
        if frame.wrapping and lines:
            longest = max(_likely_width(line, outline, 4) for line in lines) + frame.result_width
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
        needed = typeset(latex).width
        continues = latex.startswith("+")  # the next term of a long sum
        if continues:
            left -= _BESIDE - 4
        ends_sum = bool(row) and row[-1][0].startswith("+") and not continues
        if row and (left + needed > width or ends_sum):
            yield row
            row = []
            left = max(min(2 * _BESIDE, width - needed), 0) if continues else 0.0
        row.append((latex, left, min(width / needed, 1)))
        left += needed + _BESIDE
    if row:
        yield row
