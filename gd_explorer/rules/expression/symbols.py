"""How a name in a formula is written: `beta1` is β₁, `m_hat` is m̂ and `rho_t` is ρₜ."""

import re
from functools import cache
from typing import NamedTuple

_GREEK = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ε",
    "eta": "η",
    "theta": "θ",
    "kappa": "κ",
    "lambda": "λ",
    "mu": "μ",
    "nu": "ν",
    "pi": "π",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
}
_LOWERED = str.maketrans("0123456789ts+", "₀₁₂₃₄₅₆₇₈₉ₜₛ₊")
_NAME = re.compile(r"(?P<letter>[A-Za-z]+?)(?:_?(?P<index>\d+)|_(?P<mark>hat|inf|next|t))?")


class Spelling(NamedTuple):
    latex: str
    text: str


@cache
def spelling(name: str, time: str = "t") -> Spelling:
    """`time` is the letter that counts updates. A name that is no single letter is written out as a word."""
    parts = _NAME.fullmatch(time if name == "t" else name)
    if not parts or (len(parts["letter"]) > 1 and parts["letter"] not in _GREEK):
        words = name.replace("_", " ")
        return Spelling(rf"\text{{{words}}}", words)
    letter = parts["letter"]
    latex = "\\" + letter if letter in _GREEK else letter
    text = _GREEK.get(letter, letter)
    if parts["mark"] == "hat":
        return Spelling(rf"\hat{{{latex}}}", text + "\u0302")
    if parts["mark"] == "inf":
        return Spelling(latex + r"_\infty", text + "∞")
    index = parts["index"] or {"t": time, "next": time + "+1", None: ""}[parts["mark"]]
    if not index:
        return Spelling(latex, text)
    return Spelling(f"{latex}_{index}" if len(index) == 1 else f"{latex}_{{{index}}}", text + index.translate(_LOWERED))
