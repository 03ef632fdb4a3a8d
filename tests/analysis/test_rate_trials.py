"""Rates that are found by trial."""

import gd_explorer as gd
from gd_explorer.analysis.rate_trials import suitable_rate
from gd_explorer.base.progress import unwatched


def test_a_rate_that_settles_only_by_luck_of_rounding_is_not_chosen():
    """Above 20, Adadelta flies through the optimum, and a few starts in a hundred happen to stop there."""
    objective = gd.solve(gd.Scene()).objective
    runs = [gd.Run(optimizer="adadelta", start=gd.Start(b=nudge * 1e-14)) for nudge in range(200)]
    assert {suitable_rate(objective, run, unwatched, slack=1.0) for run in runs} == {0.7}
