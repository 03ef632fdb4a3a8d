import datetime as dt
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.progress import Cancelled
from gd_explorer.files.tables import MAX_BYTES, read_table
from gd_explorer.scene.reading import Reading

FOLDER = Path(__file__).parent / "samples"
AREAS, PRICES = [850.5, 1200, 1475.25, 2100.75, 990], [120000, 185500.25, -2400, 1350000, 99000.5]
NAMES = {
    "gbk.csv": ("面积", "价格"),
    "no-header.csv": ("Column 2", "Column 3"),
    "years.csv": ("2022", "2023"),
    "aligned.txt": ("floor area", "sale price"),
}
TITLED = (
    "aligned.txt",
    "comments.txt",
    "gbk.csv",
    "markdown.txt",
    "sep-line.csv",
    "sheets.xlsx",
    "titles.csv",
    "units-row.csv",
)
LEFT_OUT = {
    "footers.csv": (7, 8, 10),
    "missing.csv": tuple(range(7, 15)),
    "ragged.csv": (3,),
    "repeated-header.csv": (5,),
    "second-table.csv": (8, 9, 10, 11),
    "subtotals.csv": (4, 8),
    "unlabeled-total.csv": (7,),
}


def table(text, **options):
    return read_table(text.encode(), "t.csv", Reading(encoding="utf-8", **options))


def column(cells, heading="x", **options):
    return table(f"{heading};y\n" + "".join(f"{cell};1\n" for cell in cells), **options).select([1], 2)


def workbook(cells):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("[!.]*")))
def test_every_quirk_gives_the_clean_points(name):
    content = (FOLDER / name).read_bytes()
    found = read_table(content, name)
    again = read_table(content, name, found.reading)
    assert (again.names, again.usable, again.reading) == (found.names, found.usable, found.reading)
    x, y = NAMES.get(name, ("area", "price"))
    for each in (found, again):
        chosen = each.select([x], y)
        assert (chosen.x[:, 0].tolist(), chosen.y.tolist()) == (AREAS, PRICES)
        assert chosen.left_out == LEFT_OUT.get(name, ())
        assert bool(chosen.report) == (bool(chosen.left_out) or name in TITLED)
    assert found.suggest() == (("rooms" if name == "aligned.txt" else x,), y)


