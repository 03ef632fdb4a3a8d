"""The worked step in matrix form. No number has a say in the layout, so nothing jumps during play."""

from functools import cached_property
from typing import NamedTuple

from gd_explorer.engine.solution import Solution
from gd_explorer.figures.main.steps.squeezing import fitted_number
from gd_explorer.figures.main.steps.step_layout import PITCH
from gd_explorer.figures.main.steps.worked_figure import WorkedFigure
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.formula import typeset
from gd_explorer.plotting.theme import text_width
from gd_explorer.teaching.worked_step.matrix_form import Equation, Matrix, MatrixForm, shows_matrices

# In pixels, before the zoom:
_DIGIT = 7.7
_SIGN = 20.0
_PADDING = 5.0  # inside a bracket
_ONES = 14.0
_DOTS = 18.0
_BESIDE = 20.0
_GAP = 8.0
_ZOOMS = (2.0, 1.75, 1.5, 4 / 3, 7 / 6, 1.0)


class _Extent(NamedTuple):
    """How much is shown."""

    rows: int
    parameters: int
    digits: int
    first_equation: int = 0
    has_code: bool = True

    @property
    def cell(self) -> float:
        return _DIGIT * (self.digits + 4.5)


_EXTENTS = (  # the fullest first
    _Extent(4, 4, 6),
    _Extent(3, 3, 5),
    _Extent(3, 2, 4),
    _Extent(2, 2, 4),
    _Extent(2, 2, 4, has_code=False),
    _Extent(2, 2, 4, first_equation=1),
    _Extent(2, 2, 4, first_equation=1, has_code=False),
    _Extent(2, 2, 4, first_equation=2, has_code=False),
)


class _PlacedTerm(NamedTuple):
    left: float
    middle: float
    height: float
    columns: list[float]  # the right edge of each column of numbers
    right: float


class _Layout(NamedTuple):
    extent: _Extent
    zoom: float
    formulas: list[tuple[str, float, float]]  # LaTeX, left, baseline
    terms: list[_PlacedTerm]
    rules: list[float]  # the tops of the lines between the parts
    width: float
    height: float  # down to the code


class MatrixStep(WorkedFigure):
    panel = "step"

    @classmethod
    def applies(cls, solution: Solution) -> bool:
        return shows_matrices(solution) and not solution.run.is_given

    @cached_property
    def form(self) -> MatrixForm:
        return MatrixForm(self.worked)

    @cached_property
    def _layouts(self) -> dict[tuple[float, float], _Layout]:
        return {}

    def _equations(self, step: int, extent: _Extent) -> list[Equation]:
        return self.form.equations(step, extent.rows, extent.parameters)[extent.first_equation :]

    def layout(self, canvas: Canvas) -> _Layout:
        size = canvas.rect.width(), canvas.rect.height()
        if size not in self._layouts:
            self._layouts[size] = self._fullest(*size)
        return self._layouts[size]

    def _fullest(self, width: float, height: float) -> _Layout:
        """A layout of as much as fits, as large as it fits. If nothing does, the least is shrunk."""
        for extent in _EXTENTS:
            equations = self._equations(0, extent)
            code = self.form.code() if extent.has_code else []
            fitting = []
            for indents in _indents(equations):
                layout = _laid_out(equations, extent, indents)
                across = max([layout.width, *map(text_width, code)])
                room = min(width / across, height / (layout.height + PITCH * len(code)))
                fitting.append(layout._replace(zoom=next((zoom for zoom in _ZOOMS if zoom <= room), room)))
            best = max(fitting, key=lambda layout: layout.zoom)
            if best.zoom >= 1:
                break
        return best

    def draw_formulas(self, canvas: Canvas) -> None:
        layout = self.layout(canvas)
        theme = canvas.theme
        extent = layout.extent
        width = canvas.rect.width() / layout.zoom
        with canvas.moved((canvas.left, canvas.top), layout.zoom):
            for latex, left, baseline in layout.formulas:
                canvas.formula(latex, left, baseline, theme.ink)
            rules = layout.rules if extent.has_code else layout.rules[:-1]  # the last one is above the code
            for top in rules:
                canvas.rule(0, top, width, 1, theme.grid)
            for term, place in zip(_terms(self._equations(0, extent)), layout.terms, strict=True):
                _draw_frame(canvas, term, place)
            for index, line in enumerate(self.form.code() if extent.has_code else ()):
                canvas.text(line, (0, layout.height + PITCH * (index + 0.5)), theme.ink)
            if extent.first_equation or not extent.has_code:
                cue = self.abridged_cue(canvas)
                canvas.text(cue, (width, canvas.rect.height() / layout.zoom), theme.muted, (1, 1))

    def draw_numbers(self, canvas: Canvas, step: int) -> None:
        layout = self.layout(canvas)
        terms = _terms(self._equations(self.own_step(step), layout.extent))
        with canvas.moved((canvas.left, canvas.top), layout.zoom):
            for term, place in zip(terms, layout.terms, strict=True):
                is_answer = place is layout.terms[-1]
                colour = canvas.theme.run(self.chosen) if is_answer else canvas.theme.ink
                top = place.middle - place.height / 2
                for row, cells in enumerate(term.cells):
                    for cell, right in zip(cells, place.columns, strict=True):
                        text = _written(cell, layout.extent, is_answer)
                        y = top + PITCH * (row + 0.5)
                        if term.is_scalar:
                            canvas.text(text, ((place.left + place.right) / 2, y), colour, (0.5, 0.5))
                        else:
                            canvas.text(text, (right, y), colour, (1, 0.5), bold=is_answer)


