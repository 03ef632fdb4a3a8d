"""Columns of two words, as people save them."""

import json

import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.files.tables import read_table

HOURS = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
PASSED = [0, 0, 1, 0, 1, 1]


def table_of(words, after=""):
    return ("hours,result\n" + "".join(f"{x},{word}\n" for x, word in zip(HOURS, words, strict=True)) + after).encode()


@pytest.mark.parametrize(
    "labels", [("no", "yes"), ("N", "Y"), ("FALSE", "TRUE"), ("否", "是"), ("class A", "class B"), ("zero", "yes")]
)
def test_two_words_are_zero_and_one(labels):
    chosen = read_table(table_of(labels[each] for each in PASSED), "t.csv").select()
    assert (chosen.labels, chosen.y.tolist(), chosen.x[:, 0].tolist()) == (labels, PASSED, HOURS)


def test_case_spaces_quotes_and_a_repeated_header_make_no_third_word():
    content = table_of(["fail", " fail ", "Pass", "FAIL", '"pass"', "pass"], "hours,result\n7,NA\n")
    chosen = read_table(content, "t.csv").select()
    assert (chosen.labels, chosen.y.tolist(), chosen.left_out) == (("fail", "pass"), PASSED, (8, 9))


def test_a_third_word_is_refused():
    with pytest.raises(gd.InputError, match=r"has 3 words.*“result=maybe”"):
        read_table(table_of(["no", "no", "yes", "maybe", "yes", "yes"]), "t.csv").select(y="result")


def test_the_command_line_points_to_the_logistic_loss_which_finds_the_classes(tmp_path, capsys):
    path = tmp_path / "t.csv"
    rows = zip(HOURS, PASSED, strict=True)
    path.write_text("hours,result,age\n" + "".join(f"{x},{'yes' if y else 'no'},{20 + x * x}\n" for x, y in rows))
    assert main(["run", str(path), "--y", "result"]) == 0
    assert "--loss logistic" in capsys.readouterr().err
    assert main(["run", str(path), "--loss", "logistic", "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert (result["y"], result["classes"], printed.err) == ("result", ["no", "yes"], "")
    assert (result["runs"][0]["verdict"], result["runs"][0]["accuracy"]) == ("converged", 4 / 6)
