import pytest

import gd_explorer as gd


@pytest.mark.parametrize("text", ["x,1,2,3,4\ny,2,4,6,9\n", "Year;2001;2002;2003;2004\nSales;2;4;6;9\nCost;1;2;2;3\n"])
def test_a_table_that_may_run_sideways_is_fitted_only_on_chosen_columns(text, tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text(text)
    with pytest.raises(gd.InputError, match="sideways"):
        gd.load(path)
    assert gd.solve(gd.load(path, x=2, y=3)).objective.rows == 2
