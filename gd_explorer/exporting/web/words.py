"""Prose, formulas and the worked line, as data. The player sets them as text, and never reads them as HTML."""

from collections.abc import Callable, Iterable

from gd_explorer.base.i18n import _, labeled
from gd_explorer.base.inline_maths import math_pieces
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.web import paths
from gd_explorer.figures.readouts import numbers_at
from gd_explorer.plotting import formula
from gd_explorer.plotting.prose_column import typeset_with_words
from gd_explorer.teaching.lectures.prose import ProseBlock
from gd_explorer.teaching.worked_step.one_line import OneLine

Record = dict[str, object]
LineAt = Callable[[int], list[tuple[str, str, str]]]  # a step's cells, each a muted, a plain and a strong part

_MOST_MOVES = 3  # parameters in the worked line


def blocks(prose: Iterable[ProseBlock]) -> list[Record]:
    return [{"kind": block.kind, "marker": block.marker, "spans": spans(block)} for block in prose]


def spans(block: ProseBlock) -> list[Record]:
    if block.kind == "formula":
        return [_maths(block.text, inline=False)]
    found: list[Record] = []
    for index, span in enumerate(block.spans):
        for place, piece in enumerate(math_pieces(span)):
            if place % 2:
                found.append(_maths(piece, inline=True))
            elif piece:
                found.append({"text": piece, "bold": index % 2 == 1})
    return found


def _maths(latex: str, inline: bool) -> Record:
    try:
        shape = typeset_with_words(latex, inline)
    except Exception:  # the typesetter has no error of its own; what it cannot parse is shown as typed
        return {"text": f"${latex}$" if inline else latex}
    box = (0, -shape.ascent, shape.width, shape.height)
    return {
        "text": latex,
        "path": paths.of_outline(shape.outline),
        "box": [round(length * paths.OUTLINE_UNITS) for length in box],
        "em": formula.SIZE * paths.OUTLINE_UNITS,
    }


def worked_line(solution: Solution) -> LineAt | None:
    """The step in arithmetic. Where no run takes a step, the numbers that it stands at."""
    if solution.morphs:
        return None
    if not solution.last_step:
        return standing_line(solution)
    line = OneLine(solution)

    def line_at(step: int) -> list[tuple[str, str, str]]:
        moves = line.moves(step, _MOST_MOVES)
        caption = line.caption(step)
        if len(solution.runs) > 1:
            caption += f" · {solution.name}"
        cells = [(caption, "", "")]
        cells += [("", str(move).removesuffix(move.after), move.after) for move in moves]
        if others := solution.objective.parameters - len(moves):
            cells.append((_("and {count} more").format(count=others), "", ""))
        return [*cells, (line.losses(step), "", "")]

    return line_at


def standing_line(solution: Solution) -> LineAt:
    """The parameters and the loss, which say nothing of the next step."""
    return lambda step: [("", text, "") for text in numbers_at(solution, step)]


def verdict_on(solution: Solution, with_cure: bool) -> str:
    """How the chosen run ends."""
    if solution.morphs or not solution.last_step:
        return ""
    symbols = solution.scene.view.symbols
    verdict = solution.run.explained(symbols) if with_cure else solution.run.judgement.sentence(symbols)
    return labeled(solution.name, verdict) if len(solution.runs) > 1 else verdict
