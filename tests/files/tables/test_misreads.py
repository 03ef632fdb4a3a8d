"""Tables that are easily read as something other than what was meant."""

import datetime as dt
import hashlib
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from sklearn import datasets

import gd_explorer as gd
from gd_explorer.base.errors import InputError
from gd_explorer.files.tables import SuspectedCodes, read_table
from gd_explorer.scene.reading import Reading

X = [12, 15, 21, 26, 30, 37, 41, 48, 55, 63]
Y = [40, 44, 61, 70, 88, 97, 115, 120, 149, 171]
POINTS = list(zip(X, Y, strict=True))


def table(text, **options):
    return read_table(text.encode(), "t.csv", Reading(**options))


def rows(style, points=POINTS):
    return [style.format(x=x, y=y, n=n) for n, (x, y) in enumerate(points)]


def points(chosen):
    return list(zip(chosen.x[:, 0], chosen.y, strict=True))


def column(cells, **options):
    return table("v;n\n" + "".join(f"{cell};{n}\n" for n, cell in enumerate(cells)), **options).select([1], 2)


@pytest.mark.parametrize("header_row", [None, 0])
@pytest.mark.parametrize("at", [1, 2, 4, 9])
@pytest.mark.parametrize("text", ["a,lost,broken", "a,NR,NR", "b,see,notes", "Site B,,", "a,7,rain"])
def test_a_text_row_amid_the_data_is_never_the_header(text, at, header_row):
    lines = rows("a,{x},{y}")
    lines.insert(at, text)
    if (text, at, header_row) == ("b,see,notes", 1, None):
        with pytest.raises(InputError, match=r"Line 2 .* may be the header.*--header-row"):
            table("\n".join(lines))
        return
    chosen = table("\n".join(lines), header_row=header_row).select([2], 3)
    assert points(chosen) == POINTS
    assert chosen.left_out == (at + 1,)


@pytest.mark.parametrize(("first", "style"), [("7,ill,1", "{x},{y},1"), ("a,7,ill", "a,{x},{y}")])
def test_a_spoiled_first_row_is_not_the_header(first, style):
    found = table("\n".join([first, *rows(style)]))
    assert found.reading.header_row == 0
    assert found.select([], "Column 2" if first[0] == "7" else "Column 3").left_out == (1,)


def test_a_text_row_does_not_end_a_table_with_every_other_line_empty():
    lines = ["x,y", *rows("{x},{y}")]
    lines.insert(5, "lost,broken")
    assert points(table("\r\r\n".join(lines)).select()) == POINTS


@pytest.mark.parametrize("details", ["latitude,longitude\n52.5,13.4\n", "10,2\n", "Station,1234\nHeight,56"])
def test_details_above_the_header_are_no_points(details):
    found = table("\n".join([details, "x,y", *rows("{x},{y}")]))
    assert (found.names, points(found.select())) == (("x", "y"), POINTS)


def test_ditto_marks_do_not_join_rows():
    lines = ["site,x,y", *rows("Oslo,{x},{y}", POINTS[:2]), *rows('",{x},{y}', POINTS[2:])]
    assert points(table("\n".join(lines)).select()) == POINTS


@pytest.mark.parametrize("at", [0, 4, 10])
@pytest.mark.parametrize(
    "label",
    ["....Total", "  Total:", "- TOTAL -", "**Total**", "Total, all areas", "All areas", "World", "Österreich", "合计"],
)
def test_a_total_is_no_point_wherever_it_stands(label, at):
    lines = rows("area {n}x;{x};{y}")
    lines.insert(at, f"{label};{sum(X)};{sum(Y)}")
    chosen = table("\n".join(["area;x;y", *lines])).select()
    assert points(chosen) == POINTS
    assert f"Line {at + 2} is a summary" in chosen.report


def test_totals_of_an_excerpt_and_totals_above_their_parts():
    assert points(table("\n".join(["a,x,y", "Total,9000,8000", *rows("d,{x},{y}")])).select()) == POINTS
    lines = ["sex,x,y"]
    for (x1, y1), (x2, y2) in zip(POINTS[::2], POINTS[1::2], strict=True):
        lines += [f"Total,{x1 + x2},{y1 + y2}", f"Men,{x1},{y1}", f"Women,{x2},{y2}"]
    assert points(table("\n".join(lines)).select()) == POINTS


