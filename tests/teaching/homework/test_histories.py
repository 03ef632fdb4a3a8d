"""Histories from numpy loops, in the forms that they come in."""

import json

import numpy as np
import pytest
import textbook

import gd_explorer as gd
from gd_explorer.cli import main

X, Y = textbook.line_data()


def gradient(theta, x=X, y=Y):
    r = theta[0] * x + theta[1] - y
    return 2 * np.array([np.mean(r * x), np.mean(r)])


def loop(update=lambda theta: theta - 0.01 * gradient(theta), steps=30):
    rows = [np.zeros(2)]
    for _step in range(steps):
        rows.append(update(rows[-1]))
    return np.array(rows)


RIGHT = loop()
FORMS = [
    RIGHT[1:, ::-1],
    loop(steps=1000)[::100].round(4),
    str(RIGHT),
    "\n".join(f"after {t} steps: b {b:.5f} w {w:.5f}" for t, (w, b) in enumerate(RIGHT) if t in (0, 3, 7, 30)),
    str(RIGHT.tolist()),
    "\n".join(f"Epoch [{t}/30], Loss: 1.5, w: tensor([{w:.4f}]), b: {b:.4f}" for t, (w, b) in enumerate(RIGHT[1:])),
    "step;b;w;loss\n" + "\n".join(f"{t};{b:.6f};{w:.6f};1".replace(".", ",") for t, (w, b) in enumerate(RIGHT)),
]


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_a_right_history_matches_in_any_form(form):
    assert gd.check(gd.Scene(), form).matches


@pytest.mark.parametrize(
    ("update", "words"),
    [
        (lambda theta: theta - 0.01 * gradient(theta) * [7, 1], "w: moves 7 times too far.\n• b: right throughout"),
        (lambda theta: theta - 0.03 * gradient(theta), "were 0.03"),
        (lambda theta: theta - 0.01 * gradient(0 * theta), "the same move every time"),
        (lambda theta: theta - 0.0001 * gradient(theta, X[-1], Y[-1]), "last row of the data alone"),
        (lambda theta: theta - 0.0099 * gradient(theta, X[1:], Y[1:]), "leaves out the first row"),
        (lambda theta: -0.01 * gradient(theta), "w, b: are set to their moves"),
    ],
)
def test_other_bugs_are_described_and_not_named(update, words):
    found = gd.check(gd.Scene(), loop(update))
    assert not found.matches and not found.slips and words in str(found)


LATER_ROWS = "".join(f"{w:.6f},{b:.6f}\n" for w, b in RIGHT[1:])


@pytest.mark.parametrize("first", ["0.0O0,0.000", "oops,0.000", "oops,0", "0.0.0,0.0.0", "###,###", "0.0;0.0", "0.000"])
def test_a_garbled_first_row_is_no_header(first, tmp_path):
    (tmp_path / "mine.csv").write_text(text := f"{first}\n{LATER_ROWS}")
    for given in (text, tmp_path / "mine.csv"):
        with pytest.raises(gd.InputError, match="Line 1 is not a row of numbers") as refusal:
            gd.check(gd.Scene(), given)
        assert refusal.value.line == 1


@pytest.mark.parametrize("first", ["w,b", "0,1", "first,second", "Run 3", "lr=0.01", "# 0.01", "2024-05-01"])
def test_names_and_titles_may_stand_above_a_history(first):
    assert gd.check(gd.Scene(), f"{first}\n{LATER_ROWS}").matches


def test_a_folder_gives_one_table(tmp_path, capsys):
    np.save(tmp_path / "a.npy", RIGHT)
    np.savetxt(tmp_path / "b.txt", loop(lambda theta: theta + 0.01 * gradient(theta)))
    np.save(tmp_path / "c.npy", np.array([{}]))
    assert main(["check", "--path", str(tmp_path)]) == 2
    a, b, c = capsys.readouterr().out.splitlines()[2:]
    assert "matches" in a and "sign" in b and "not a plain array" in c
    assert main(["run", "--path", str(tmp_path / "a.npy"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["runs"][1]["name"] == "a"
