"""ARFF's quoting and sparse rows."""

import pytest

from gd_explorer.files.tables.layout.arff import arff_values

HEAD = "@relation r\r\n@attribute 'floor, area' REAL\r\n@ATTRIBUTE town {'St. Ann\\'s', \"a, b\"}\r\n@data\r\n"


def columns(rows):
    return {name: list(map(str, values)) for name, values in arff_values(HEAD + rows, "t.arff")}


def test_quotes_hold_commas_and_escapes():
    found = columns("1.5, 'St. Ann\\'s'\n% a note\n\n?,\"a, b\"\n2,?\n")
    assert found == {"floor, area": ["1.5", "nan", "2.0"], "town": ["St. Ann's", "a, b", "None"]}


def test_a_sparse_row_leaves_out_zeros_and_the_first_class():
    found = columns("{0 3}\n{1 'a, b'}\n{}\n")
    assert found == {"floor, area": ["3.0", "0.0", "0.0"], "town": ["St. Ann's", "a, b", "St. Ann's"]}


@pytest.mark.parametrize("row", ["1", "1,x,2", "one,x", "{2 1}", "{0}"])
def test_a_row_that_does_not_suit_is_named(row):
    with pytest.raises(ValueError, match="line 6"):
        columns(f"1,?\n{row}\n")
