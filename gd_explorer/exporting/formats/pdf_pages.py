"""A vector PDF that is painted page by page. Qt writes into memory, because it keeps quiet about a full disk."""

import math
from pathlib import Path
from typing import Self

from PySide6.QtCore import QMarginsF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from gd_explorer.exporting.formats.stills import memory_file


class PdfPages:
    """Writes its file at the end of a `with` block, if it has a page and nothing went wrong."""

    def __init__(self, path: Path, title: str) -> None:
        self.count = 0
        self._path = path
        self._buffer = memory_file()
        self._writer = QPdfWriter(self._buffer)
        self._writer.setTitle(title)
        self._writer.setCreator("gd-explorer")
        self._writer.setResolution(144)  # 1080p is then as large as a PowerPoint slide
        self._painter = QPainter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if self.count:
            self._painter.end()
        if self.count and not failure:
            self._path.write_bytes(self._buffer.data().data())

    def add(self, width: float, height: float) -> QPainter:
        """Begin a page of so many pixels. Returns the painter."""
        points = QSizeF(math.ceil(width / 2), math.ceil(height / 2))
        self._writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        self._writer.setPageMargins(QMarginsF())
        if self.count:
            self._writer.newPage()
        else:
            self._painter.begin(self._writer)
        self.count += 1
        self._painter.resetTransform()
        return self._painter
