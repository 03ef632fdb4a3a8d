"""A history reads alike however it was saved, and is told from a table of data."""

import numpy as np
import openpyxl
import pytest
from student_loops import history

import gd_explorer as gd
from gd_explorer.files.histories import history_in_text
from gd_explorer.files.history_or_data import Likeness, likeness_of

LINE = gd.solve(gd.Scene())
RIGHT = history().round(6)
ROWS = [f"{step},{w},{b},1.5" for step, (w, b) in enumerate(RIGHT)]
CLEAN = "\n".join(["step,w,b,loss", *ROWS])
SAVED = {
    "clean": CLEAN.encode(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "title": f"Homework 3 (2024), from w=0, b=0\n\n{CLEAN}\n\nMade with numpy".encode(),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n").encode(),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "no loss at the start": CLEAN.replace(",1.5", ",", 1).encode(),
    "a column of words": "\n".join(["rule,step,w,b,loss", *(f"gd,{row}" for row in ROWS)]).encode(),
    "savetxt": ("# b w\n" + "\n".join(f"{b:.18e} {w:.18e}" for w, b in RIGHT)).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_history_reads_like_a_clean_one(form, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes(SAVED[form])
    found = gd.check(gd.Scene(), path)
    assert found.matches and np.array_equal(gd.solve(found.scene).runs[1].theta, RIGHT)
    assert likeness_of(path, LINE) == Likeness.HISTORY


def test_a_workbook_with_notes_on_its_first_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["My homework"])
    sheet = book.create_sheet("Steps")
    for row in [["Descent"], [], ["Iteration", "Intercept", "Slope"]]:
        sheet.append(row)
    for step, (w, b) in enumerate(history(first=0).tolist()):
        sheet.append([step, b, w])
    book.save(tmp_path / "mine.xlsx")
    assert gd.check(gd.Scene(), tmp_path / "mine.xlsx").slips == ["w-then-b"]
    assert likeness_of(tmp_path / "mine.xlsx", LINE) != Likeness.DATA


@pytest.mark.parametrize("row", [0, 7, 30])
@pytest.mark.parametrize("cell", ["", "0.3x?"])
def test_a_gap_is_named_and_not_taken_for_an_overflow(row, cell):
    rows = [*ROWS[:row], f"{row},{cell},0.5,1.5", *ROWS[row + 1 :]]
    with pytest.raises(gd.InputError) as raised:
        history_in_text("\n".join(["step,w,b,loss", *rows]), LINE.objective)
    assert raised.value.line == row + 2


def test_an_overflow_ends_the_history():
    read = history_in_text(CLEAN + "\n31,inf,-inf,inf\n32,nan,nan,nan", LINE.objective)
    assert read.overflows and len(read) == 31


@pytest.mark.parametrize("aside", ["", "Saving a checkpoint\n"])
@pytest.mark.parametrize("line", ["Epoch [{0}/900], loss: 1.5, b: {2}, w: tensor([{1}])\n", "theta0={2} theta1={1}\n"])
def test_a_long_log_is_read_whole(line, aside):
    rows = history(900, rate=0.001).round(7)
    lines = [line.format(step, w, b) for step, (w, b) in enumerate(rows)]
    text = "".join(["Training\n", *lines[:800], aside, *lines[800:], "Done\n"])
    assert np.array_equal(history_in_text(text, LINE.objective).values, rows)


@pytest.mark.parametrize("header", ["w,b", "weight,b", "step,weight,bias", "step,loss", "m,c", "weight,height", ""])
def test_data_is_never_taken_for_a_history(header):
    random = np.random.RandomState(0)
    for index in range(24):
        x = [np.arange(12.0), np.arange(2020.0, 2008, -1), random.normal(60, 9, 12)][index % 3]
        y = random.choice([-2, 0.8, 0.875]) * x + random.choice([0, 1]) * random.normal(size=12)
        columns = [np.arange(12), x, y] if header.count(",") == 2 else [x, y]
        text = "\n".join([header, *(",".join(f"{value:g}" for value in row) for row in zip(*columns, strict=True))])
        likeness = likeness_of(text, LINE)
        assert likeness != Likeness.HISTORY, text
        assert likeness == Likeness.DATA or header not in ("step,loss", "weight,height")


@pytest.mark.parametrize("text", ["[[1, 5], [2, 9], [3, 8]]", "when,x,y\nMon 10:00,1,5\nTue 11:00,2,9\nWed 9:00,3,8"])
def test_brackets_and_colons_do_not_make_a_log(text):
    assert likeness_of(text, LINE) == Likeness.DATA


def test_a_history_with_a_slip_is_not_passed_over(tmp_path):
    np.save(tmp_path / "mine.npy", history(keeps=True))
    assert likeness_of(tmp_path / "mine.npy", LINE) == Likeness.EITHER
    log = "\n".join(f"w={w}, b={b}" for w, b in history(keeps=True))
    assert likeness_of(log, LINE) == Likeness.HISTORY
