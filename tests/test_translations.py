"""The Chinese catalogue against the source, and the command line in Chinese."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter
from xml.etree import ElementTree

import polib
import pytest
from english import english_in
from pptx import Presentation

import gd_explorer
from gd_explorer.base import i18n
from gd_explorer.base.resources import RESOURCES
from gd_explorer.cli import main
from gd_explorer.plotting import theme
from gd_explorer.plotting.qt import start_qt

CATALOGUE = polib.pofile(str(RESOURCES / "translations" / "zh.po"))
PAIRS = [(entry.msgid, entry.msgstr_plural.get(0, entry.msgstr)) for entry in CATALOGUE]


def marked_in(source):
    """The arguments of each call that are texts to translate."""
    for node in ast.walk(ast.parse(source)):
        name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
        if name in ("_", "N_", "ngettext"):
            yield node.args[: 2 if name == "ngettext" else 1]


@cache
def marked():
    paths = Path(gd_explorer.__file__).parent.rglob("*.py")
    return [texts for path in paths for texts in marked_in(path.read_text(encoding="utf-8"))]


def literals():
    return {tuple(text.value for text in texts) for texts in marked() if isinstance(texts[0], ast.Constant)}


def key_of(entry):
    return (entry.msgid, entry.msgid_plural) if entry.msgid_plural else (entry.msgid,)


def is_assembled(text):
    """Such a text is in no catalogue. A name is fine: it holds what `N_` marked elsewhere."""
    if isinstance(text, ast.IfExp):
        return any(isinstance(part, ast.Constant) or is_assembled(part) for part in (text.body, text.orelse))
    formats = isinstance(text, ast.Call) and getattr(text.func, "attr", "") in ("format", "join")
    return formats or isinstance(text, ast.JoinedStr | ast.BinOp)


def placeholders(text):
    braces = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    return braces | set(re.findall(r"%(?:\(\w+\))?[sr]", text))


def test_every_text_is_translated():
    assert len(literals()) > 500
    missing = literals() - {key_of(entry) for entry in CATALOGUE.translated_entries()}
    assert not missing, "\n".join(map(str, sorted(missing)))


def test_no_entry_is_stale_or_repeated():
    stale = {key_of(entry) for entry in CATALOGUE} - literals()
    assert not stale, "\n".join(map(str, sorted(stale)))
    assert len(dict(PAIRS)) == len(PAIRS)


def test_placeholders_are_the_same():
    assert [pair for pair in PAIRS if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_mnemonics_and_ellipses_are_kept():
    def marks(text):
        return re.findall(r"&\w", text.upper()), text.endswith("…")

    assert [pair for pair in PAIRS if marks(pair[0]) != marks(pair[1])] == []


def test_punctuation_is_full_width():
    assert [chinese for _english, chinese in PAIRS if re.search(r'[一-鿿][,.;:?!"]', chinese)] == []


def test_no_text_is_assembled_before_it_is_translated():
    assert [ast.unparse(text) for texts in marked() for text in texts if is_assembled(text)] == []


@pytest.mark.parametrize("call", ['_(f"{n} rows")', '_("a" + b)', '_("{}".format(n))', '_("a" if n else "b")'])
def test_an_assembled_text_is_noticed(call):
    assert is_assembled(next(marked_in(call))[0])


def test_sentences_are_joined_as_each_language_does():
    assert i18n.sentences("One.", "", "Two.") == "One. Two."
    assert i18n.sentences("一。", "二。", "") == "一。二。"


def in_chinese(*arguments):
    return main([*map(str, arguments), "--language", "zh"])


@pytest.mark.parametrize(
    ("options", "verdict"),
    [("--scaling standardize", "收敛"), ("--learning-rate 50", "发散"), ("--max-steps 2", "2 步后仍")],
)
def test_verdicts(capsys, options, verdict):
    assert in_chinese("run", *options.split()) == 0
    printed = capsys.readouterr().out
    assert verdict in printed
    assert english_in(printed.splitlines()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --degree x", "参数 --degree：'x' 不是有效的 int 值"),
        ("run --degree", "需要一个值"),
        ("run --loss x", "不能选 'x'"),
        ("run --what", "无法识别的参数：--what"),
        ("export", "缺少必需的参数"),
        ("run --degree -1", "model.degree 必须是介于 0 和"),
        ("run canyom", "可列出课程。是否想写“canyon”？"),
    ],
)
def test_messages(capsys, arguments, message):
    assert in_chinese(*arguments.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", [(), ("run",), ("export",), ("lessons",)])
def test_help(capsys, command):
    with pytest.raises(SystemExit):
        in_chinese(*command, "--help")
    printed = capsys.readouterr().out
    assert printed.startswith("用法：")
    prose = re.sub(
        r"run\.\w+|-[-\w]+|[A-Z]{3,}[.\w]*|[-\w]+(,\s*[-\w]+)+", "", printed, flags=re.ASCII
    )  # what is typed
    assert (
        english_in(
            prose.splitlines(), but="run export check lessons row tab space slide half square talk reading potx pptx"
        )
        == []
    )


def test_lessons_are_listed(capsys):
    assert in_chinese("lessons") == 0
    assert "过拟合" in capsys.readouterr().out


@pytest.fixture
def chinese_font():
    start_qt(window=False)
    if len(theme.families()) < 2:
        pytest.skip("no Simplified Chinese font is installed")


def test_a_picture_is_in_chinese_and_names_a_simplified_face(tmp_path, chinese_font):
    assert in_chinese("export", "--caption", "-o", tmp_path / "a.svg") == 0
    texts = list(ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text"))
    assert any("均方误差" in text.text for text in texts)
    assert english_in(text.text for text in texts) == []
    assert all(theme.families()[1] in text.get("font-family") for text in texts)


def test_slides_and_their_notes_are_in_chinese(tmp_path, chinese_font):
    assert in_chinese("export", "--steps", "1", "-o", tmp_path / "a.pptx") == 0
    slide = Presentation(tmp_path / "a.pptx").slides[0]
    assert slide.shapes.title.text == "梯度下降：第 1 步"
    assert slide.element.xpath(".//a:rPr/@lang") == ["zh-CN"]
    notes = slide.notes_slide.notes_text_frame.text
    assert "学习率" in notes
    assert english_in(notes.splitlines()) == []


def test_a_slide_keeps_a_number_with_its_name(tmp_path, chinese_font):
    assert in_chinese("export", "loss", "-o", tmp_path / "a.pptx", "--layout", "reading") == 0
    texts = [text.text for slide in Presentation(tmp_path / "a.pptx").slides for text in slide.element.xpath(".//a:t")]
    assert any("w\u00a0=\u00a02.669，\u200bb\u00a0=\u00a0−188.4" in text for text in texts)


@pytest.mark.parametrize("size", ["1080p", "500x1000"])
def test_the_worked_table_counts_its_rows_and_keeps_the_gradients_sums(tmp_path, chinese_font, size):
    assert in_chinese("export", "find-the-bug", "--page", 5, "--size", size, "-o", tmp_path / "a.svg") == 0
    texts = {text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert {"100 ", "项之和", "r", "r · x"} <= texts  # each font has a text of its own
