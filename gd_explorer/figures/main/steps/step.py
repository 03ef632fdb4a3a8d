"""The worked step: each formula, and beneath it the same with the run's own numbers."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from gd_explorer.base.i18n import _, ngettext
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.kept import kept
from gd_explorer.figures.main.steps.squeezing import broken_into_rows, fitted_number, fitted_text
from gd_explorer.figures.main.steps.step_layout import (
    MOST_ROWS,
    PITCH,
    Detail,
    PlacedStage,
    StepLayout,
    StepOutline,
    lay_out,
)
from gd_explorer.figures.main.steps.worked_figure import WorkedFigure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided, wrapped
from gd_explorer.plotting.theme import text_width
from gd_explorer.teaching.worked_step.lines import Line, Values, change_of, losses_of, result_of, working_of
from gd_explorer.teaching.worked_step.matrix_form import shows_matrices
from gd_explorer.teaching.worked_step.one_line import parameters_by_interest
from gd_explorer.teaching.worked_step.rule_stages import short_names
from gd_explorer.teaching.worked_step.worked import RowsColumn

_SIGN = 16.0  # pixels for = or ←
_ROW_NUMBER = 56.0
_CELL_GAP = 9.0
_LEADING = 4.0  # the blank beneath the last line, which may lie in the panel's margin

_Spot = tuple[float, float]


class _RowsTable(NamedTuple):
    numbers: list[int]
    columns: list[RowsColumn]
    left: float
    pitch: float  # from column to column


class Step(WorkedFigure):
    panel = "step"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return not (shows_matrices(solution) or solution.run.is_given)

    @cached_property
    def outline(self) -> StepOutline:
        run = self.worked.run
        rows = run.batches.size if run.batches else self.objective.rows
        stages = kept(self.worked.stages_key, lambda: self.worked.stages)
        return StepOutline(stages, parameters_by_interest(self.solution), rows, short_names(run))

    def backdrop_key(self) -> object:
        return None if self.is_branched else (self.outline, self.is_alone)

    def _cue(self, canvas: Canvas, layout: StepLayout) -> str:
        return self.abridged_cue(canvas) if layout.abridged else ""

    def layout(self, canvas: Canvas) -> StepLayout:
        return self._layout_for(canvas.rect.width(), canvas.rect.height() + _LEADING)

    @cached_property
    def _layout_for(self) -> Callable[[float, float], StepLayout]:
        """Looking the outline up among the known layouts is too slow for every frame."""
        outline = self.outline._replace(rows=min(self.outline.rows, MOST_ROWS))  # so that other data finds it too
        return cache(partial(lay_out, outline))

    def _blocks(self, canvas: Canvas, layout: StepLayout) -> Iterator[PlacedStage]:
        """Each block in turn, with the canvas's origin at its corner."""
        for block in layout.blocks:
            corner = (canvas.left + layout.zoom * block.left, canvas.top + layout.zoom * block.top)
            with canvas.moved(corner, layout.zoom):
                yield block

    def draw_formulas(self, canvas: Canvas) -> None:
        layout = self.layout(canvas)
        theme = canvas.theme
        previous_caption = ""
        for block in self._blocks(canvas, layout):
            if block.stage.caption != previous_caption or not block.top:
                self._draw_caption(canvas, layout, block)
            previous_caption = block.stage.caption
            if block.stage.kind == "rows":
                self._draw_heads(canvas, layout, block)
            for latex, left, baseline, scale in block.formulas:
                canvas.formula(latex, left, baseline, theme.ink, scale)
            for line, left, y in block.spots:
                if block.stage.kind == "outcome":
                    _draw_name(canvas, line.name.text + ":", left - _SIGN - 5, y)
                    canvas.text(self._cue(canvas, layout), (layout.width, PITCH / 2), theme.muted, (1, 0.5))
                else:
                    _draw_name(canvas, line.name.text, left - _SIGN - 5, y)
                    sign = line.sign if block.detail == Detail.FULL else "="
                    canvas.text(sign, (left - _SIGN / 2 - 2.5, y), theme.muted, (0.5, 0.5))
            if block.stage.kind == "update" and (more := self.objective.parameters - len(layout.parameters)):
                text = ngettext("and likewise {count} more parameter", "and likewise {count} more parameters", more)
                canvas.text(elided(text.format(count=more), layout.width), (0, block.height - PITCH / 2), theme.muted)

    def _draw_caption(self, canvas: Canvas, layout: StepLayout, block: PlacedStage) -> None:
        if block.top:
            canvas.rule(-layout.gutter, -layout.gap / 2, layout.gutter + layout.width, 1, canvas.theme.grid)
        lines = wrapped(block.stage.caption, layout.gutter - 8) if layout.gutter else ()
        if len(lines) > 1 and block.height < block.caption_middle + 1.2 * PITCH:  # the noun alone
            lines = (lines[-1].capitalize(),)
        for index, text in enumerate(lines):
            canvas.text(text, (-layout.gutter, block.caption_middle + 14 * index), canvas.theme.muted)

    def draw_numbers(self, canvas: Canvas, step: int) -> None:
        layout = self.layout(canvas)
        own = self.own_step(step)
        values = self.worked.values(own)
        for block in self._blocks(canvas, layout):
            if block.stage.kind == "rows":
                self._draw_rows(canvas, layout, block, own, values)
            for line, left, y in block.spots:
                if block.stage.kind == "outcome":
                    self._draw_outcome(canvas, layout, values, (left, y))
                else:
                    self._draw_line(canvas, layout, block, line, values, (left, y))

    def _draw_line(
        self, canvas: Canvas, layout: StepLayout, block: PlacedStage, line: Line, values: Values, at: _Spot
    ) -> None:
        """The results stand in one column, unless a long working needs the room."""
        left, y = at
        is_answer = block.stage.kind in ("update", "units")
        cell = layout.width / block.per_row
        room = cell - left % cell
        write_working = partial(working_of, line, values)
        result = fitted_text(partial(result_of, line, values), layout.digits, room, is_answer)
        if block.span > 1:
            rows = broken_into_rows(write_working, layout.digits, "= " + result, room, block.span)
            for index, text in enumerate(rows):
                canvas.text(text, (left, y + PITCH * index), canvas.theme.ink)
            if rows:
                left += text_width(rows[-1]) + 5 if rows[-1] else 0
                y += PITCH * (len(rows) - 1)
                result = "= " + result
        elif block.detail == Detail.FULL and line.working:
            spare = room - text_width("= " + result, bold=is_answer) - 5
            if working := fitted_text(write_working, layout.digits, spare):
                canvas.text(working, (left, y), canvas.theme.ink)
                left += max(text_width(working), min(layout.working_width + 3, spare)) + 5
                result = "= " + result
        colour = canvas.theme.run(self.chosen) if is_answer else canvas.theme.ink
        canvas.text(result, (left, y), colour, bold=is_answer)

    def _draw_outcome(self, canvas: Canvas, layout: StepLayout, values: Values, at: _Spot) -> None:
        left, y = at
        left += 2 - _SIGN
        right = layout.width - text_width(self._cue(canvas, layout)) - 8
        losses = fitted_text(partial(losses_of, values), layout.digits, right - left)
        canvas.text(losses, (left, y), canvas.theme.ink)
        left += max(text_width(losses), 15.5 * layout.digits + 36) + 12
        colour = canvas.theme.alarm if values["change"] > 0 else canvas.theme.muted
        canvas.text(fitted_text(partial(change_of, values), 4, right - left), (left, y), colour)

    def _table(self, layout: StepLayout, step: int, values: Values) -> _RowsTable:
        widest_label = _sum_label(self.outline.rows)
        left = max(max(_ROW_NUMBER, text_width(widest_label)) - layout.gutter, 0)
        room = layout.width - left
        weights = [index for index in layout.parameters if index < self.objective.weights]
        numbers, columns = self.worked.first_rows(step, layout.rows, weights[: 2 if room > 620 else 1], values)
        shows_loss = any(other.stage.kind == "loss" for other in layout.blocks)  # then its column is worth a squeeze
        if room < len(columns) * (63 if shows_loss else 74):
            columns = _most_telling(columns, max(int(room / 74), 2))
        return _RowsTable(numbers, columns, left, pitch=room / len(columns))

    def _draw_heads(self, canvas: Canvas, layout: StepLayout, block: PlacedStage) -> None:
        table = self._table(layout, 0, self.worked.values(0))
        for index, head in enumerate(["i", *(column.name.text for column in table.columns)]):
            text = head if text_width(head) <= table.pitch - _CELL_GAP else "…"
            at = table.left + table.pitch * index, block.first_line + PITCH / 2
            canvas.text(text, at, canvas.theme.muted, (1, 0.5))
        for row in (1, layout.rows + 1):
            top = round(block.first_line + PITCH * row) - 1
            canvas.rule(round(table.left), top, round(layout.width - table.left), 1, canvas.theme.grid)

    def _draw_rows(self, canvas: Canvas, layout: StepLayout, block: PlacedStage, step: int, values: Values) -> None:
        theme = canvas.theme
        table = self._table(layout, step, values)
        digits = min(int(table.pitch / 7.7) - 4, layout.digits)
        middles = [block.first_line + PITCH * (row + 1.5) for row in (*range(len(table.numbers)), layout.rows)]
        for label, y in zip((*map(str, table.numbers), _sum_label(values["batch"])), middles, strict=True):
            canvas.text(label, (table.left, y), theme.muted, (1, 0.5))
        for index, column in enumerate(table.columns, 1):
            for value, y in zip((*column.cells, column.total), middles, strict=True):
                if value is not None:
                    text = fitted_number(value, digits, table.pitch - _CELL_GAP)
                    canvas.text(text, (table.left + table.pitch * index, y), theme.ink, (1, 0.5))


def _sum_label(count: int) -> str:
    return _("Σ of {count}").format(count=count)


def _most_telling(columns: list[RowsColumn], count: int) -> list[RowsColumn]:
    """The most important few, in their own order."""
    chosen = sorted(range(len(columns)), key=lambda index: -columns[index].importance)[:count]
    return [columns[index] for index in sorted(chosen)]


def _draw_name(canvas: Canvas, name: str, right: float, y: float) -> None:
    """Many fonts misplace a combining hat, so it is set by itself."""
    bare = name.replace("\u0302", "")
    canvas.text(bare, (right, y), canvas.theme.muted, (1, 0.5))
    if bare != name:
        canvas.text("ˆ", (right - text_width(bare) + text_width(bare[0]) / 2, y), canvas.theme.muted, (0.5, 0.5))
