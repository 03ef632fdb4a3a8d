"""Categories, groups, row numbers, and the pair that a table opens on."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.files import saving
from gd_explorer.files.tables import read_table

TREES = "age,kind,year,height\n1,oak,2020,3\n2,Ash,2020,5\n3,elm,2020,4\n4,oak,2021,9\n5,ash,2021,8\n6,elm,2021,NA\n"
TREES += "7,ash,2021,15\n8,elm,2020,11\n9,oak,2020,20\n"
ROWS = "Oslo,12,30\nLima,15,41\nPune,19,44\nRome,23,58\n"


def table(text, **reading):
    return read_table(text.encode(), "t.csv", gd.Reading(**reading))


@pytest.fixture
def trees(tmp_path):
    path = tmp_path / "trees.csv"
    path.write_text(TREES)
    return path


@pytest.mark.parametrize("seed", range(4))
def test_categories_and_groups_agree_with_pandas_over_many_blocks(seed):
    random = np.random.default_rng(seed)
    count = 30_000
    kinds = random.choice(["ash", "a rather long elm", "橡树", "none", ""], count)
    places = random.choice([f"land {a}{b}" for a in "abcdefghijklmn" for b in "abcdefghijklmn"], count)
    frame = pd.DataFrame({"kind": kinds, "place": places, "y": random.integers(50, size=count)})
    chosen = table(frame.to_csv(index=False), where=("place=land bc", "place=LAND NA")).select(["kind"], "y")
    kept = frame[frame.place.isin(["land bc", "land na"]) & (frame.kind != "")]
    expected = pd.get_dummies(kept[["kind"]], prefix_sep="=", drop_first=True)
    assert chosen.x_names == tuple(expected.columns)
    assert (chosen.x.tolist(), chosen.y.tolist()) == (expected.to_numpy(float).tolist(), kept.y.tolist())


def test_the_first_word_of_the_rows_that_are_fitted_is_the_baseline():
    chosen = table(TREES.replace("4\n4", "NA\n4").replace("11", "NA")).select(["kind"], "height")
    assert chosen.x_names == ("kind=oak",)
    assert "compared with “ash”" in chosen.report


def test_none_beside_yes_and_no_is_empty():
    chosen = table("x,y\n1,yes\n2,no\n3,None\n4,yes\n5,no\n").select()
    assert (chosen.y.tolist(), chosen.left_out) == ([1, 0, 1, 0], (4,))


def test_a_category_is_a_target_by_one_word_or_by_two():
    assert table(TREES).select(["age"], "kind=ASH").y.tolist() == [0, 1, 0, 0, 1, 0, 1, 0, 0]
    assert table(TREES, where=("kind=oak", "kind=elm")).select(["age"], "kind").labels == ("elm", "oak")


def test_conditions_on_two_columns_must_both_hold():
    chosen = table(TREES, where=("kind=oak", "year=2020.0")).select(["age"], "height")
    assert (chosen.y.tolist(), chosen.left_out) == ([3, 20], ())
    assert "2 of 9" in chosen.report


def test_a_group_may_be_a_date_or_be_called_total():
    text = "day,sex,n\n" + "".join(
        f"2024-01-0{day},{sex},{day * n}\n" for day in (1, 2, 3) for sex, n in (("f", 4), ("m", 3), ("Total", 7))
    )
    assert table(text, where=("sex=Total",)).select().y.tolist() == [7, 14, 21]
    assert table(text, where=("day=2024-01-02",)).select(["row"], "n").y.tolist() == [8, 6]


@pytest.mark.parametrize(
    ("where", "words"),
    [(("kind=oaks",), "never has “oaks”.*“elm”"), (("oak",), "equals sign"), (("age=1", "kind=elm"), "together")],
)
def test_a_condition_that_keeps_nothing_is_refused(where, words):
    with pytest.raises(gd.InputError, match=words):
        table(TREES, where=where)


def test_rows_are_numbered_in_their_group_and_an_empty_cell_leaves_a_gap():
    assert table(TREES, where=("kind=elm",)).select(["row"], "height").x[:, 0].tolist() == [1, 3]
    assert table("row,y\n5,1\n7,2\n").select(["row"], "y").x[:, 0].tolist() == [5, 7]


@pytest.mark.parametrize("most_copied", [0, 1000])
def test_a_saved_scene_keeps_its_features_and_its_group(trees, monkeypatch, most_copied):
    monkeypatch.setattr(saving, "MOST_COPIED", most_copied)
    scene = gd.load(trees, x=["row", "kind"], y="height", where={"year": 2020})
    assert scene.data.x == ("row", "kind=elm", "kind=oak")
    gd.save(scene, trees.with_suffix(".toml"))
    dataset = gd.solve(gd.load(trees.with_suffix(".toml"))).regression.dataset
    assert dataset.x.tolist() == [[1, 0, 1], [2, 0, 0], [3, 1, 0], [4, 1, 0], [5, 0, 1]]


def test_a_category_may_be_typed_into_a_scene_or_edited_in(trees, capsys):
    path = trees.with_suffix(".toml")
    path.write_text('format = 1\n[data]\nkind = "file"\npath = "trees.csv"\nx = ["kind"]\ny = "height"\n')
    assert main(["run", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["optimum"]["w"] == pytest.approx([7.5 - 28 / 3, 32 / 3 - 28 / 3])
    edited = gd.edit(gd.load(trees), {"data.x": ["age", "kind"]})
    assert (edited.data.x, edited.run.scaling) == (("age", "kind=elm", "kind=oak"), "whiten")


@pytest.mark.parametrize("dull", ["ZipCode", "postal_code", "is_train", "test", "Longitude", "customerID", "noise"])
def test_a_dull_column_is_passed_over_at_either_end(dull):
    random = np.random.default_rng(0)
    area = random.uniform(20, 90, 200)
    useless = random.integers(2, size=200) if dull in ("is_train", "test") else random.integers(10_000, size=200)
    frame = pd.DataFrame({dull: useless, "area": area, "rent": 9 * area + random.normal(0, 50, 200)})
    for order in ([dull, "area", "rent"], ["area", "rent", dull]):
        assert table(frame[order].to_csv(index=False)).suggest() == (("area",), "rent")


@pytest.mark.parametrize("numbering", ["A,1,2", "甲,(1),(2)", "(A),(1),(2)", ",1,2"])
def test_a_row_that_numbers_the_columns_is_no_point(numbering):
    for head in (f"area,x,y\n{numbering}\n", f"{numbering}\narea,x,y\n"):
        chosen = table(head + ROWS).select()
        assert (chosen.y.tolist(), chosen.y_name) == ([30, 41, 44, 58], "y")
        assert "heading" in chosen.report


def test_a_row_called_a_among_other_letters_is_a_point():
    assert table("g,x,y\nA,1,2\nB,2,5\nC,3,7\nD,5,9\n").select().y.tolist() == [2, 5, 7, 9]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,note\n1,950.5,\n2,1,234.5\n3,980,ok\n4,2,100.0\n",
        "x,y,\n1,1,234.5\n2,1,300.5\n3,2,100.0\n",
        "x,y,note\n1,1,234.5,\n2,1,300.5,\n3,2,100.0,\n",
        "x,y,note\n950,5,\n1,234,7\n870,6,\n",
        "x,y,note\n1,1,234.5\n2,2,345.6\n3,3,456.7\n",
        "x,y,备注\n1,234,7\n2,345,6\n3,456,9\n",
        "x,y,z\n1,1,234.5\n2,1,300.5\n3,2,100.0\n",
        "x,y,z\n1,1,234.5\n2,1,250.5\n3,1,270.0\n",
        "x,y,z\n1,1,034\n2,2,050\n3,3,070\n",
        "x,y,city,owner\n1,1,234.5,Rome\n2,2,050.5,Oslo\n3,2,900.0,Bern\n",
    ],
)
def test_a_number_that_spills_into_an_empty_column_is_asked_about(text):
    with pytest.raises(gd.InputError, match=r"split at its comma.*--separator"):
        table(text).select(["x"], "y")
    assert table(text, separator=",").select(["x"], "y").left_out == ()


@pytest.mark.parametrize("text", ["x,y,area\n1,3,120\n2,2,\n3,4,150.5\n", "x,y,area,\n1,3,120,\n2,2,100,\n3,4,150,\n"])
def test_a_count_beside_an_area_is_two_cells(text):
    assert table(text).select(["x"], "y").y.tolist() == [3, 2, 4]


@pytest.mark.parametrize("count", [8, 20, 300])
def test_numbers_that_spill_in_every_row_are_hardly_ever_taken_for_two_cells(count):
    missed = 0
    for seed in range(50):
        random = np.random.default_rng(seed)
        rows = "".join(f"{x:.1f},{60 * x + random.normal(0, 300):,.1f}\n" for x in random.uniform(40, 200, count))
        with suppress(gd.InputError):
            table("area,rent,deposit\n" + rows).select(["area"], "rent")
            missed += 1
    assert missed <= (2 if count < 50 else 0)


@pytest.mark.parametrize(
    "text",
    [
        "size,y,price\n2104,3,399.9\n1600,3,329.9\n2400,3,369.0\n1416,2,232.0\n3000,4,539.9\n",
        "size,rooms,y,price\n2104,5,45,460\n1416,3,40,232\n1534,3,30,315\n852,2,36,178\n",
        "id,y,height\n1,25,175.5\n2,31,162.0\n3,47,181.5\n4,19,170.0\n",
        "y,area,note\n3,120,bright\n2,950,dark\n4,410,new\n",
        "y,pupil,score\n1,001,85\n1,002,71\n2,003,90\n",
        "y,sales\n1,150\n2,900\n3,400\n",
    ],
)
def test_three_digits_in_every_row_are_no_reason_to_ask(text):
    read = table(text)
    assert read.select([read.names[0] if read.names[0] != "y" else read.names[1]], "y").y.max() < 50


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)])
def test_two_measurements_and_a_class_open_as_a_plane(tmp_path, labels):
    first, second = np.random.default_rng(0).uniform(30, 100, (2, 100))
    admitted = np.array(labels)[(first + second > 130).astype(int)]
    pd.DataFrame({"Exam 1": first, "Exam 2": second, "Admitted": admitted}).to_csv(tmp_path / "t.csv", index=False)
    data = gd.solve(gd.Scene(gd.File(str(tmp_path / "t.csv")))).scene.data
    assert data.x == ("Exam 1", "Exam 2")
    assert gd.load(tmp_path / "t.csv").data.y == "Admitted"
