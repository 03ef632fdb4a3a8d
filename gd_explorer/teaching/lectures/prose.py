"""A page's words as blocks, from a very little Markdown. The window, PDF and PowerPoint all set the same blocks."""

import re
from dataclasses import dataclass
from typing import Literal

from gd_explorer.teaching.lectures.lecture import Page, Prediction, Text, said

Kind = Literal["text", "title", "label", "formula"]
Tone = Literal["ink", "muted", "accent", "right", "wrong"]

_ITEM = re.compile(r"\s*(?:[-*]|(\d{1,3}\.))\s+(.*)")
HAN = "\u3000-\u9fff\uff00-\uffef"


@dataclass(frozen=True)
class Block:
    spans: tuple[str, ...]  # plain and bold by turns
    kind: Kind = "text"
    tone: Tone = "ink"
    marker: str = ""  # hangs to the left, as a bullet does

    @property
    def text(self) -> str:
        return "".join(self.spans)


def line(text: str, kind: Kind = "text", tone: Tone = "ink") -> Block:
    """One block, shown as typed."""
    return Block((" ".join(text.split()),), kind, tone)


def blocks_of(text: Text, tone: Tone = "ink") -> list[Block]:
    blocks = []
    for paragraph in re.split(r"\n\s*\n", said(text).strip()):
        pieces: list[tuple[str, list[str]]] = [("", [])]  # a marker, and its lines
        for row in paragraph.splitlines():
            if item := _ITEM.fullmatch(row):
                pieces.append((item[1] or "•", [item[2]]))
            else:
                pieces[-1][1].append(row)
        blocks += [Block(_spans("\n".join(rows)), "text", tone, marker) for marker, rows in pieces if rows]
    return blocks


def _spans(text: str) -> tuple[str, ...]:
    text = "\n".join(row.strip() for row in text.splitlines())
    text = re.sub(f"(?<=[{HAN}])\n(?=[{HAN}])", "", text).replace("\n", " ")  # Chinese has no spaces
    text = re.sub(r" ([=≈]) ", "\u00a0\\1\u00a0", text)  # a number stays with its name
    return tuple(re.split(r"\*\*(?=\S)(.+?)\*\*", text))


def body_of(page: Page) -> list[Block]:
    return [*blocks_of(page.text), *(Block((said(formula),), "formula") for formula in page.formulas)]


def choices_of(prediction: Prediction, revealed: bool, chosen: int | None = None) -> list[Block]:
    """Lettered, so that a room can call them out. `chosen` counts from 1."""
    blocks = []
    for number, choice in enumerate(prediction.choices, 1):
        tone: Tone = "right" if number == prediction.answer else "wrong" if number == chosen else "muted"
        marker = {"right": "✓", "wrong": "✗"}.get(tone if revealed else "", "ABCDEF"[number - 1])
        blocks.append(Block(_spans(said(choice)), "text", tone if revealed else "ink", marker))
    return blocks
