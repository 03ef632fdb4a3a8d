"""JSON, ARFF, numpy's files and DataFrames give what a CSV with the same cells gives. Other formats are named."""

import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.io

import gd_explorer as gd
from gd_explorer.files import saving
from gd_explorer.files.tables import read_table

FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2024-01-01", periods=8, freq="2D"),
        "kind": pd.Categorical(["oak", "ash", "elm", None] * 2),
        "member": [True, False, False, True, True, True, False, True],
        "rooms": pd.array([1, 2, 3, 4, None, 2, 5, 1], "Int64"),
        "rent": [1.234, 2.345, 3.456, 4.567, 5.678, 6.789, 7.891, 8.912],
    }
)
X = ["day", "kind", "member", "rooms"]
AS_CSV = read_table(FRAME.to_csv(index=False).encode(), "t.csv").select(X, "rent")


def written(write, *values, **named):
    file = io.BytesIO()
    write(file, *values, **named)
    return file.getvalue()


def assert_as_csv(chosen):
    assert (chosen.x_names, chosen.x.tolist()) == (AS_CSV.x_names, AS_CSV.x.tolist())
    assert (chosen.y.tolist(), chosen.left_out) == ([1.234, 2.345, 3.456, 6.789, 7.891], (4, 5, 8))


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "lines"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_pandas_writes_it(orient, encoding):
    how = {"orient": "records", "lines": True} if orient == "lines" else {"orient": orient}
    assert_as_csv(read_table(FRAME.to_json(date_format="iso", **how).encode(encoding), "t.json").select(X, "rent"))


def test_nested_and_uneven_records():
    content = b'{"note": "", "rows": [{"a": {"w": 1}, "y": 2}, {"y": 3, "tags": [1]}, {"a": {"w": 4}, "y": "5"}]}'
    chosen = read_table(content, "t.json").select()
    assert (chosen.x_names, chosen.y.tolist(), chosen.left_out) == (("a.w",), [2, 5], (2,))


def test_arff_with_dates_and_gaps():
    head = '% a note\n@RELATION r\n@ATTRIBUTE day DATE "yyyy-MM-dd"\n@attribute kind {oak,ash,elm}\n'
    head += "@attribute member {True,False}\n@attribute 'rooms' numeric\n@attribute rent real\n@data\n"
    content = head + FRAME.to_csv(index=False, header=False, na_rep="?")
    assert_as_csv(read_table(content.encode(), "t.arff").select(X, "rent"))


def test_arrays():
    pairs = np.array([[1, 2], [3, 5], [4, 9]])
    for name, content, x in (
        ("t.npy", written(np.save, np.asfortranarray(pairs.astype(">f4"))), "Column 1"),
        ("t.npy", written(np.save, np.rec.fromarrays(pairs.T, names="age,height")), "age"),
        ("t.npz", written(np.savez, X=pairs, y=pairs[:, 1:]), "X1"),
    ):
        chosen = read_table(content, name).select()
        assert (chosen.x_names, chosen.x[:, 0].tolist(), chosen.y.tolist()) == ((x,), [1, 3, 4], [2, 5, 9])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.mat", written(scipy.io.savemat, {"X": np.eye(2)}), "MATLAB.*loadmat"),
        ("t.mat", written(scipy.io.savemat, {"X": np.eye(2)}, format="4"), "MATLAB"),
        ("t.parquet", b"PAR1\x15\x04", "Parquet.*read_parquet"),
        ("t.dta", written(pd.DataFrame({"a": [1]}).to_stata), "Stata"),
        ("t.pkl", pickle.dumps([1]), "pickle"),
        ("t.csv.gz", gzip.compress(b"x,y"), "gzip.*Unpack"),
        ("t.rds", gzip.compress(b"X\n"), "R format"),
        ("t.csv", b"\n<!DOCTYPE html>\n<p>1,2", "HTML.*raw file"),
        ("t.npy", written(np.save, np.array([{}], object)), "NumPy.*Object arrays"),
        ("t.npy", written(np.save, np.eye(9))[:200], "NumPy"),
        ("t.npy", written(np.save, np.zeros((2, 2, 2))), "shape"),
        ("t.npz", written(np.savez, x=np.ones(2), y=np.ones(3)), "differ in length"),
        ("t.json", b'[{"x": 1,', "JSON.*line 1"),
        ("t.json", b'{"x": 1}', "list of records"),
        ("t.arff", b"@relation r\n@attribute v real\n@data\nx\n", "ARFF.*line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(name, content, words):
    with pytest.raises(gd.InputError, match=words) as caught:
        read_table(content, name)
    assert "--encoding" not in str(caught.value)


@pytest.mark.parametrize("frame", [FRAME, FRAME.set_index("day"), FRAME.to_dict("list")])
def test_a_frame_is_treated_as_its_file(frame):
    with pytest.warns(UserWarning, match="3 of 8 rows were left out: lines 4–5, 8"):
        dataset = gd.solve(gd.load(frame, x=X, y="rent")).regression.dataset
    assert (dataset.x_names, dataset.x.tolist()) == (AS_CSV.x_names, AS_CSV.x.tolist())


def test_a_frame_s_own_numbers_name_its_columns():
    assert gd.load(pd.DataFrame([[1, 5, 2], [2, 7, 3]]), x=1, y=0).data.x == (5, 7)


def test_a_frame_s_run_follows_the_model():
    scene = gd.load({"x": [1, 2, 3, 4, 5], "y": [2, 5, 9, 17, 27]})
    assert gd.edit(scene, {"model.degree": 3}).run.scaling == "whiten"


def test_a_frame_too_large_for_one_file_is_saved_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MAX_BYTES", 2000)
    monkeypatch.setattr(saving, "MOST_COPIED", 100)
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    gd.save(gd.load({"a": x, "b": y}), tmp_path / "s.toml")
    dataset = gd.solve(gd.load(tmp_path / "s.toml")).regression.dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == (x.tolist(), y.tolist())
    assert len(list(tmp_path.glob("s-*.csv"))) == 1
