"""A picture from the user's file: a photograph, a scan or a drawing."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QByteArray, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

if TYPE_CHECKING:
    from PySide6.QtSvg import QSvgRenderer

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".bmp", ".webp")
MOST_BYTES = 30_000_000
_KEPT_AS_IS = (b"png", b"jpeg")
_SVG = "image/svg+xml"


@dataclass(frozen=True)
class ImageFile:
    data: bytes  # as PNG, JPEG or SVG
    mime: str
    size: QSizeF
    pixels: QImage | None = None  # of all but a drawing

    def fitted(self, box: QRectF) -> QRectF:
        """Its place in the middle of the box, as large as its shape allows."""
        place = QRectF()
        place.setSize(self.size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(box.center())
        return place

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.save()
        if self.pixels is None:
            _drawing(self.data).render(painter, self.fitted(box))
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.fitted(box), self.pixels)
        painter.restore()


def read_image(path: Path) -> ImageFile:
    """The picture, upright. Raises InputError if there is none at that path."""
    try:
        status = path.stat()
        if not path.is_file() or status.st_size > MOST_BYTES:
            message = _("The picture {path} must be a file of at most {limit} MB.")
            raise InputError(message.format(path=path, limit=MOST_BYTES // 10**6), key="image", path=path)
        return _decoded(path, status.st_mtime_ns)
    except (OSError, ValueError):
        message = _("The picture {path} cannot be found or read.")
        raise InputError(message.format(path=path), key="image", path=path) from None


@lru_cache(8)
def _decoded(path: Path, _modified: int) -> ImageFile:
    data = path.read_bytes()
    if path.suffix.lower() == ".svg":
        drawing = _drawing(data)
        if drawing.isValid() and not drawing.defaultSize().isEmpty():
            return ImageFile(data, _SVG, QSizeF(drawing.defaultSize()))
    source = QBuffer()
    source.setData(data)
    reader = QImageReader(source)
    reader.setAutoTransform(True)  # a telephone notes which way is up, and leaves the pixels as they fell
    kind = bytes(reader.format().data())
    is_upright = not reader.transformation().value
    pixels = reader.read()
    if pixels.isNull():
        message = _("{path} is not a picture. Use PNG, JPEG or SVG.")
        raise InputError(message.format(path=path), key="image", path=path)
    if kind not in _KEPT_AS_IS or not is_upright:
        kind = kind if kind in _KEPT_AS_IS else b"png"
        data = _encoded(pixels, kind)
    return ImageFile(data, f"image/{kind.decode()}", QSizeF(pixels.size()), pixels)


def _drawing(data: bytes) -> "QSvgRenderer":
    from PySide6.QtSvg import QSvgRenderer  # the first screen does not need it

    return QSvgRenderer(QByteArray(data))


def _encoded(pixels: QImage, kind: bytes) -> bytes:
    buffer = QBuffer()
    pixels.save(buffer, kind.decode(), 92 if kind == b"jpeg" else -1)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
