"""The worked step in full, as text or LaTeX to paste elsewhere."""

from gd_explorer.base.formatting import in_columns, steady
from gd_explorer.base.i18n import _, labeled
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.expression.writing import as_latex_arithmetic, number_as_latex
from gd_explorer.teaching.worked_step.lines import Line, losses_of, result_of, working_of
from gd_explorer.teaching.worked_step.matrix_copying import matrices_latex, matrices_text
from gd_explorer.teaching.worked_step.matrix_form import shows_matrices
from gd_explorer.teaching.worked_step.observed import RULE_UNKNOWN, observed_table
from gd_explorer.teaching.worked_step.replays import Replays
from gd_explorer.teaching.worked_step.worked import RowsColumn, Worked

_ROWS = 10
_DIGITS = 8


def _table_of(numbers: list[int], columns: list[RowsColumn]) -> list[list[str]]:
    """Rows of text: the heads, the data's rows, and the sums."""
    heads = ["i", *(column.name.text for column in columns)]
    rows = [[str(number), *(steady(each.cells[k], _DIGITS) for each in columns)] for k, number in enumerate(numbers)]
    sums = ["Σ", *("" if column.total is None else steady(column.total, _DIGITS) for column in columns)]
    return [heads, *rows, sums]


def _aligned(table: list[list[str]]) -> list[str]:
    return [f"  {line}".rstrip() for line in in_columns(table)]


def _observed_text(solution: Solution, own: int) -> str:
    table = _aligned(observed_table(solution, own, _DIGITS))
    return "\n".join([labeled(solution.name, Replays(solution.run).caption(own)), "", *table, "", _(RULE_UNKNOWN), ""])


def _observed_latex(solution: Solution, own: int) -> str:
    view = solution.scene.view
    names = [*(spelling(name).latex for name in solution.objective.parameter_names(view.notation)), view.symbols.loss]
    _heads, *rows = observed_table(solution, own, _DIGITS)
    lines = [
        rf"{name} : {number_as_latex(before)} \to {number_as_latex(after)}"
        for name, (_name, before, after, *_others) in zip(names, rows, strict=True)
    ]
    caption = Replays(solution.run).caption(own)
    return "\n".join([f"% {caption}", r"\begin{gather*}", " \\\\\n".join(lines), r"\end{gather*}", ""])


class _Copy:
    """The chosen run at a step of the timeline."""

    def __init__(self, solution: Solution, step: int) -> None:
        own = solution.own_step(step)
        worked = Worked(solution, own)
        self.stages = worked.stages
        self.values = worked.values(own)
        self.caption = worked.replays.caption(own)
        self.columns: list[RowsColumn] = []
        self.table: list[list[str]] = []
        if solution.regression:
            weights = list(range(solution.objective.weights))
            numbers, self.columns = worked.first_rows(own, _ROWS, weights, self.values)
            self.table = _table_of(numbers, self.columns)
            if self.values["batch"] > _ROWS:
                self.table.insert(-1, ["…", *("" for _column in self.columns)])

    def text_of(self, line: Line) -> str:
        parts = (working_of(line, self.values, _DIGITS), result_of(line, self.values, _DIGITS))
        return f"{line.name.text} {line.sign} " + " = ".join(filter(None, parts))

    def latex_of(self, line: Line) -> str:
        working = working_of(line, self.values, _DIGITS, as_latex_arithmetic)
        result = number_as_latex(result_of(line, self.values, _DIGITS))
        sign = "=" if line.sign == "=" else r"\leftarrow"
        return f"{line.name.latex} {sign} " + " = ".join(filter(None, (working, result)))

    def table_text(self) -> list[str]:
        return _aligned(self.table)

    def table_latex(self) -> str:
        heads = ["i", *(column.name.latex for column in self.columns)]
        marks = {"…": r"\vdots", "Σ": r"\Sigma"}
        body = [[marks.get(cell) or number_as_latex(cell) for cell in row] for row in self.table[1:]]
        rows = " \\\\\n".join(" & ".join(row) for row in (heads, *body))
        return f"\\begin{{array}}{{{'r' * len(heads)}}}\n{rows}\n\\end{{array}}"


def worked_text(solution: Solution, step: int) -> str:
    if solution.run.is_given:
        return _observed_text(solution, solution.own_step(step))
    if shows_matrices(solution):
        return matrices_text(solution, step)
    copy = _Copy(solution, step)
    lines = [labeled(solution.name, copy.caption)]
    for stage in copy.stages:
        lines += ["", stage.caption]
        if stage.kind == "rows":
            lines += copy.table_text()
        elif stage.kind == "outcome":
            lines.append(f"  {stage.lines[0].name.text} : {losses_of(copy.values, _DIGITS)}")
        else:
            lines += [f"  {copy.text_of(line)}" for line in stage.lines]
    return "\n".join(lines) + "\n"


def worked_latex(solution: Solution, step: int) -> str:
    """The worked step with its formulas, for a document that loads amsmath."""
    if solution.run.is_given:
        return _observed_latex(solution, solution.own_step(step))
    if shows_matrices(solution):
        return matrices_latex(solution, step)
    copy = _Copy(solution, step)
    lines = [f"% {copy.caption}"]
    for stage in copy.stages:
        rows = []
        if stage.formulas:
            rows.append(r",\quad ".join(stage.formulas).replace(r",\quad +", " +"))  # a long sum comes term by term
        if stage.kind == "rows":
            rows.append(copy.table_latex())
        elif stage.kind == "outcome":
            rows.append(f"{stage.lines[0].name.latex} : {number_as_latex(losses_of(copy.values, _DIGITS))}")
        else:
            rows += map(copy.latex_of, stage.lines)
        lines += [f"% {stage.caption}", r"\begin{gather*}", " \\\\\n".join(rows), r"\end{gather*}"]
    return "\n".join(lines) + "\n"