@pytest.mark.parametrize("x", [[2**n for n in range(14)], list(range(-3, 5)), [1, 2, 3, 4, 5, 6, 100], [0, 0, 0, 1, 1]])
def test_a_large_last_value_is_no_total(x):
    assert table("n,x,y\n" + "".join(f"a,{each},{2 * each}\n" for each in x)).select().left_out == ()


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (
            ",Spring,,Autumn,\nsite,low,high,low,high",
            ("site", "Spring low", "Spring high", "Autumn low", "Autumn high"),
        ),
        ("site,2019,2019,2020,2020\n,low,high,low,high", ("site", "2019 low", "2019 high", "2020 low", "2020 high")),
        (",2019,,2020,\nsite,low,high,low,high", ("site", "2019 low", "2019 high", "2020 low", "2020 high")),
        ("Test,Low,Rate,Net,Gross\nsite,rate,cap,pay,pay", ("site", "rate", "cap", "Net pay", "Gross pay")),
        ("Survey,,,,\nsite,a,b,c,c", ("site", "a", "b", "c", "c (2)")),
    ],
)
def test_stacked_headers(header, names):
    text = "\n".join([header, *rows("s{n},1,2,{x},{y}")])
    found = table(text)
    assert found.names == names
    assert points(found.select([names[3]], names[4])) == POINTS
    assert read_table(text.encode(), "t.csv", found.reading).names == names


def test_a_name_that_stacked_headers_repeat_is_refused_unless_the_header_row_is_given():
    text = "\n".join([",Net,Gross,\nsite,pay,pay,age", *rows("s{n},{x},{y},1")])
    with pytest.raises(InputError, match="“Net pay”, “Gross pay”"):
        table(text).select(["pay"])
    assert points(table(text, header_row=2).select(["pay"], "pay (2)")) == POINTS


@pytest.mark.parametrize(
    "codes",
    [
        [-200] * 2,
        [-999],
        [-99.99] * 3,
        [9999],
        [999] * 2,
        [-1] * 3,
        [-9999, -999],
        [-32768] * 2,
        [1e20] * 2,
        [-666666666],
    ],
)
def test_a_code_is_asked_about_and_settled_either_way(codes):
    values = [*range(18, 60, 2), *codes]
    with pytest.raises(SuspectedCodes, match=r"on lines? 23.*--missing=.*--missing none") as caught:
        column(values)
    assert (set(caught.value.codes), caught.value.line, caught.value.key) == (set(codes), 23, "data.reading.missing")
    assert column(values, missing=caught.value.codes).x[:, 0].tolist() == list(range(18, 60, 2))
    for none in ((), ("none",)):
        real = column(values, missing=none)
        assert real.x[:, 0].tolist() == values
        assert "fitted as a real value" in real.report


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, 0, 0, 350, 420, 510, 380, 600],
        [20, 35, 60, 75, 81, 99, 99, 99],
        [120, 340, 560, 810, 999, 999, 999],
        [-100, -100, -62, -15, 4, 30, 45, 210],
        [-1, 1, -1, -1, 1],
        [-1, -1, 0, 1, 2, 3, 4, 5, 6],
        [-200, -200, -100, -100, 0, 0, 100, 200, 300, 400, 500],
        [29, 49, 79, 149, 199, 999, 999],
        [1, 1, 10, 10, 100, 100, 1000, 1000],
        [3, 4, 5, 6, 7, 500, 500],
        [-9, -9, -7, -4, 0, 3, 8],
    ],
)
def test_ordinary_values_are_not_taken_for_codes(values):
    chosen = column(values)
    assert (chosen.x[:, 0].tolist(), chosen.report) == (values, "")


@pytest.mark.parametrize("name", ["diabetes", "wine", "breast_cancer", "digits", "iris", "linnerud"])
def test_no_row_of_well_known_data_is_doubted(name):
    data = getattr(datasets, f"load_{name}")().data
    found = table("\n".join(",".join(map(repr, row)) for row in data.tolist()))
    for index in range(1, data.shape[1]):
        assert np.array_equal(found.select([1], index + 1).y, data[:, index])


def test_codes_match_however_they_are_spelled_and_may_be_words_or_dates():
    assert column(["1,5", "-999", "−999,0", "2,5"], missing=("-999",)).left_out == (3, 4)
    assert column(["1", "ND.", "ND.", "ND.", "2"], missing=("ND.",)).x[:, 0].tolist() == [1, 2]
    assert column(["2020-01-01", "9999-12-31", "2020-01-03"], missing=("9999-12-31",)).x[:, 0].tolist() == [0, 2]


