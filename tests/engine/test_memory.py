import gc
import weakref

import gd_explorer as gd
from gd_explorer.engine.solving import solve


def test_the_rows_of_a_least_squares_fit_go_with_its_solution():
    gc.disable()
    try:
        solution = solve(gd.Scene(runs=(gd.Run(), gd.Run(batch_size=4, scaling="standardize"))))
        assert [run.verdict for run in solution.runs]
        rows = weakref.ref(solution.regression.dataset)
        del solution
        assert rows() is None
    finally:
        gc.enable()
