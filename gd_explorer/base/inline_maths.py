"""Telling LaTeX between dollar signs, such as $x^{(i)}$, from money, such as $5 and $10."""

import re

# The dollars hug the maths. One that follows a word or leads a number is money, as is one that stands for a unit: ($).
_OPENING = r"(?<![\\$A-Za-z0-9])\$(?![\s$),.;/])"
_CLOSING = r"(?<![\s(])\$(?!−?[0-9]|\{)"
MATHS = _OPENING + r"((?:\\.|[^$\\\n]|\n(?![ \t]*\n)){1,1000}?)" + _CLOSING  # within one paragraph

_MATHS = re.compile(MATHS)


def math_pieces(text: str) -> list[str]:
    """The text as words and LaTeX by turns, beginning and ending with words. In the words, \\$ is a dollar sign."""
    pieces = _MATHS.split(text)
    pieces[::2] = [words.replace("\\$", "$") for words in pieces[::2]]
    pieces[1::2] = [" ".join(latex.split()) for latex in pieces[1::2]]
    return pieces
