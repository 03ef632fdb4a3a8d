"""Painting the board on screen, with whatever is not ready yet faded."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from gd_explorer.base.i18n import _
from gd_explorer.figures.board import Board, LayerCaches
from gd_explorer.plotting.theme import font, translucent
from gd_explorer.ui.board.layouts import BoardLayouts


class BoardPicture:
    def __init__(self, layouts: BoardLayouts) -> None:
        self.outdated = False  # during a long solve, the picture is of the scene before
        self._layouts = layouts
        self._caches: LayerCaches = {}
        self._key = QImage()
        self._key_shows: object = None

    def paint(self, painter: QPainter, board: Board, step: int, exposed: QRegion, remarks: dict[str, str]) -> None:
        """`remarks` stand in for the subtitles of some panels."""
        paper = self._layouts.theme.paper
        for name in self._caches.keys() - board.places.keys():
            del self._caches[name]
        if board.rect != self._layouts.rect:
            painter.fillRect(self._layouts.rect, paper)
        if exposed.intersects(board.key_rect):
            self._paint_key(painter, board)
        for name, place in board.places.items():
            if not exposed.intersects(place.rect):
                continue
            if place.panel:
                board.paint_panel(painter, name, step, self._caches, remarks.get(name, ""))
            else:
                self._paint_waiting(painter, name, place.rect)
        if self.outdated:
            painter.fillRect(self._layouts.rect, QColor(translucent(paper, 0.65)))

    def _paint_key(self, painter: QPainter, board: Board) -> None:
        """Paint the key to the runs from a picture, as few edits change it."""
        ratio = painter.device().devicePixelRatioF()
        shows = (board.solution.names, sorted(board.solution.shown), board.key_rect, board.theme, board.scale, ratio)
        if shows != self._key_shows:
            self._key_shows = shows
            self._key = QImage(board.key_rect.size() * ratio, QImage.Format.Format_RGB32)
            self._key.setDevicePixelRatio(ratio)
            self._key.fill(board.theme.paper)
            with QPainter(self._key) as on_picture:
                on_picture.translate(-board.key_rect.topLeft())
                board.paint_key(on_picture)
        painter.drawImage(board.key_rect.topLeft(), self._key)

    def _paint_waiting(self, painter: QPainter, name: str, rect: QRect) -> None:
        """Paint what stands in for a panel whose study is at work, or was refused."""
        layouts = self._layouts
        painter.fillRect(rect, layouts.theme.paper)
        if name in self._caches and not layouts.refusal:
            self._caches[name].paint_last(painter, rect)
            if not layouts.wait_is_noticed:
                return
        painter.fillRect(rect, QColor(translucent(layouts.theme.paper, 0.8)))
        painter.setPen(layouts.theme.muted)
        painter.setFont(font())
        text = layouts.refusal or _("Working… {share:.0%}").format(share=layouts.fraction)
        painter.drawText(rect.adjusted(20, 0, -20, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