@pytest.mark.parametrize(
    "years",
    [
        range(1950, 2021, 5),
        range(2020, 1949, -5),
        range(1901, 2020, 7),
        range(1946, 1966),
        range(2025, 2061, 5),
        [1985, 1955, 1991, 1962, 2001, 1948],
        [2024, 1970, 1999],
    ],
)
def test_two_digit_years_keep_together(years):
    dates = [dt.date(year, 12, 31) for year in years]
    chosen = column([date.strftime("%m/%d/%y") for date in dates])
    assert chosen.x[:, 0].tolist() == [(date - min(dates)).days for date in dates]
    assert chosen.x_names == (f"v (days from {min(dates)})",)


def test_two_digit_years_follow_those_with_four():
    assert column(["12/31/1949", "12/31/50", "12/31/51"]).x[:, 0].tolist() == [0, 365, 730]


SCATTERED = [37 * n % 100 for n in range(50)]


def days(years):
    return [(dt.date(year, 12, 31) - dt.date(min(years), 12, 31)).days for year in years]


def test_two_digit_years_all_over_the_century_are_settled_by_the_first_year():
    cells = [f"12/31/{year:02}" for year in SCATTERED]
    with pytest.raises(InputError, match=r"century.*--first-year") as caught:
        column(cells)
    assert caught.value.key == "data.reading.first_year"
    years = [year + (2000 if year < 25 else 1900) for year in SCATTERED]
    assert column([*cells, "12/31/1890"], first_year=1925).x[:, 0].tolist() == days([*years, 1890])


def test_the_first_year_overrules_what_was_worked_out():
    assert column(["12/31/11", "12/31/12"], first_year=1900).x_names == ("v (days from 1911-12-31)",)


def test_a_saved_scene_keeps_its_scattered_two_digit_years(tmp_path):
    content = "".join(f"12/31/{year:02},{year}\n" for year in SCATTERED).encode()
    (tmp_path / "t.csv").write_bytes(content)
    fingerprint = hashlib.sha256(content).hexdigest()
    (tmp_path / "s.toml").write_text(f'[data]\nkind = "file"\npath = "t.csv"\nsha256 = "{fingerprint}"\n')
    dataset = gd.solve(gd.load(tmp_path / "s.toml")).regression.dataset
    assert dataset.x[:, 0].tolist() == days([year + (2000 if year < 69 else 1900) for year in SCATTERED])


@pytest.mark.parametrize(
    ("heading", "cells", "values"),
    [
        ("YYYYMMDD", ["20230131", "20230201"], [0, 1]),
        ("MESS_DATUM", ["2023013118", "2023020100"], [0, 0.25]),
        ("TIMESTAMP_START", ["202301311200", "202302011200"], [0, 1]),
        ("Month", ["202212", "202301"], [0, 31]),
        ("Monat", ["12.2022", "01.2023"], [0, 31]),
        ("when", ["2023. 01. 31.", "2023. 02. 01."], [0, 1]),
        ("when", ["2024/03/10 1:00:00 PM GMT+1", "2024/03/10 1:00:00 PM GMT-5"], [0, 0.25]),
        ("Month", ["1", "12"], [1, 12]),
        ("period", ["1.1823", "1.1831"], [1.1823, 1.1831]),
        ("time", ["1705051200", "1705051500"], [1705051200, 1705051500]),
        ("time", ["20000", "30000"], [20000, 30000]),
        ("price", ["Fr. 12.–", "Fr. 1’300.-", "15-"], [12, 1300, -15]),
        ("price", ["€ 1.040,-", "14,-"], [1040, 14]),
        ("price", ["$5.00", " $-   ", "$7.00"], [5, 0, 7]),
        ("count", ["150(P)", "170²", "180[1]", "190 2)", "(1 000)"], [150, 170, 180, 190, -1000]),
        ("answer", ["1 - Disagree", "2", "5 - Agree"], [1, 2, 5]),
        ("share", ["%12,5", "%7"], [12.5, 7]),
    ],
)
def test_cells_as_offices_loggers_and_surveys_write_them(heading, cells, values):
    text = "\n".join([f"{heading};y", *(f"{cell};1" for cell in cells)])
    assert table(text).select([1], 2).x[:, 0].tolist() == values


@pytest.mark.parametrize(
    "lines",
    [
        [*rows("area {n}x;{x};{y}"), f"Keskiarvo;{np.mean(X)};{np.mean(Y)}"],
        [*rows("area {n}x;{x};{y}"), f"Mainland;33;{sum(Y)}"],
        ["1;2;3", *rows("area {n}x;{x};{y}")],
        ["(1);(2);(3)", *rows("area {n}x;{x};{y}")],
    ],
)
def test_unlabeled_summaries_and_column_numbers_are_no_points(lines):
    chosen = table("\n".join(["area;x;y", *lines])).select()
    assert points(chosen) == POINTS
    assert chosen.report