def _terms(equations: list[Equation]) -> list[Matrix]:
    return [term for equation in equations for term in equation.terms]


def _written(cell: float | str, extent: _Extent, bold: bool) -> str:
    return cell if isinstance(cell, str) else fitted_number(cell, extent.digits, extent.cell, bold)


def _height(term: Matrix) -> float:
    return PITCH * (len(term.cells) + term.has_more_rows)


def _indents(equations: list[Equation]) -> list[list[float]]:
    """Ways to leave room for each equation's formulas, the tidiest first: the same for all, just enough, or none."""
    enough = [max(typeset(latex).width for latex in equation.formulas) + _BESIDE for equation in equations]
    return [[max(enough) for _equation in equations], enough, [0.0 for _equation in equations]]


def _laid_out(equations: list[Equation], extent: _Extent, indents: list[float]) -> _Layout:
    """One equation under another, with its formulas either to the left of its numbers or above them."""
    formulas = []
    terms = []
    rules = []
    top = width = 0.0
    for equation, indent in zip(equations, indents, strict=True):
        numbers = max(map(_height, equation.terms))
        sizes = [typeset(latex) for latex in equation.formulas]
        if indent:
            stacked = sum(size.height + _GAP for size in sizes) - _GAP
            height = max(PITCH + numbers, stacked)
            y = top + min((height + PITCH - stacked) / 2, height - stacked)
            for latex, size in zip(equation.formulas, sizes, strict=True):
                formulas.append((latex, 0.0, y + size.ascent))
                y += size.height + _GAP
        else:
            baseline = top + max(size.ascent for size in sizes)
            left = 0.0
            for latex, size in zip(equation.formulas, sizes, strict=True):
                formulas.append((latex, left, baseline))
                width = max(width, left + size.width)
                left += size.width + _BESIDE
            top = baseline + max(size.descent for size in sizes) + 2
            height = PITCH + numbers
        terms += _placed(equation, extent, indent, middle=top + (height + PITCH) / 2)
        width = max(width, terms[-1].right)
        top += height + _GAP
        rules.append(top - _GAP / 2)
    return _Layout(extent, 1.0, formulas, terms, rules, width, top)


def _placed(equation: Equation, extent: _Extent, left: float, middle: float) -> list[_PlacedTerm]:
    placed = []
    for term in equation.terms:
        if term.sign:
            left += _SIGN
        right = left
        columns = []
        for index, cell in enumerate(term.cells[0]):
            if isinstance(cell, str):
                right += text_width(cell)
            else:
                right += _ONES if term.has_ones and not index else extent.cell + _PADDING
            columns.append(right)
        if not term.is_scalar:
            right += _PADDING + (_DOTS if term.has_more_columns else 0)
        placed.append(_PlacedTerm(left, middle, _height(term), columns, right))
        left = right
    return placed


def _draw_frame(canvas: Canvas, term: Matrix, place: _PlacedTerm) -> None:
    """All of a term but its numbers."""
    muted = canvas.theme.muted
    top = place.middle - place.height / 2
    bottom = top + place.height
    canvas.text(term.sign, (place.left - _SIGN / 2, place.middle), canvas.theme.ink, (0.5, 0.5))
    canvas.text(term.name.text, ((place.left + place.right) / 2, top - PITCH / 2), muted, (0.5, 0.5))
    if term.is_scalar:
        return
    for edge, lip in ((place.left, place.left), (place.right - 1, place.right - _PADDING)):
        canvas.rule(edge, top, 1, place.height, muted)
        canvas.rule(lip, top, _PADDING, 1, muted)
        canvas.rule(lip, bottom - 1, _PADDING, 1, muted)
    if term.has_more_rows:
        for right in place.columns:
            canvas.text("⋮", (right, bottom - PITCH / 2 - 1), muted, (1, 0.5))
    if term.has_more_columns:
        canvas.text("…", (place.right - _PADDING, top + PITCH / 2), muted, (1, 0.5))
