"""A formula rewritten as a line of arithmetic with slots for numbers, such as "{beta} · {old_m} + {g}".

Nothing is calculated here. The formulas are those that the optimizers and schedules declare, so a new one is worked
out without further code.
"""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from gd_explorer.base.formatting import number, superscript

_TOKEN = re.compile(r"\\hat\{\w\}|\|\w\||(?:\\[a-z]+|[a-zA-Z])(?:_(?:\w|\\[a-z]+|\{[^}]*\}))?|\d+\.?\d*|\\[,;]|\S")
_OPENING = {"(": "(", r"\lfloor": "⌊", r"\max": "max", r"\min": "min", r"\cos": "cos"}
_CLOSING = {")": ")", r"\rfloor": "⌋"}
_BETWEEN = {"+": " + ", "-": " − ", "/": " / ", ",": ", ", r"\cdot": " · "}


def with_slots(latex: str, slots: Mapping[str, str]) -> str:
    """`slots` names the slot of each symbol. Empty if the formula has a symbol with none."""
    try:
        return _sequence(iter(_TOKEN.findall(latex)), slots)
    except KeyError:
        return ""


def _sequence(tokens: Iterator[str], slots: Mapping[str, str]) -> str:
    """Up to the brace that closes the group."""

    def argument() -> str:
        first = next(tokens)
        inner = _sequence(tokens if first == "{" else iter([first]), slots)
        return f"({inner})" if " " in inner else inner

    text, after_operand = "", False
    for token in tokens:
        times = " · " * after_operand  # a product is implied in a formula, but must be written between numbers
        if token == "}":
            break
        if token in _BETWEEN or token in _OPENING:
            text, after_operand = text + (_BETWEEN.get(token) or times + _OPENING[token]), False
        elif token in _CLOSING:
            text += _CLOSING[token]
        elif token == "^":
            power = argument()
            text += superscript(int(power)) if power.isdecimal() else "^" + power
        elif token not in (r"\,", r"\;"):
            if token == r"\frac":
                operand = f"{argument()} / {argument()}"
            elif token == r"\sqrt":
                operand = "√" + argument()
            elif token[0] == "|":
                operand = f"|{{{slots[token[1]]}}}|"
            else:
                operand = "π" if token == r"\pi" else token if token[0].isdigit() else f"{{{slots[token]}}}"
            text, after_operand = text + times + operand, True
    return text


def steady(value: float, digits: int) -> str:
    """Always so many digits, unless the number is exact with few, as a setting is: 0.999 must never read 1."""
    return number(value) if value == float(f"{value:.5g}") else number(value, digits, zeros=True)


@lru_cache(256)
def _pieces(template: str) -> list[str]:
    return re.split(r"\{(\w+)\}", template)


def filled(template: str, values: Mapping[str, Any], parameter: int, digits: int) -> str:
    """A list among the values has an entry for each parameter. Empty if a number has overflowed."""
    pieces = _pieces(template)
    text = pieces[0]
    for slot, following in zip(pieces[1::2], pieces[2::2], strict=True):
        value = values[slot][parameter] if isinstance(values[slot], list) else values[slot]
        if not math.isfinite(value):
            return ""
        if text.endswith("^"):
            text = text[:-1] + superscript(value) + following
            continue
        written = str(value) if isinstance(value, int) else steady(value, digits)
        raised, product = following.startswith(("²", "³", "⁴", "^")), "×" in written
        if (value < 0 and (raised or text.endswith(("+ ", "− ", "· ", "/ ")))) or (
            (raised and not written[-1].isdecimal()) or (product and text.endswith(("/ ", "√")))
        ):
            written = f"({written})"
        text += written + following
    return text


_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉ₜₛ₊", "-01234567890123456789ts+")
_NESTED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"  # text whose brackets match, up to two deep
_COMMANDS = str.maketrans({
    "−": "-", "′": "'", "—": r"\text{---}", "ŷ": r"\hat{y}", "·": r"\cdot ", "×": r"\times ", "→": r"\to ",
    "←": r"\leftarrow ", "∂": r"\partial ", "θ": r"\theta ", "η": r"\eta ", "ρ": r"\rho ", "π": r"\pi ",
    "Σ": r"\Sigma ", "⌊": r"\lfloor ", "⌋": r"\rfloor ", "μ": r"\mu ", "∞": r"_\infty ", "≤": r"\le ",
})  # fmt: skip


def as_latex(text: str) -> str:
    """A symbol, a number or a filled line of arithmetic, for math mode."""
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text)
    text = re.sub(rf"√(?:\(({_NESTED})\)|([^\s()]+))", lambda found: rf"\sqrt{{{found[1] or found[2]}}}", text)
    text = re.sub(rf"\^\(({_NESTED})\)", r"^{\1}", text)
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", lambda found: f"^{{{found[0].translate(_PLAIN)}}}", text)
    text = re.sub(r"[₀-₉ₜₛ₊]+", lambda found: f"_{{{found[0].translate(_PLAIN)}}}", text)
    text = re.sub("(\\w)\u0302", r"\\hat{\1}", re.sub(r"(max|min|cos)", r"\\\1", text))
    return text.translate(_COMMANDS).replace(" _", "_")
