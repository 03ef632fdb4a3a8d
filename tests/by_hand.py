"""Redoing the worked step's printed arithmetic, as a student would."""

import math
import re

import numpy as np
import pytest

from gd_explorer.teaching.worked_step.lines import result_of, working_of
from gd_explorer.teaching.worked_step.worked import Worked

PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
SIGNS = {"−": "-", "·": "*", "×": "*", "π": "pi", "^": "**", "⌊": "floor(", "⌋": ")"}


def calculated(text):
    text = re.sub(r"(?<=\d),(?=\d)", "", text)
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", lambda found: f"**({found[0].translate(PLAIN)})", text)
    text = re.sub(r"√([^\s(]\S*)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text)
    return eval(
        text.translate(str.maketrans(SIGNS)),
        vars(math) | {"sign": np.sign, "σ": lambda a: 1 / (1 + math.exp(-a))},
    )


def check_arithmetic(solution, step):
    worked = Worked(solution)
    values = worked.values(step)
    lines = [line for stage in worked.stages for line in stage.lines if line.working]
    for line in lines:
        working = working_of(line, values, 15)
        result = result_of(line, values, 15)
        if result.startswith("— ("):  # the rule returns before this line, for the reason given
            assert not working
            assert calculated(result[2:].replace("≤", "<="))
        else:
            assert calculated(working) == pytest.approx(calculated(result), 1e-7, 1e-12), working
    assert len(lines) >= solution.objective.parameters
    return values