@pytest.mark.parametrize(
    ("text", "names", "x", "y"),
    [
        ("1,2", ("Column 1", "Column 2"), [1], [2]),
        ("x,y\n1,2", ("x", "y"), [1], [2]),
        ("x y\n1 2\n3 4", ("x", "y"), [1, 3], [2, 4]),
        ("x, y\n1, 2\n3, 4", ("x", "y"), [1, 3], [2, 4]),
        ("# x,y\n1,2\n3,4", ("x", "y"), [1, 3], [2, 4]),
        ("#\tx\ty\n1\t2\n3\t4", ("x", "y"), [1, 3], [2, 4]),
        ("#,y\n1,2\n3,4", ("#", "y"), [1, 3], [2, 4]),
        ("# of rooms,y\n1,2\n3,4", ("# of rooms", "y"), [1, 3], [2, 4]),
        ("% fat,y\n1,2\n3,4", ("% fat", "y"), [1, 3], [2, 4]),
        ("x,x\n1,2\n3,4", ("x", "x (2)"), [1, 3], [2, 4]),
        (",y\n1,2\n3,4", ("Column 1", "y"), [1, 3], [2, 4]),
        ("x,2020\n1,2.5\n3,4", ("x", "2020"), [1, 3], [2.5, 4]),
        ("V,A\n1,2\n3,4", ("V", "A"), [1, 3], [2, 4]),
        ("U,I\nV,mA\n1,2\n3,4", ("U", "I"), [1, 3], [2, 4]),
        ("t,v\nweeks,knots\n1,2\n3,4", ("t", "v"), [1, 3], [2, 4]),
        ("Sales, spring\nx,y\n1,2\n3,4", ("x", "y"), [1, 3], [2, 4]),
        ("Source,us\nRows,2\n\nx,y\n1,2\n3,4", ("x", "y"), [1, 3], [2, 4]),
        ("x,y\nNA,1\nabout 2,2\n1,2\n3,4", ("x", "y"), [1, 3], [2, 4]),
        ("x,y\n1,2\nlost,broken\n3,4\n5,6", ("x", "y"), [1, 3, 5], [2, 4, 6]),
        ("x,y,\n1,2,\n3,4,", ("x", "y"), [1, 3], [2, 4]),
        ("x,y\n1,2,\n3,4,", ("x", "y"), [1, 3], [2, 4]),
        ("x,y,note\n1,2\n3,4", ("x", "y", "note"), [1, 3], [2, 4]),
        ("My data\n1;2\n3;4", ("Column 1", "Column 2"), [1, 3], [2, 4]),
        ("50,5;120,25\n60,5;130", ("Column 1", "Column 2"), [50.5, 60.5], [120.25, 130]),
        ("1,5 200,5\n2,5 300,5", ("Column 1", "Column 2"), [1.5, 2.5], [200.5, 300.5]),
        ("2000,2010\n1990,2005\n2020,1995", ("Column 1", "Column 2"), [2000, 1990, 2020], [2010, 2005, 1995]),
        ("1990,2000\n1991,2400\n1992,2900", ("Column 1", "Column 2"), [1990, 1991, 1992], [2000, 2400, 2900]),
        ("x;y\n1.234;2,5\n5.678;3", ("x", "y"), [1234, 5678], [2.5, 3]),
        ("x,y\n1.234,2\n5.678,3", ("x", "y"), [1.234, 5.678], [2, 3]),
        ('x,y\n"1,250",2\n980,3', ("x", "y"), [1250, 980], [2, 3]),
        ("     x    y\n0  1.5  2.5\n1  3.5  4.0", ("Column 1", "x", "y"), [1.5, 3.5], [2.5, 4]),
        (",0,1\n0,1.5,2\n1,3,4", ("Column 1", "0", "1"), [1.5, 3], [2, 4]),
        ("floor area  sale price\n12  3\n145  6", ("floor area", "sale price"), [12, 145], [3, 6]),
        ("x,y\n0,0\n1,2\n2,4\n3,6", ("x", "y"), [0, 1, 2, 3], [0, 2, 4, 6]),
        ("who,x,y\nAnn,1,9\nBo,2,4\nMax,3,5", ("who", "x", "y"), [1, 2, 3], [9, 4, 5]),
        ("who,x,y\nAnn,1,2\nBo,2,4\nMax,3,5", ("who", "x", "y"), [1, 2, 3], [2, 4, 5]),
        ("firm,x,y\nBP,1,9\nTotal,7,4\nEni,3,5", ("firm", "x", "y"), [1, 7, 3], [9, 4, 5]),
        ("g,x,y\nGood,1,9\nAverage,7,4\nAverage,3,5", ("g", "x", "y"), [1, 7, 3], [9, 4, 5]),
        ("g,x,y\nTotal,4,9\nA,1,4\nB,3,5", ("g", "x", "y"), [1, 3], [4, 5]),
        ("g,x,y\nA,1,4\nB,2,5\nC,2,5\nMean,1.7,4.7", ("g", "x", "y"), [1, 2, 2], [4, 5, 5]),
        ("g,x,y\nA,1,4\nB,2,5\nMax,7,1\nTotal,10,10", ("g", "x", "y"), [1, 2, 7], [4, 5, 1]),
        ("t (s) v (m/s)\n1 2\n3 4", ("t (s)", "v (m/s)"), [1, 3], [2, 4]),
        ("My first data\n1 2\n3 4", ("Column 1", "Column 2"), [1, 3], [2, 4]),
        ("x\t\ty\n1\t\t2\n300000000\t4", ("x", "y"), [1, 3e8], [2, 4]),
        ("x,y\n1 000,2\n2 000,3", ("x", "y"), [1000, 2000], [2, 3]),
        ("面积，价格\n1，2\n3，4", ("面积", "价格"), [1, 3], [2, 4]),
        ("c,2019,2020\nA,1900,2000\nB,5,6", ("c", "2019", "2020"), [1900, 5], [2000, 6]),
        ("x,y\n1,4\n3,5\nTotal,9", ("x", "y"), [1, 3], [4, 5]),
        ("x,y\n1,2\n2,2\n3,2", ("x", "y"), [1, 2, 3], [2, 2, 2]),
        ("a,b\n1,2\n2,2\n3,2", ("a", "b"), [1, 2, 3], [2, 2, 2]),
        ("Y,X,z\n5,1,7\n5,2,9\n5,3,4", ("Y", "X", "z"), [1, 2, 3], [5, 5, 5]),
        ("v,year\n5,2001\n7,2002", ("v", "year"), [2001, 2002], [5, 7]),
        ("0,1\n10.5,2.5\n30.5,3.1\n40.1,6", ("0", "1"), [10.5, 30.5, 40.1], [2.5, 3.1, 6]),
        ("0;1;2\n1,5;7;2,5\n4,5;9;3,5", ("0", "1", "2"), [1.5, 4.5], [2.5, 3.5]),
        (",0,1\n7,1.5,2\n3,3,4", ("Column 1", "0", "1"), [1.5, 3], [2, 4]),
        ("0,1\n0.1,1.11\n0.2,1.22", ("Column 1", "Column 2"), [0, 0.1, 0.2], [1, 1.11, 1.22]),
        ("0,1\n2,3.5\n5,7.5", ("Column 1", "Column 2"), [0, 2, 5], [1, 3.5, 7.5]),
        ("x y\n1 2\n2 1.150\n3 12.305", ("x", "y"), [1, 2, 3], [2, 1.15, 12.305]),
        ("x,y\n1,1.234\n2,250\n3,312.456", ("x", "y"), [1, 2, 3], [1.234, 250, 312.456]),
        ("x;y\n1,5;950\n2,5;1.150", ("x", "y"), [1.5, 2.5], [950, 1150]),
        ("who,x,y\nAnn,2,5\nCy,5,6\nMax,5,6\nDi,3,4", ("who", "x", "y"), [2, 5, 5, 3], [5, 6, 6, 4]),
        ("g,x,y\nPoor,1,2\nGood,3,6\nAverage,2,4\nTop,4,9", ("g", "x", "y"), [1, 3, 2, 4], [2, 6, 4, 9]),
    ],
)
def test_layouts(text, names, x, y):
    found = table(text)
    chosen = found.select([], None)
    assert (found.names, chosen.x[:, 0].tolist(), chosen.y.tolist()) == (names, x, y)
    assert table(text, **{key: getattr(found.reading, key) for key in ("separator", "header_row")}).names == names


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "-2.5E-2", "+.5", "7.", "1D2"], [1000, -0.025, 0.5, 7, 100]),
        (["(5)", "6-", "−7", "-$8", "$-9", "($1.50)"], [-5, -6, -7, -8, -9, -1.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        *(([style.format("1,200"), style.format("1,500")], [1200, 1500]) for style in ("${}", "£{}", "￥{}", "{}元")),
        (["1,234", "1,234,567", "12,34,567"], [1234, 1234567, 1234567]),
        (["1\xa0234,5", "１２", "'13", '="14"'], [1234.5, 12, 13, 14]),
    ],
)
def test_numbers(cells, values):
    assert column(cells).x[:, 0].tolist() == values


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%Y%m%d", "%Y年%m月%d日", "%d-%b-%y"),
        *("%B %d, %Y", "%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%dT%H:%M:%S.%fZ", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_dates_are_days_from_the_earliest(style):
    moments = [
        dt.datetime(2024, 3, 31, 13, 5, 9, 250000),
        dt.datetime(2023, 12, 2, 0, 30),
        dt.datetime(2024, 2, 13, 12),
    ]
    cells = [moment.strftime(style) for moment in moments]
    written = [dt.datetime.strptime(cell, style) for cell in cells]
    chosen = column(cells, "Date")
    assert chosen.x[:, 0] == pytest.approx([(each - written[1]) / dt.timedelta(1) for each in written], abs=1e-9)
    assert chosen.x_names[0].startswith("Date (days from 2023-12-02")


def test_time_zones_day_numbers_and_impossible_dates():
    assert column(["2024-01-01T12:00+02:00", "2024-01-01T11:00-05:00"]).x[:, 0].tolist() == [0, 0.25]
    assert column(["45292", "45300"], "date").x_names == ("date (days from 2024-01-01)",)
    assert column(["2023-02-28", "2023-02-29", "2023-03-01"]).left_out == (3,)


@pytest.mark.parametrize(
    ("cells", "words", "fix", "values"),
    [
        (["1,234", "5,678"], "“1,234” on line 2.*--decimal", {"decimal": ","}, [1.234, 5.678]),
        (["€1,200", "€1,500"], "--decimal", {"decimal": "."}, [1200, 1500]),
        (["$1.200", "$1.500"], "--decimal", {"decimal": ","}, [1200, 1500]),
        (["12", "5.678"], "“5.678” on line 3.*--decimal", {"decimal": ","}, [12, 5678]),
        (["1.5", "2.5", "3,5"], "“1.5” on line 2 and “3,5” on line 4", {"decimal": "."}, [1.5, 2.5]),
        (["01/02/2024", "01/03/2024"], "“01/02/2024” on line 2.*--date-order", {"date_order": "dmy"}, [0, 29]),
        (["13/02/2024", "02/14/2024"], "mixes date orders", {"date_order": "mdy"}, [0]),
        (["24/01/15", "24/01/20"], "--date-order", {"date_order": "ymd"}, [0, 5]),
    ],
)
def test_doubt_is_refused_until_the_user_decides(cells, words, fix, values):
    with pytest.raises(InputError, match=words):
        column(cells)
    assert column(cells, **fix).x[:, 0].tolist() == values


@pytest.mark.parametrize("separator", " ,;|\t")
@pytest.mark.parametrize("x", ["2001", "0.5"])
def test_thousands_beside_bare_hundreds_are_not_taken_for_decimals(separator, x):
    text = f"x y\n{x} 950\n2002 1.150\n2003 1.300\n2004 1.480".replace(" ", separator)
    with pytest.raises(InputError, match=r"“1\.150” on line 3.*--decimal"):
        table(text).select()
    assert table(text).reading.decimal is None
    assert table(text, decimal=",").select().y.tolist()[-3:] == [1150, 1300, 1480]


def test_a_doubtful_column_matters_only_when_chosen():
    assert table("d,x,y\n01/02/2024,1,2\n03/04/2024,3,4").select(["x"], "y").y.tolist() == [2, 4]


@pytest.mark.parametrize("cells", [["5%", "0.07"], ["$5", "€6"], ["900", "1.2k"], ["5 kg", "600 g"]])
def test_mixed_units_are_refused(cells):
    with pytest.raises(InputError, match="mixes units"):
        column(cells)


def test_choosing_columns():
    found = table(
        "id,City,Floor Area,2,price\n7,Oslo,50,1,9\n9,Rome,60,4,\n12,Bern,?,2,7\n13,Graz,ca. 5,3,8\n14,Linz,70,5,6"
    )
    assert found.usable == ("id", "Floor Area", "2", "price")
    assert (found.rows, found.preview(1)) == (5, {2: ["7", "Oslo", "50", "1", "9"]})
    assert found.select([" floorarea", "2", "1"], 5).columns == (("Floor Area", "2", "id"), "price")
    assert found.select(["price"], None).columns == (("price",), "2")
    assert found.select([], "Floor Area").columns == (("2",), "Floor Area")
    report = "3 of 5 rows were left out: lines 3–5. Line 5 has “ca. 5” in column “Floor Area”."
    assert found.select([], None).report == report
    for wrong in ("cost", "City", 0, 6):
        with pytest.raises(InputError, match=f"“{wrong}”.*“id”, “Floor Area”, “2”, “price”"):
            found.select([wrong], "price")


def test_the_user_overrules_the_guesses():
    assert table("1,2\n3,4\n5,6", header_row=2).names == ("3", "4")
    assert table("c,2020,2021\nA,1,2", header_row=0).rows == 2
    assert table("a:b\n1:2", separator=":").usable == ("a", "b")
    assert read_table("é,ж\n1,2".encode("utf-16-be"), "t", Reading(encoding="utf-16-be")).names == ("é", "ж")


@pytest.mark.parametrize(
    ("content", "reading", "words"),
    [
        (b"", Reading(), "empty"),
        (b"x,y\n", Reading(), "no rows"),
        (b"x\n1\n2\n", Reading(), "two columns"),
        (b"season,y\n2010-11,1\n2011-12,2\n", Reading(), "two columns"),
        (b"x,y\n1,\n,2\n", Reading(), "No row"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", Reading(), "2 names.*4 cells"),
        (b"x,y\n1,2\n2,1e200\n", Reading(), "line 3.*too large"),
        (b"x,y\n1,2\n", Reading(header_row=9), "line 9"),
        (b"x,y\n1,2\n", Reading(encoding="hex"), "--encoding"),
        (b"x,y\n1,2\n", Reading(separator="\n"), "separator"),
        (b"PK\x03\x04 cut short", Reading(), "damaged"),
    ],
)
def test_refusals_name_the_cause(content, reading, words):
    with pytest.raises(InputError, match=words):
        read_table(content, "t.csv", reading).select([], None)


def test_sheets():
    content = (FOLDER / "sheets.xlsx").read_bytes()
    found = read_table(content, "b.xlsx")
    assert (found.sheets, found.reading.sheet, found.reading.header_row) == (("Notes", "Sales"), "Sales", 4)
    with pytest.raises(InputError, match=r"“Costs”.*Notes, Sales"):
        read_table(content, "b.xlsx", Reading(sheet="Costs"))


def test_a_workbook_keeps_its_numbers_and_dates_whatever_the_decimal_mark():
    cells = {"A1": "day", "A2": dt.date(2024, 1, 2), "A3": dt.datetime(2024, 1, 3, 12), "B1": 2024, "B2": 1.234}
    chosen = read_table(workbook({**cells, "B3": "2,5"}), "b.xlsx").select(["day"], "2024")
    assert (chosen.x[:, 0].tolist(), chosen.y.tolist()) == ([0, 1.5], [1.234, 2.5])


def test_tables_past_a_limit_are_refused():
    bomb, repeated = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<a/>")
        archive.filelist[0].file_size = MAX_BYTES + 1
    with zipfile.ZipFile(FOLDER / "sheet.ods") as source, zipfile.ZipFile(repeated, "w") as archive:
        for name in source.namelist():
            row = b'<table:table-row table:number-rows-repeated="900000000">'
            archive.writestr(name, source.read(name).replace(b"<table:table-row>", row))
    for content, words in (
        (bomb.getvalue(), "500 MB"),
        (repeated.getvalue(), "rows"),
        (workbook({"A1": 1, "AZ1000000": 2}), "cells"),
        (b"1,2\n" * (limits.ROWS + 1), "2,000,000 rows"),
        (b"1," * 3000 + b"1\n", "columns"),
        (b"1" * 3_000_000, "too long"),
    ):
        with pytest.raises(InputError, match=words):
            read_table(content, "big")


def test_a_long_table_is_read_in_steps_that_can_be_cancelled():
    count = 120_000
    rows = "".join(f'"two\nlines, {row}",{row},{row / 8}\n' for row in range(count))
    content, fractions = f"note,x,y\n{rows}end,1,NA\n".encode(), []
    chosen = read_table(content, "t.csv", progress=fractions.append).select(["x"], "y")
    assert np.array_equal(chosen.y, np.arange(count) / 8)
    assert chosen.left_out == (2 * count + 2,)
    assert fractions == sorted(fractions) and len(fractions) > 10 and 0 <= fractions[0] < fractions[-1] <= 1

    def cancel(fraction):
        raise Cancelled

    for each in (content, (FOLDER / "sheets.xlsx").read_bytes()):
        with pytest.raises(Cancelled):
            read_table(each, "t", progress=cancel)
