"""A typed formula cut into numbers, names and signs, each with its place in the text."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣʸ"
_FRACTIONS = "½⅓⅔¼¾"
_LOOKALIKES = {
    "*": "·⋅∙•×∗",
    "-": "−–—‐",
    "/": "÷∕⁄",
    "^": "ˆ",
    "|": "∣│",
    ".": "。",
    "[": "【",
    "]": "】",
    " ": "$\u200b",
}
_PLAIN = {lookalike: sign for sign, lookalikes in _LOOKALIKES.items() for lookalike in lookalikes}
_SPELLED = {"π": "pi", "θ": "theta", "√": "sqrt", "**": "^", "\\cdot": "*", "\\times": "*"}
_PIECE = re.compile(
    rf"""(?P<blank>\s+|\\[,;!\ ]|\\left|\\right|(?:np|numpy|math|torch)\.(?=[a-z]))
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)
    |(?P<sign>\*\*|\\cdot|\\times|[-+*/^()\[\]{{}}|,])
    |(?P<word>\\?[a-z]+|[πθ√])
    |(?P<raised>[{_RAISED}]+)
    |(?P<fraction>[{_FRACTIONS}])""",
    re.VERBOSE,
)
_INDEX = re.compile(r"_?([0-9]+)|_\{([0-9]+)\}")


class FormulaError(InputError):
    """A mistake in a typed formula. The message quotes the formula round it; `reason` is the same without that."""

    def __init__(self, reason: str, text: str, start: int, end: int) -> None:
        self.reason = reason
        self.start = start  # the characters at fault are text[start:end]
        self.end = end
        excerpt = " ".join(f"{text[max(start - 30, 0) : start]}▸{text[start : start + 30]}".split())
        message = _("{reason} See character {place} of the formula: {excerpt}")
        super().__init__(message.format(reason=reason, place=start + 1, excerpt=excerpt), key="data.formula")


class Token(NamedTuple):
    kind: Literal["number", "name", "sign", "end"]
    text: str
    start: int
    end: int


def plain_text(text: str) -> str:
    """The text in small ASCII letters and signs where it has lookalikes. Every character keeps its place."""
    return "".join(map(_plain_character, text))


def _plain_character(character: str) -> str:
    if character in _RAISED:
        return character
    usual = unicodedata.normalize("NFKC", character).lower()
    return _PLAIN.get(usual, usual) if len(usual) == 1 else character


def tokens_of(text: str, first: int, words: Collection[str]) -> list[Token]:
    """The tokens from `first` on, and one for the end. Letters that run together are cut into `words`."""
    plain = plain_text(text)
    tokens: list[Token] = []
    place = first
    while place < len(plain):
        piece = _PIECE.match(plain, place)
        if not piece:
            raise FormulaError(_("A formula cannot hold “{text}”.").format(text=text[place]), text, place, place + 1)
        place = piece.end()
        spelled = _SPELLED.get(piece[0], piece[0])
        match piece.lastgroup:
            case "number":
                tokens.append(Token("number", spelled, *piece.span()))
            case "sign":
                tokens.append(Token("sign", spelled, *piece.span()))
            case "word":
                tokens += _names(text, piece, words)
                index = _INDEX.match(plain, place)
                if index and _takes_index(tokens[-1].text, index, words):
                    place = index.end()
                    tokens[-1] = tokens[-1]._replace(text=tokens[-1].text + (index[1] or index[2]), end=place)
            case "raised":
                tokens.append(Token("sign", "^", *piece.span()))
                tokens += _bracketed(piece, words)
            case "fraction":
                tokens += _bracketed(piece, words)
    return [*tokens, Token("end", "", len(text), len(text))]


def _takes_index(name: str, index: re.Match[str], words: Collection[str]) -> bool:
    """Whether the digits belong to the name, as in w1 and log10, and are no argument, as in sin3x."""
    return name + (index[1] or index[2]) in words


def _names(text: str, word: re.Match[str], words: Collection[str]) -> Iterator[Token]:
    if word[0] in _SPELLED:
        yield Token("name", _SPELLED[word[0]], *word.span())
        return
    start = word.start() + word[0].startswith("\\")
    while start < word.end():
        fitting = [each for each in words if word.string.startswith(each, start, word.end())]
        if not fitting:
            reason = _("“{name}” is not a known variable or function.").format(name=text[word.start() : word.end()])
            raise FormulaError(reason, text, *word.span())
        name = max(fitting, key=len)
        yield Token("name", name, start, start + len(name))
        start += len(name)


def _bracketed(piece: re.Match[str], words: Collection[str]) -> list[Token]:
    """What a raised run or a fraction such as ½ stands for, in brackets, all at its place."""
    spelled = unicodedata.normalize("NFKC", piece[0])
    tokens = tokens_of(f"({spelled})", 0, {*words, "x", "y"})[:-1]
    return [token._replace(start=piece.start(), end=piece.end()) for token in tokens]
