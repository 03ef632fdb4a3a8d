import contextlib
import csv
import io
import re
from pathlib import Path
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_explorer.base.errors import InputError
from gd_explorer.files.tables import read_table
from gd_explorer.scene.reading import Reading

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)

SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parent / "samples").glob("[!.]*"))]
PIECES = [
    *',,,;;\t\t|"\n\n\n\r  .-#%$(0123789e−²９\0',
    *(
        "  ",
        "x",
        "date",
        "NA",
        "Total",
        "Max",
        "2020",
        "2021",
        "1,234",
        "1e999",
        "01/02/03",
        "31.12.9999",
        "5 Jan 2024",
    ),
    *("20240131", "sep=", "kg", "\n1,2", "\n1  2", "12:30"),
]
readings = st.builds(
    Reading,
    separator=st.none() | st.sampled_from(',; \t"é1\0'),
    decimal=st.none() | st.sampled_from(".,"),
    header_row=st.none() | st.integers(0, 4),
    date_order=st.none() | st.sampled_from(["dmy", "mdy", "ymd"]),
    encoding=st.none() | st.sampled_from(["utf-8", "utf-16", "gbk", "idna", "rot13", "none"]),
)


def check_read_or_refused(content, reading):
    with contextlib.suppress(InputError):
        table = read_table(content, "t.csv", reading)
        assert all(table.names) and len(set(table.names)) == len(table.names)
        assert all(len(row) == len(table.names) for row in table.preview(5).values())
        chosen = table.select([], None)
        assert np.isfinite(chosen.x).all() and np.isfinite(chosen.y).all()
        assert len(chosen.y) + len(chosen.left_out) == table.rows
        try:
            again = read_table(content, "t.csv", table.reading).select(*chosen.columns)
        except InputError as error:
            raise AssertionError(table.reading) from error
        assert np.array_equal(again.x, chosen.x) and np.array_equal(again.y, chosen.y)


@seeded
@given(st.binary(max_size=200), st.just(Reading()) | readings)
def test_any_bytes_are_read_or_refused(content, reading):
    check_read_or_refused(content, reading)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=50), st.just(Reading(encoding="utf-8")) | readings)
def test_any_jumble_of_cells_is_read_or_refused(pieces, reading):
    check_read_or_refused("".join(pieces).encode(), reading)


@seeded
@given(st.sampled_from(SAMPLES), st.integers(0, 10**4), st.integers(0, 20), st.binary(max_size=4))
def test_damaged_files_are_read_or_refused(content, place, length, patch):
    place %= len(content)
    check_read_or_refused(content[:place] + patch + content[place + length :], Reading())


@seeded
@given(
    st.lists(st.tuples(st.text('ab ,;"\n\t', max_size=6), *[st.floats(-1e100, 1e100)] * 2), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
)
def test_what_the_csv_module_writes_comes_back_exactly(rows, separator, mark):
    stream = io.StringIO()
    written = [(note, *(repr(value).replace(".", mark) for value in values)) for note, *values in rows]
    csv.writer(stream, delimiter=separator).writerows([("note", "x", "y"), *written])
    table = read_table(stream.getvalue().encode(), "t.csv", Reading(decimal=mark, encoding="utf-8"))
    chosen = table.select(["x"], "y")
    assert list(zip(chosen.x[:, 0], chosen.y, strict=True)) == [row[1:] for row in rows]


def test_long_numbers_are_rounded_as_python_rounds_them():
    values = np.random.default_rng(1).lognormal(0, 8, 10_000).tolist()
    cells = [style % value for value in values for style in ("%r", "%.18e", "%.12f", "%.25g")]
    cells += ["9007199254740993", "4503599627370497.5", "9999999999999999999", "4.9e-324"]
    table = read_table("".join(f"{cell},1\n" for cell in cells).encode(), "t.csv")
    assert table.select([1], 2).x[:, 0].tolist() == list(map(float, cells))


ODD_LINES = [
    "",
    "# a remark",
    "lost{0}broken{0}gone",
    "Site B",
    "a{0}NA{0}3",
    "Total{0}5{0}6",
    "a{0}1{0}2{0}3{0}4",
    '"open{0}{0}',
    "name{0}x{0}y",
]


@seeded
@given(
    st.lists(st.sampled_from(ODD_LINES) | st.none() | st.none(), min_size=4, max_size=16),
    st.sampled_from(",;\t"),
    st.sampled_from([None, 0, 1]),
)
def test_every_line_is_used_or_reported(odd_lines, separator, header_row):
    # A point's x tells its line.
    lines = [(odd or "").format(separator) for odd in odd_lines]
    for at in (at for at, odd in enumerate(odd_lines) if odd is None):
        lines[at] = separator.join(["a", f"{at + 1}.5", f"{at * at}.25"])
    with contextlib.suppress(InputError):
        table = read_table("\n".join(lines).encode(), "t.csv", Reading(header_row=header_row))
        chosen = table.select([2], 3)
        used = [int(x) for x in chosen.x[:, 0] if x % 1]
        reported = [
            line
            for listed in re.findall(r": lines? ([\d–, ]+)\.", chosen.report)
            for span in listed.split(", ")
            for line in range(int(span.split("–")[0]), int(span.split("–")[-1]) + 1)
        ]
        accounted = [*used, *reported, table.reading.header_row]
        assert len(accounted) == len(set(accounted))
        unaccounted = [line for number, line in enumerate(lines, 1) if line and number not in accounted]
        assert len(unaccounted) == len(chosen.y) - len(used)  # a company may be called Total
        if header_row == 0:
            assert table.reading.header_row == 0


@seeded
@given(
    st.lists(st.sampled_from([*ODD_LINES, '"two\nlines"{0}1{0}2', *["b{0}7{0}8.5"] * 9]), max_size=30),
    st.integers(1, 60),
)
def test_where_blocks_end_makes_no_difference(lines, size):
    content = "\n".join(["name,x,y", "a,1,2", *(line.format(",") for line in lines if line[:5] != '"open')]).encode()
    reading = Reading(separator=",", header_row=1)

    def result():
        try:
            chosen = read_table(content, "t.csv", reading).select([2], 3)
        except InputError as error:
            return str(error)
        return chosen.y.tolist(), chosen.report

    whole = result()
    with mock.patch.multiple("gd_explorer.files.tables.layout.rows", CHUNK=size, _BYTES_PER_COLUMN=0):
        assert result() == whole
