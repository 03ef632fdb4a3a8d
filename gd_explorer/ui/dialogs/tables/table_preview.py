"""What a table gives with some columns and a way of reading it, and the scatter that shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gd_explorer.analysis.point_edits import points_of
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.dataset import Label
from gd_explorer.engine.solution import Solution
from gd_explorer.figures.board import Board, LayerCaches
from gd_explorer.files import sources
from gd_explorer.files.tables import ROW, Table, read_table
from gd_explorer.plotting.theme import Theme
from gd_explorer.scene.schema import Data, File, Model, Run, Scene
from gd_explorer.scene.validation import check
from gd_explorer.scene.view import View
from gd_explorer.ui.dialogs.tables.table_pairs import Scatters


@dataclass
class TablePreview:
    """As much of a table as could be worked out. It has either a solution or an error."""

    table: Table | None = None
    x: tuple[str, ...] = ()
    y: str = ""
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    scatters: Scatters = field(default_factory=dict)
    report: str = ""
    left_out: tuple[int, ...] = ()
    classes: tuple[Label, Label] | None = None  # the values of y, if it has two
    solution: Solution | None = None  # of the data alone
    error: InputError | None = None

    def columns_of(self, *variables: str) -> set[str]:
        """The table's columns that these are made from: “kind” for “kind=oak”."""
        return set(map(self.table.variables.column_of, variables)) if self.table else set()


def preview_of(asked: File, pasted: str | None, as_classes: bool, progress: Progress) -> TablePreview:
    """`asked` has the columns and the reading. The rows are the pasted text's, or else its file's.

    `as_classes` says how to fit a y that has two values.
    """
    preview = TablePreview()
    try:
        if pasted is None:
            table, fingerprint = sources.table_of(asked, progress)
        else:
            reading = replace(asked.reading, encoding="utf-8")
            table = read_table(pasted.encode("utf-8", "replace"), _("the pasted text"), reading, progress)
        preview.table = table
        preview.groups = table.groups
        preview.scatters = table.scatters
        # Columns that another way of reading has renamed give way to the suggestion.
        x = list(dict.fromkeys(filter(None, map(table.variables.nearest, asked.x))))
        y = asked.y if asked.y and table.variables.has(asked.y) else None
        if not x and len(table.usable) == 1 and y in (None, *table.usable) and not table.variables.two_words:
            x = [ROW]
        preview.x, preview.y = table.suggest(x, y)
        chosen = table.select(preview.x, preview.y)
        preview.report = chosen.report
        preview.left_out = chosen.left_out
        data: Data
        if pasted is None:
            data = replace(asked, x=chosen.columns[0], y=preview.y, sha256=fingerprint)
        else:
            data = points_of(chosen.x, chosen.y, chosen.x_names, chosen.y_name, chosen.labels)
        scene = Scene(data, runs=(Run(max_steps=0),), view=View(panels=("fit",), layers=("data", "best-fit")))
        solution = sources.solve(check(scene), progress=progress)
        assert solution.regression
        dataset = solution.regression.dataset
        preview.classes = dataset.two_values if dataset.suggests_classes else None
        if preview.classes and as_classes:
            solution = sources.solve(replace(scene, model=Model(loss="logistic")), solution, progress)
        preview.solution = solution
    except InputError as error:
        preview.error = error
    return preview


class TableScatter(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.solution: Solution | None = None
        self._board: Board | None = None
        self._caches: LayerCaches = {}
        self.setMinimumSize(380, 220)

    def show_solution(self, solution: Solution | None) -> None:
        self.solution = solution
        self._board = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.theme.paper)
            if self.solution:
                if not self._board or self._board.rect != self.rect():
                    self._board = Board(self.solution, self.rect(), self.theme, on_screen=True)
                self._board.paint(painter, 0, self._caches)
