"""A page's words as blocks, from a very little Markdown. The window, PDF and PowerPoint all set the same blocks."""

import re
from dataclasses import dataclass
from typing import Literal

from gd_explorer.teaching.lectures.lecture import CHOICE_LETTERS, Page, Prediction, Text, in_language

Kind = Literal["text", "title", "label", "formula"]
Tone = Literal["ink", "muted", "accent", "right", "wrong"]

_ITEM = re.compile(r"\s*(?:[-*]|(\d{1,3}\.))\s+(.*)")
HAN = "\u3000-\u9fff\uff00-\uffef"


@dataclass(frozen=True)
class ProseBlock:
    spans: tuple[str, ...]  # plain and bold by turns
    kind: Kind = "text"
    tone: Tone = "ink"
    marker: str = ""  # hangs to the left, as a bullet does

    @property
    def text(self) -> str:
        return "".join(self.spans)


def line(text: str, kind: Kind = "text", tone: Tone = "ink") -> ProseBlock:
    """One block, shown as typed."""
    return ProseBlock((" ".join(text.split()),), kind, tone)


def blocks_of(text: Text, tone: Tone = "ink") -> list[ProseBlock]:
    """A block for each paragraph and each item of a list."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n", in_language(text).strip()):
        pieces: list[tuple[str, list[str]]] = [("", [])]  # a marker, and its lines
        for row in paragraph.splitlines():
            if item := _ITEM.fullmatch(row):
                pieces.append((item[1] or "•", [item[2]]))
            else:
                pieces[-1][1].append(row)
        blocks += [ProseBlock(_spans("\n".join(rows)), "text", tone, marker) for marker, rows in pieces if rows]
    return blocks


def _spans(text: str) -> tuple[str, ...]:
    """The text on one line, cut into plain and bold by turns."""
    text = "\n".join(row.strip() for row in text.splitlines())
    text = re.sub(f"(?<=[{HAN}])\n(?=[{HAN}])", "", text).replace("\n", " ")  # Chinese has no spaces
    text = re.sub(r" ([=≈]) ", "\u00a0\\1\u00a0", text)  # a number stays with its name
    return tuple(re.split(r"\*\*(?=\S)(.+?)\*\*", text))


def body_of(page: Page) -> list[ProseBlock]:
    """The page's text, then its formulas. Its line leads where there is no text, or no picture to stand over."""
    lead = blocks_of(page.line) if page.show == "words" or not in_language(page.text) else []
    formulas = (ProseBlock((in_language(formula),), "formula") for formula in page.formulas)
    return [*lead, *blocks_of(page.text), *formulas]


def choices_of(prediction: Prediction, revealed: bool, chosen: int | None = None) -> list[ProseBlock]:
    """The choices, lettered so that a room can call them out. `chosen` counts from 1."""
    blocks = []
    for number, choice in enumerate(prediction.choices, 1):
        tone: Tone = "muted" if revealed else "ink"
        marker = CHOICE_LETTERS[number - 1]
        if revealed and number == prediction.answer:
            tone = "right"
            marker = "✓"
        elif revealed and number == chosen:
            tone = "wrong"
            marker = "✗"
        blocks.append(ProseBlock(_spans(in_language(choice)), "text", tone, marker))
    return blocks
