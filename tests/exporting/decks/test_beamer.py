"""Beamer documents, compiled by real LaTeX where there is one."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
from pypdf import PdfReader

import gd_explorer as gd
from gd_explorer.exporting.formats.latex import NeedsDrawing, formula_source

SAMPLE = Path(__file__).parents[2] / "lecture.toml"
AWKWARD = r"""
title = "第 1 讲 & η"
[[pages]]
title = '''η = −0.5: 100% of #1_a {{b}} \relax ~ Привет'''
line = '学习率 **η** 与 $x^{(i)}$, w₁′ ≈ 10⁻⁶, $5 and $6'
notes = "[see] ŷ 备注"
scene.view.panels = ["loss"]
[[pages]]
title = "[Words]"
show = "words"
text = "- one\n- 二"
formulas = ['\frac{', '\unknown x', '\begin{bmatrix} 1 & 2 \end{bmatrix}', '\text{偏差}^2 + η']
"""


def compiled(engine, name):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    done = subprocess.run(
        [engine, "-halt-on-error", "-interaction=batchmode", "-jobname=out", name], capture_output=True
    )
    log = Path("out.log").read_text(errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    return [" ".join(page.extract_text().split()) for page in PdfReader("out.pdf").pages]


def test_beamer_on_a_lecture_gives_every_slide():
    files = gd.export(SAMPLE, "my  deck.pdf", beamer=True)
    assert [file.name for file in files] == ["my  deck.pdf", "my  deck.tex", "my-deck-figures.pdf"]
    assert files[1].read_text().count(r"\begin{frame}") == len(PdfReader(files[0]).pages) == 7
    shutil.copy(files[1], "a.tex")
    pages = compiled("pdflatex", "a.tex")
    assert len(pages) == 7 and "The edge" in pages[-1]


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_awkward_words_and_formulas_compile(engine):
    Path("odd.toml").write_text(AWKWARD, encoding="utf-8")
    gd.export("odd.toml", "a.tex", notes=True)
    pages = compiled(engine, "a.tex")
    assert len(pages) == 4
    assert "Привет" in pages[1] and r"\relax" in pages[1]


def test_a_scenes_frame_compiles_whatever_its_title_and_its_name():
    gd.export(gd.Scene(), "a  b.Png", beamer=True, title="η = −1, 学习率", size="320x180")
    shutil.copy("a  b.tex", "frame.tex")
    Path("a.tex").write_text(r"\documentclass{beamer}\begin{document}\input{frame}\end{document}")
    assert "η = −1" in compiled("pdflatex", "a.tex")[0]


def test_every_formula_that_is_passed_on_compiles():
    pieces = [
        *"x2^_{}'()",
        r"\frac",
        r"\hat",
        r"\left",
        r"\right",
        r"\sqrt",
        r"\sum",
        r"\big",
        r"\eta ",
        r"\text{a}",
        "[",
    ]
    chance = random.Random(0)
    passed = []
    for _attempt in range(6000):
        try:
            passed.append(formula_source(" ".join(chance.choices(pieces, k=chance.randint(1, 7)))))
        except NeedsDrawing:
            continue
    assert len(passed) > 300
    body = "\n\n".join(rf"$\displaystyle {source}$" for source in passed)
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    assert compiled("pdflatex", "a.tex")


def test_a_formula_among_words_is_centred_as_in_the_window():
    Path("a.toml").write_text('[[pages]]\nshow = "words"\ntext = "So:"\nformulas = ["a = b"]')
    gd.export("a.toml", "a.tex")
    assert r"\centerline{$\displaystyle a" in Path("a.tex").read_text()
