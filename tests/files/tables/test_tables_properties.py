import contextlib
import csv
import io
from pathlib import Path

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
