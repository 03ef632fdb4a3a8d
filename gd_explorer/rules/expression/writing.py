"""A tree written out: as code, as LaTeX, or as arithmetic with numbers in place of its symbols."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from gd_explorer.base.formatting import number, superscript
from gd_explorer.rules.expression.operations import CONSTANTS, OPERATIONS, Binding, WrittenForm
from gd_explorer.rules.expression.symbols import spelling
from gd_explorer.rules.expression.tree import Apply, Expression, Number, Symbol, names_in, operations_in

_DIGITS = 10


class Written(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


def _filled(form: WrittenForm, arguments: list[Written]) -> Written:
    texts = [
        argument.text if argument.binding >= needed else f"({argument.text})"
        for argument, needed in zip(arguments, form.needs, strict=False)
    ]
    return Written(form.template.format(*texts), form.binding)


def _constant(value: float) -> Written:
    """A number for the eye, which is spared the rounding in a product such as 3 × 0.1."""
    text = number(value, _DIGITS).replace(",", "")
    return Written(text, _binding_of(text))


def as_code(expression: Expression) -> str:
    """Python that needs only `np`, and the symbols as variables."""
    return _code(expression).text


def _code(expression: Expression) -> Written:
    match expression:
        case Number(value):
            return Written(repr(value).removesuffix(".0"), Binding.SUM if value < 0 else Binding.ATOM)
        case Symbol(name):
            return Written("np." + name if name in CONSTANTS else name)
        case Apply(operation, arguments):
            return _filled(OPERATIONS[operation].code, [_code(argument) for argument in arguments])


def as_latex(expression: Expression, symbols: Mapping[str, str] | None = None, time: str = "t") -> str:
    """`symbols` gives the LaTeX of the names that are not written as they are spelled."""
    return _latex(expression, symbols or {}, time).text


def _latex(expression: Expression, symbols: Mapping[str, str], time: str, is_low: bool = False) -> Written:
    """`is_low` keeps fractions on one line, as they must be in the rows of a brace."""
    match expression:
        case Number(value):
            constant = _constant(value)
            return Written(number_as_latex(constant.text), constant.binding)
        case Symbol(name):
            return Written(symbols.get(name) or spelling(name, time).latex)
        case Apply(operation, arguments):
            parts = [_latex(argument, symbols, time, is_low or operation == "where") for argument in arguments]
            form = OPERATIONS[operation].latex
            if operation == "divide" and is_low:
                form = OPERATIONS[operation].code
            elif operation == "multiply" and _begins_with_digit(parts[1]):  # side by side, digits would run together
                form = WrittenForm(r"{0} \cdot {1}", form.binding, form.needs)
            return _filled(form, parts)


def _begins_with_digit(factor: Written) -> bool:
    return factor.text[0].isdigit() and factor.binding > Binding.PRODUCT


def can_be_worked(expression: Expression) -> bool:
    """Whether it has a line of arithmetic, once its cases are decided."""
    return all(OPERATIONS[name].arithmetic for name in operations_in(expression) - {"where"})


def as_arithmetic(expression: Expression, number_of: Callable[[str], str]) -> str:
    """Plain text such as "0.9 · (−0.16) + 2", where `number_of` writes the number for each symbol's name."""
    names = tuple(name for name in names_in(expression) if name not in CONSTANTS)
    texts = [number_of(name) for name in names]
    shapes = tuple(text if text.isdecimal() else _binding_of(text) for text in texts)
    return _arithmetic_template(expression, names, shapes).format(*texts)


@lru_cache(512)
def _arithmetic_template(expression: Expression, names: tuple[str, ...], shapes: tuple[str | Binding, ...]) -> str:
    """The numbers change in every frame, but their shapes seldom do. A whole number is its own shape."""
    numbers = {
        name: Written(shape) if isinstance(shape, str) else Written(f"{{{place}}}", shape)
        for place, (name, shape) in enumerate(zip(names, shapes, strict=True))
    }
    return _arithmetic(expression, numbers).text


def _arithmetic(expression: Expression, numbers: Mapping[str, Written]) -> Written:
    match expression:
        case Number(value):
            return _constant(value)
        case Symbol(name):
            return Written(spelling(name).text) if name in CONSTANTS else numbers[name]
        case Apply(operation, arguments):
            parts = [_arithmetic(argument, numbers) for argument in arguments]
            form = OPERATIONS[operation].arithmetic
            assert form, f"{operation} has no arithmetic"
            if operation == "power" and parts[1].text.isdecimal():
                form = WrittenForm("{0}" + superscript(int(parts[1].text)), form.binding, form.needs)
            elif operation == "divide" and isinstance(arguments[0], Number) and parts[1].text.isdecimal():
                form = WrittenForm("{0}/{1}", form.binding, form.needs)
            elif operation == "multiply":  # a · (b / c) is a · b / c
                form = WrittenForm(form.template, form.binding, (Binding.PRODUCT, Binding.PRODUCT))
            return _filled(form, parts)


def _binding_of(text: str) -> Binding:
    """A written number is an expression of its own when it has a sign or a power of ten."""
    if text.startswith("−"):
        return Binding.SUM
    if "×" in text:
        return Binding.PRODUCT
    return Binding.ATOM if text[-1].isdecimal() else Binding.POWER


def as_latex_arithmetic(expression: Expression, number_of: Callable[[str], str]) -> str:
    """`as_arithmetic`, for LaTeX's math mode."""
    symbols = {}
    for name in names_in(expression) - CONSTANTS.keys():
        text = number_of(name)
        latex = number_as_latex(text)
        symbols[name] = latex if _binding_of(text) == Binding.ATOM else f"({latex})"
    return as_latex(expression, symbols).replace(r"\, ", r" \cdot ")  # a product of numbers needs its sign


_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_SIGNS = str.maketrans({"−": "-", "×": r"\times ", "→": r"\to ", "≤": r"\le ", "…": r"\dots ", "—": r"\text{---}"})


def number_as_latex(text: str) -> str:
    """Numbers as `base.formatting` writes them, for math mode."""
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text)
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", lambda power: f"^{{{power[0].translate(_RAISED)}}}", text)
    return text.translate(_SIGNS)
