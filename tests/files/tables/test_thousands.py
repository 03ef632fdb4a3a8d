import pytest

import gd_explorer as gd
from gd_explorer.base.errors import InputError


def targets(tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_text(text)
    return gd.solve(gd.load(path)).regression.dataset.y.tolist()


def test_a_number_split_by_its_comma_is_not_taken_for_two_cells(tmp_path):
    with pytest.raises(InputError, match=r"Line 2 .* If 1,900\.5 is one number"):
        targets(tmp_path, "x,y\n1,1,900.5\n2,1,234.5\n3,1,500.0\n4,2,950.5\n")


def test_both_fixes_that_the_message_names_work(tmp_path):
    assert targets(tmp_path, 'x,y\n1,"1,900.5"\n2,"1,234.5"\n3,"2,500.0"\n') == [1900.5, 1234.5, 2500]
    assert targets(tmp_path, "id,x,y\n1,1,900.5\n2,4,234.5\n3,2,500.0\n") == [900.5, 234.5, 500]


def test_other_unnamed_row_labels_are_still_read(tmp_path):
    assert targets(tmp_path, "x,y\n1,1,9.5\n2,4,23.5\n3,2,500\n") == [9.5, 23.5, 500]


def test_a_saved_scene_that_links_such_a_table_is_not_asked(tmp_path):
    (tmp_path / "table.csv").write_text("age,weight\n1,21,107\n2,35,150\n3,48,172\n")
    scene = tmp_path / "scene.toml"
    scene.write_text(
        'format = 1\n[data]\nkind = "file"\npath = "table.csv"\nx = ["age"]\ny = "weight"\n'
        '[data.reading]\nseparator = ","\ndecimal = "."\nheader_row = 1\n'
    )
    assert gd.solve(gd.load(scene)).regression.dataset.y.tolist() == [107, 150, 172]
