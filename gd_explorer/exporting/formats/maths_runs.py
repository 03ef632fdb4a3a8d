"""Simple maths, such as x^{(i)} or \\theta_0 := 1, as runs of text that an office program can set and edit."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from gd_explorer.exporting.formats.latex import SYMBOLS, NeedsDrawing

_TOKEN = re.compile(r"\\(?:text|mathrm)\{([^{}\\]*)\}|\\hat\s*\{?([A-Za-z])(?:(?<=\{.)\})?|\\[A-Za-z]+|\\.|:=|\S")
_SIGNS = (
    {command: sign for sign, command in reversed(SYMBOLS.items())}
    | {r"\epsilon": "ε", r"\leq": "≤", r"\geq": "≥", r"\neq": "≠", r"\rightarrow": "→", r"\gets": "←", "'": "′"}
    | {r"\cdots": "⋯", r"\dots": "…", r"\ldots": "…", r"\top": "T", r"\|": "‖", r"\%": "%", r"\quad": "\u2003"}
    | {r"\,": "\u2009", r"\;": " ", "\\ ": " ", r"\{": "{", r"\}": "}"}
    | {"\\" + name: name + "\u2009" for name in ("log", "ln", "exp", "sin", "cos", "min", "max")}
)
_SPACED = {*"=+−<>≤≥≠≈←→↔⇒∈∝×·±", ":="}
_LEVELS = {"^": 1, "_": -1}


class MathsRun(NamedTuple):
    text: str
    italic: bool
    level: int  # 1 for a superscript, and -1 for a subscript


def runs_of(latex: str) -> list[MathsRun]:
    """Raises NeedsDrawing for what stacks, such as a fraction, a root, or a script within or over another."""
    tokens = _TOKEN.finditer(latex)
    runs: list[MathsRun] = []
    follows_script = False
    for found in tokens:
        if found[0] in _LEVELS:
            if follows_script:
                raise NeedsDrawing(latex)
            runs += [_run(each, _LEVELS[found[0]]) for each in _argument(tokens)]
        elif found[0] not in "{}":
            run = _run(found, 0)
            has_operand = bool(runs) and runs[-1].text.strip() not in {*_SPACED, *"([,"}
            if run.text in _SPACED and has_operand:
                run = run._replace(text=f"\u00a0{run.text} ")
            runs.append(run._replace(text=", ") if run.text == "," else run)
        follows_script = found[0] in _LEVELS
    return runs


def _argument(tokens: Iterator[re.Match[str]]) -> list[re.Match[str]]:
    """The next token, or those of the next group."""
    first = next(tokens, None)
    if first and first[0] != "{":
        return [first]
    group: list[re.Match[str]] = []
    for found in tokens:
        if found[0] == "}":
            return group
        group.append(found)
    raise NeedsDrawing("{")


def _run(found: re.Match[str], level: int) -> MathsRun:
    if found[1] is not None:
        return MathsRun(found[1], False, level)
    if found[2]:
        return MathsRun(unicodedata.normalize("NFC", found[2] + "\u0302"), True, level)
    if found[0] not in _SIGNS and found[0][0] in "\\{}^_&":
        raise NeedsDrawing(found[0])
    text = _SIGNS.get(found[0], found[0])
    return MathsRun(text, len(text) == 1 and (text.islower() or "A" <= text <= "Z"), level)
