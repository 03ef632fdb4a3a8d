"""The step's matrix form, as text or LaTeX to paste elsewhere."""

from gd_explorer.base.formatting import in_columns, steady
from gd_explorer.base.i18n import labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.expression.writing import number_as_latex
from gd_explorer.teaching.worked_step.matrix_form import Equation, Matrix, MatrixForm
from gd_explorer.teaching.worked_step.worked import Worked

_ROWS = 10
_PARAMETERS = 8  # amsmath's matrices have at most ten columns
_DIGITS = 8
_LATEX = {"−": "-", "·": r"\cdot", "⊙": r"\odot", "→": r"\to", "⋮": r"\vdots", "…": r"\cdots"}


def _at(solution: Solution, step: int) -> tuple[str, list[Equation], list[str]]:
    """The caption, the equations and the code, for a step of the timeline."""
    own = solution.own_step(step)
    worked = Worked(solution, own)
    form = MatrixForm(worked)
    return worked.replays.caption(own), form.equations(own, _ROWS, _PARAMETERS), form.code()


def _written(term: Matrix) -> list[list[str]]:
    rows = [[cell if isinstance(cell, str) else steady(cell, _DIGITS) for cell in row] for row in term.cells]
    if term.has_more_rows:
        rows.append(["⋮" for _cell in rows[0]])
    if term.has_more_columns:
        rows = [[*row, "…"] for row in rows]
    return rows


def _term_text(term: Matrix, height: int) -> list[str]:
    """Its name, and `height` lines beneath, all of one width."""
    lines = in_columns(_written(term))
    if not term.is_scalar:
        lines = [f"[{line}]" for line in lines]
    lines = [term.name.text, *lines, *("" for _row in range(height - len(lines)))]
    width = max(map(len, lines))
    return [f" {term.sign if index == 1 else '':1} {line:^{width}}" for index, line in enumerate(lines)]


def matrices_text(solution: Solution, step: int) -> str:
    caption, equations, code = _at(solution, step)
    lines = [labeled(solution.name, caption)]
    for equation in equations:
        height = max(len(_written(term)) for term in equation.terms)
        columns = [_term_text(term, height) for term in equation.terms]
        lines += ["", equation.caption, *("".join(row).rstrip() for row in zip(*columns, strict=True))]
    return "\n".join([*lines, "", *code]) + "\n"


def _term_latex(term: Matrix) -> str:
    rows = (" & ".join(_LATEX.get(cell) or number_as_latex(cell) for cell in row) for row in _written(term))
    body = r" \\ ".join(rows)
    if not term.is_scalar:
        body = rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    if term.name.latex:
        body = rf"\overset{{{term.name.latex}}}{{{body}}}"
    return f"{_LATEX.get(term.sign, term.sign)} {body}".lstrip()


def matrices_latex(solution: Solution, step: int) -> str:
    caption, equations, code = _at(solution, step)
    lines = [f"% {caption}"]
    for equation in equations:
        formulas = r",\quad ".join(equation.formulas) + r" \\"
        lines += [f"% {equation.caption}", r"\begin{gather*}", formulas, *map(_term_latex, equation.terms)]
        lines.append(r"\end{gather*}")
    return "\n".join([*lines, *(f"% {line}" for line in code)]) + "\n"
