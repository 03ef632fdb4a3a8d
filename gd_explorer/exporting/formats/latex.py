"""Words and formulas as LaTeX source that every engine sets. What it cannot be sure of, it leaves to be drawn."""

import re
import unicodedata

from gd_explorer.base.inline_maths import math_pieces

ESCAPES = (
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)
_PUNCTUATION = {
    "–": r"\textendash{}", "—": r"\textemdash{}", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}",
    "\u00a0": "~", "\u2009": r"\,", "\u202f": r"\,", "•": r"\textbullet{}", "°": r"\textdegree{}", "£": r"\pounds{}",
    "€": r"\texteuro{}", "ß": r"\ss{}", "æ": r"\ae{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}",
}  # fmt: skip
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327", "`'^~=u.\"rvc", strict=True))
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SIGNS = (
    "times div cdot pm approx ne le ge ll gg infty partial nabla sum surd to leftarrow leftrightarrow Rightarrow in "
    "propto Vert checkmark times"
)
SYMBOLS = (
    {"−": "-", "′": "{}'", "″": "{}''", "½": r"\frac12"}
    | {sign: "\\" + name for sign, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)}
    | {sign: "\\" + name for sign, name in zip("×÷·±≈≠≤≥≪≫∞∂∇∑√→←↔⇒∈∝‖✓✗", _SIGNS.split(), strict=True)}
)
_SCRIPTS = re.compile("(?P<low>[₀-₎ᵢⱼₖₙₜ]+)|(?P<high>[⁰¹²³ⁱ⁴-ⁿᵀᵗ]+)|.", re.DOTALL)
_CHINESE = re.compile("[\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e]")

# Those that Beamer knows unaided, and that only set maths, by the number of their arguments.
_COMMANDS = {
    0: f"""{_GREEK} {_SIGNS} epsilon vartheta phi varrho ell neq leq geq equiv sim simeq cdots ldots dots vdots gets
        rightarrow mapsto Leftarrow Leftrightarrow iff implies prod int min max arg lim sup inf log ln exp sin cos tan
        tanh det top prime star ast circ odot otimes mid vert lvert rvert lVert rVert langle rangle lfloor rfloor lceil
        rceil forall exists notin subset subseteq cup cap quad qquad displaystyle textstyle left right big Big bigl
        bigr Bigl Bigr""",
    1: """sqrt hat widehat bar overline tilde widetilde vec dot ddot text mathrm mathbf mathit mathsf mathcal mathbb
        boldsymbol operatorname underbrace overbrace""",
    2: "frac dfrac tfrac binom",
}
_ARGUMENTS = {"\\" + name: count for count, names in _COMMANDS.items() for name in names.split()}
_ARGUMENTS |= dict.fromkeys((r"\,", r"\;", r"\:", r"\!", "\\ ", r"\{", r"\}", r"\|", r"\%"), 0) | {"_": 1, "^": 1}
_LETTERS = ["\\" + name for name in (*_GREEK.split(), "infty", "partial", "epsilon", "phi")]
_BEFORE_BRACKETS = (r"\left", r"\right", r"\big", r"\Big", r"\bigl", r"\bigr", r"\Bigl", r"\Bigr")
_SCRIPT_COMMANDS = ("*", r"\top", r"\star", r"\ast", r"\prime", r"\circ")  # which need no braces there
_TOKEN = re.compile(r"\\text\{([^{}\\]*)\}|\\[A-Za-z]+|\\.?|.", re.DOTALL)


class NeedsDrawing(ValueError):
    """LaTeX might stop at this, or leave a part of it out."""


def has_chinese(source: str) -> bool:
    """Whether the source needs a package for Chinese."""
    return _CHINESE.search(source) is not None


def words_source(text: str) -> str:
    """Text with any maths between dollar signs. Raises NeedsDrawing."""
    pieces = math_pieces(text)
    pieces[::2] = map(text_source, pieces[::2])
    pieces[1::2] = map(formula_source, pieces[1::2])
    return "$".join(pieces)


def text_source(text: str) -> str:
    """Text that is shown as typed. Raises NeedsDrawing."""
    source = "".join(map(_letter_source, _SCRIPTS.finditer(unicodedata.normalize("NFC", text))))
    return re.sub(r"-(?=-)|[!?](?=`)", r"\g<0>{}", source)  # which TeX would join into other signs