def test_a_survey_s_codes_are_asked_about_together():
    with pytest.raises(SuspectedCodes) as caught:
        column([1, 2, 3, 4, 5, 88, 98, 99])
    assert caught.value.codes == (88, 98, 99)


def test_a_stray_quote_leaves_quoted_cells_between_blanks_whole():
    lines = rows('{x} "New York" {y}')
    lines[3] = f'{X[3]} 12" {Y[3]}'
    assert points(table("\n".join(["x place y", *lines])).select()) == POINTS


def test_an_address_on_two_lines_is_one_cell():
    assert points(table("\n".join(["x,address,y", *rows('{x},"Main Street {n}\nOslo",{y}')])).select()) == POINTS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Größe;Gewicht"),
        ("cp1252", "année;durée"),
        ("cp1252", "Año;Población"),
        ("cp1252", "Fläche m²;Preis €"),
        ("cp1252", "Temp °C;Höhe"),
        ("cp1251", "Площадь;Цена"),
        ("gbk", "建筑面积;销售价格"),
        ("shift_jis", "身長;体重の平均"),
        ("utf-8", "Größe;价格"),
        ("utf-16", "Größe;价格"),
        ("utf-16-le", "size;weight"),
    ],
)
def test_digits_do_not_drown_the_encoding(encoding, names):
    content = "\r\n".join([names, *rows("{x};{y}") * 20]).encode(encoding)
    assert ";".join(read_table(content, "t.csv").names) == names


def test_status_flags_and_footnote_marks_are_not_units():
    chosen = column(["125 b", "130 ", ": ", "141.5 ep", ": c", "150*", "160 (p)", "170 s"])
    assert (chosen.x[:, 0].tolist(), chosen.x_names) == ([125, 130, 141.5, 150, 160, 170], ("v",))
    assert column(["5 s", "7 s"]).x_names == ("v (s)",)
    for cells in (["5 s", "7 d"], ["900", "1.2 m"], ["1.5", "12p"]):
        with pytest.raises(InputError, match="mixes units"):
            column(cells)


@pytest.mark.parametrize(
    ("preamble", "names"),
    [
        ("SOURCE: a survey\nBEGIN DATA:", ("Column 1", "Column 2")),
        ("Readings", ("Column 1", "Column 2")),
        ("Model: linear\n  10 Observations\n  2 Parameters (B0, B1)\n\nData:  load  sag", ("load", "sag")),
    ],
)
def test_a_preamble_is_passed_over_and_reported(preamble, names):
    found = table("\n".join([preamble, *rows("{x:8}{y:6}")]))
    assert (found.names, points(found.select())) == (names, POINTS)
    assert "taken for" in found.select().report


def test_a_saved_scene_opens_without_a_question(tmp_path):
    content = "\n".join(["x,y", *rows("{x},{y}"), "70,-999"]).encode()
    (tmp_path / "t.csv").write_bytes(content)
    (tmp_path / "s.toml").write_text(
        f'[data]\nkind = "file"\npath = "t.csv"\nx = ["x"]\ny = "y"\nsha256 = "{hashlib.sha256(content).hexdigest()}"\n'
        'reading = { separator = ",", decimal = ".", header_row = 1, encoding = "utf-8" }\n'
    )
    dataset = gd.solve(gd.load(tmp_path / "s.toml")).regression.dataset
    assert dataset.y.tolist() == [*Y, -999]
    assert "-999 on line 12" in dataset.report


