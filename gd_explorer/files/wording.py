"""How a file was written by hand, kept apart from the file so that it can follow Undo and outlive any save."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gd_explorer.files.toml_edits import split_at


@dataclass(frozen=True)
class Wording:
    """The text that saving revises: comments, order and spelling."""

    head: str = ""  # all of a scene, or what comes before a lecture's pages
    pages: tuple[str, ...] = ()  # in the order that the pages have now
    newline: str = "\n"

    @classmethod
    def of(cls, text: str) -> "Wording":
        head, pages = split_at(text.removeprefix("\ufeff").replace("\r\n", "\n"), "pages")
        return cls(head, tuple(pages), "\r\n" if "\r\n" in text else "\n")

    def __bool__(self) -> bool:
        return bool(self.head) or any(self.pages)

    @property
    def text(self) -> str:
        return self.head + "".join(self.pages)

    def page(self, index: int | None) -> str:
        """The text of a page, which is empty for one that no file has held."""
        if index is None or index >= len(self.pages):
            return ""
        return self.pages[index]

    def reordered(self, order: Iterable[int | None]) -> "Wording":
        return replace(self, pages=tuple(self.page(index) for index in order))