def _letter_source(found: re.Match[str]) -> str:
    letter = found[0]
    if maths := _maths_sign(found):
        return rf"\ensuremath{{{maths}}}"
    if letter in ESCAPES or letter in _PUNCTUATION:
        return (ESCAPES | _PUNCTUATION)[letter]
    if letter.isspace():
        return " "
    if " " < letter <= "~" or has_chinese(letter):
        return letter
    parts = unicodedata.normalize("NFD", letter)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    raise NeedsDrawing(letter)


def _maths_sign(found: re.Match[str]) -> str:
    """What stands in maths for a sign or for a run of small letters. Empty for any other."""
    if found["low"] or found["high"]:
        letters = unicodedata.normalize("NFKC", found[0]).replace("−", "-")
        return ("{}_{" if found["low"] else "{}^{") + letters + "}"
    return SYMBOLS.get(found[0], "")


def formula_source(latex: str) -> str:
    """The formula, if it is well formed and made of known commands. Raises NeedsDrawing."""
    tokens = [_token_source(found) for found in _TOKEN.finditer(latex)]
    marks = [token.strip() if token != "\\ " else token for token in tokens if not token.isspace()]
    if _end_of_group([*marks, "}"], 0) != len(marks) + 1:
        raise NeedsDrawing(latex)
    return re.sub("' +", "'", "".join(tokens))  # a space would part a prime from the superscript that it joins


def _token_source(found: re.Match[str]) -> str:
    token = found[0]
    if found[1] is not None:
        return rf"\text{{{text_source(found[1])}}}"
    if token in _ARGUMENTS or (" " <= token <= "~" and token[0] not in "\\#$%&"):
        return token
    if token.isspace():
        return " "
    if token in SYMBOLS:
        return SYMBOLS[token] + " "
    raise NeedsDrawing(token)


def _end_of_group(marks: list[str], index: int) -> int:
    """The place after the brace that closes the group. Raises NeedsDrawing where TeX would stop."""
    scripts: list[str] = []  # of the last atom
    open_brackets = 0
    while index < len(marks) and marks[index] != "}":
        mark = marks[index]
        is_double = _is_double(mark, scripts)
        scripts = [*scripts, mark] if mark in ("_", "^", "'") else []
        open_brackets += {r"\left": 1, r"\right": -1}.get(mark, 0)
        lacks_bracket = mark in _BEFORE_BRACKETS and not _is_bracket(marks[index + 1])
        if is_double or lacks_bracket or open_brackets < 0:
            raise NeedsDrawing(mark)
        index = _end_of_atom(marks, index)
    if index == len(marks) or open_brackets:
        raise NeedsDrawing("{")
    return index + 1


def _is_double(mark: str, scripts: list[str]) -> bool:
    """Whether the mark would give an atom a second script on one side. Primes in a row are one superscript."""
    if mark == "_":
        return mark in scripts
    return mark in ("^", "'") and ("^" in scripts or ("'" in scripts and scripts[-1] != "'"))


def _is_bracket(mark: str) -> bool:
    return mark in "()[]|./" or mark in (r"\{", r"\}", r"\|") or mark.endswith(("ert", "angle", "floor", "ceil"))


def _end_of_atom(marks: list[str], index: int) -> int:
    if marks[index] == "{":
        return _end_of_group(marks, index + 1)
    count = _ARGUMENTS.get(marks[index], 0)
    index += 1
    for _argument in range(count):
        if index == len(marks):
            raise NeedsDrawing(marks[-1])
        is_named_script = marks[index - 1] in ("_", "^") and marks[index] in _SCRIPT_COMMANDS
        if not (is_named_script or marks[index] in ("{", *_LETTERS) or marks[index].isalnum()):
            raise NeedsDrawing(marks[index - 1])
        index = _end_of_atom(marks, index)
    return index