def test_errors_carry_the_path_the_line_and_the_option():
    path = Path("data", "t.csv")
    for content, reading, line, key in (
        (b"x;y\n1;2\n2;1,234\n", Reading(), 3, "data.reading.decimal"),
        (b"x;y\n01/02/2024;2\n", Reading(), 2, "data.reading.date_order"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", Reading(), 1, "data.reading.header_row"),
        (b"x,y\n1,2\n", Reading(encoding="hex"), None, "data.reading.encoding"),
    ):
        with pytest.raises(InputError) as caught:
            read_table(content, path, reading).select()
        assert (caught.value.path, caught.value.line, caught.value.key) == (path, line, key)


def test_codes_in_python_and_in_scene_files(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("\n".join(["x,y", *rows("{x},{y}"), "70,-999"]))
    assert gd.load(path, missing=[-999]).data.reading.missing == (-999,)
    scene = tmp_path / "s.toml"
    scene.write_text('[data]\nkind = "file"\npath = "t.csv"\nreading = { missing = [-999] }\n')
    assert gd.solve(gd.load(scene)).regression.dataset.y.tolist() == Y
    with pytest.raises(SuspectedCodes):
        gd.load(path)


@pytest.mark.parametrize("separator", " ,;\t")
@pytest.mark.parametrize(("opening", "closing"), [('"', '"'), ('"big', '12"'), ('"', '5"')])
@pytest.mark.parametrize("last", [3, 7])
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(separator, opening, closing, last):
    lines = rows("{x} pipe {y}")
    lines[2] = lines[2].replace("pipe", opening)
    lines[last] = lines[last].replace("pipe", closing)
    chosen = table("\n".join(["x kind y", *lines]).replace(" ", separator)).select(["x"], "y")
    assert (points(chosen), chosen.report) == (POINTS, "")


def test_lines_that_quotes_join_are_reported_if_they_may_be_rows():
    lines = rows("{x} pipe {y}")
    lines[2] = f'{X[2]} "big old {Y[2]}'
    lines[5] = f'{X[5]} 12" {Y[5]}'
    assert (
        "3 lines continue quoted cells from above: lines 5–7." in table("\n".join(["x kind y", *lines])).select().report
    )


MARKS = [8, 15, 23, 34, 41, 55, 62, 70, 78, 90]


@pytest.mark.parametrize(
    ("values", "code"),
    [(MARKS, -99), ([0, 35, 60, 100], -99), (MARKS, 999), ([1, 2, 3, 4, 5], -9), ([1, 2, 3, 4, 5], 99), (MARKS, -200)],
)
def test_a_single_code_far_outside_all_other_values_is_asked_about(values, code):
    with pytest.raises(SuspectedCodes) as caught:
        column([*values, code])
    assert caught.value.codes == (code,)


@pytest.mark.parametrize("values", [[*MARKS, 99], [*MARKS, -1], [*MARKS, -9], [-99, -70, -31, 5, 48, 80]])
def test_a_single_value_beside_the_others_is_no_code(values):
    assert column(values).report == ""


@pytest.mark.parametrize("x", [[1, 2, 4, 5, 3], [1, 2, 3, 4, 2.5], [10, 20, 10, 20, 15], [1, 2, 3, 10, 4]])
@pytest.mark.parametrize("slope", [2, 3, 0.1])
def test_a_last_row_that_happens_to_be_the_mean_is_a_point(x, slope):
    lines = [f"{name},{each},{slope * each + 1:g}" for name, each in zip("abcde", x, strict=True)]
    assert table("\n".join(["run,x,y", *lines])).select().left_out == ()


@pytest.mark.parametrize(
    ("heading", "cells", "released", "now"),
    [
        ("day", [20240131, 20240201], [20240131, 20240201], [0, 1]),
        ("month", [202401, 202402], [202401, 202402], [0, 31]),
        ("date", [202401311200, 202402011200], [202401311200, 202402011200], [0, 1]),
        ("date", [1.2024, 2.2024], [1.2024, 2.2024], [0, 31]),
        ("date", [20240131, 20240201], [0, 1], [0, 1]),
        ("date", [45322, 45323], [0, 1], [0, 1]),
    ],
)
def test_a_saved_scene_keeps_the_numbers_that_it_was_saved_with(tmp_path, heading, cells, released, now):
    def x_of(path):
        return gd.solve(gd.load(path)).regression.dataset.x[:, 0].tolist()

    content = f"{heading},y\n{cells[0]},1\n{cells[1]},2\n".encode()
    (tmp_path / "t.csv").write_bytes(content)
    (tmp_path / "old.toml").write_text(
        f'[data]\nkind = "file"\npath = "t.csv"\nx = ["{heading}"]\ny = "y"\n'
        f'sha256 = "{hashlib.sha256(content).hexdigest()}"\n'
        'reading = { separator = ",", decimal = ".", header_row = 1, encoding = "utf-8" }\n'
    )
    assert x_of(tmp_path / "old.toml") == released
    gd.save(gd.load(tmp_path / "old.toml"), tmp_path / "again.toml")
    assert x_of(tmp_path / "again.toml") == released
    with mock.patch("gd_explorer.files.saving.MOST_COPIED", 0):
        gd.save(gd.load(tmp_path / "t.csv"), tmp_path / "new.toml")
    assert "t.csv" in (tmp_path / "new.toml").read_text()
    assert x_of(tmp_path / "new.toml") == x_of(tmp_path / "t.csv") == now
