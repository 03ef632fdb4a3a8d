"""How each run ended, as a table."""

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.verdict import VERDICTS
from gd_explorer.figures.figure import Figure, Pointer
from gd_explorer.plotting.canvas import Canvas
from gd_explorer.plotting.text import elided
from gd_explorer.plotting.theme import TEXT, text_width
from gd_explorer.scene.edits import Changes


class Results(Figure):
    panel = "results"
    title = N_("Results")
    moves = False

    def subtitle(self, step: int) -> str:
        return _("best possible {loss}").format(loss=number(self.objective.best_loss))

    def _pitch(self, canvas: Canvas) -> float:
        return min(canvas.rect.height() / (len(self.solution.shown) + 1), 26)

    def draw_backdrop(self, canvas: Canvas) -> None:
        theme, order, pitch = canvas.theme, sorted(self.solution.shown), self._pitch(canvas)
        runs, size = [self.solution.runs[index] for index in order], max(min(TEXT, int(pitch)), 6)
        columns = [
            (_("Verdict"), *(_(VERDICTS[run.verdict]) for run in runs)),
            (_("Steps"), *(f"{run.steps:,}" for run in runs)),
            (_("Epochs"), *(number(run.epochs(run.steps), 4) for run in runs)),
            (_("Loss"), *(number(run.loss[-1], 2 if run.verdict == "diverged" else 6) for run in runs)),
        ]
        widths = [max(text_width(cell, size) for cell in column) + 14 for column in columns]
        names = [_("Run"), *(self.solution.names[index] for index in order)]
        name_width = max(text_width(name, size) for name in names) + 40
        # Names matter more than counts. Without mini-batches an epoch is a step, so epochs are the first to go.
        spare = (1, 1) if any(run.batches for run in runs) else (2, 1)
        for count, column in enumerate(spare):
            crowded = min(name_width - 20, canvas.rect.width() / 2) + sum(widths) > canvas.rect.width()
            if crowded or not (count or self.solution.regression):
                del columns[column], widths[column]
        name_width = min(name_width, canvas.rect.width() - sum(widths))
        right = canvas.left + name_width + sum(widths)
        for row, name in enumerate(names):
            y, x = canvas.top + pitch * (row + 0.5), canvas.left + name_width
            colour = theme.ink if row else theme.muted
            canvas.line((canvas.left, y + pitch / 2), (right, y + pitch / 2), theme.grid if row else theme.rule)
            if row:
                canvas.marker((canvas.left + 6, y), theme.run(order[row - 1]), 4.5, theme.marker(order[row - 1]))
            canvas.text(
                elided(name, max(name_width - 20, 0), size, middle=True), (canvas.left + 18, y), colour, size=size
            )
            tone = theme.alarm if row and runs[row - 1].verdict == "diverged" else colour
            canvas.text(columns[0][row], (x + 8, y), tone, size=size)
            for place, cells in enumerate(columns[1:], 2):
                canvas.text(cells[row], (x + sum(widths[:place]), y), colour, (1, 0.5), size)

    def click(self, canvas: Canvas, pointer: Pointer) -> Changes | None:
        row = int((pointer.position[1] - canvas.top) // self._pitch(canvas)) - 1
        return {"view.run": sorted(self.solution.shown)[row]} if 0 <= row < len(self.solution.shown) else None
