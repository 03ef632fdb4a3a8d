"""The numbers behind the views that explain, against the course's own and against theory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shorthand import run_of

from gd_explorer.analysis.effective_rates import effective_rates
from gd_explorer.analysis.sweeps import sweep_momentum, sweep_rates, without_rate
from gd_explorer.analysis.taylor import change, downhill, slope, towards
from gd_explorer.base.progress import Cancelled, unwatched
from gd_explorer.engine.objectives.formulas.formula_objective import FormulaObjective
from gd_explorer.rules.expression.writing import as_code
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.scene.presets import PRESETS

CANYON = PRESETS["Lee's Pokémon canyon"]


def swept(run, sweep=sweep_rates):
    return sweep(run.objective, without_rate(run.spec), unwatched)


def test_one_parameter_lands_in_one_step_at_one_over_the_curvature():
    run = run_of(model__fixed_b=4.0)
    found = slope(run.surface, run.z[0], 0)
    assert (found.second, -found.distance) == pytest.approx((2.673478, 3.022620), abs=1e-6)
    sweep = swept(run)
    assert sweep.rates[sweep.best] == pytest.approx(0.374045, rel=0.005)


def test_decay_tames_a_rate_that_diverges():
    run = run_of(learning_rate=0.5, schedule="inverse-sqrt", tolerance=1e-8)
    (rates,) = effective_rates((run,), (0, 1), unwatched)
    assert (run.steps, run_of(learning_rate=0.5).verdict) == (376, "diverged")
    assert rates[:-1, 1] == pytest.approx(0.5 / np.sqrt(np.arange(376) + 1))


def test_adagrad_is_a_decaying_rate_over_the_rms_of_past_gradients():
    run = run_of(CANYON, optimizer="adagrad", learning_rate=1.0)
    (rates,) = effective_rates((run,), (0, 1), unwatched)
    x, y = np.array(CANYON.data.x), np.array(CANYON.data.y)
    gradients = 2 * (run.w[:-1] * x + run.b[:-1, None] - y) @ np.column_stack([x, np.ones(10)])
    t = np.arange(1, run.steps + 1)[:, None]
    np.testing.assert_allclose(rates[:-1], 1 / np.sqrt(t) / np.sqrt(np.cumsum(gradients**2, axis=0) / t), rtol=1e-9)
    assert np.abs(rates[0] * gradients[0]) == pytest.approx([1, 1])
    assert run.theta[-1] == pytest.approx([2.669264, -188.366839], abs=1e-6)


def test_steep_is_not_far():
    run = run_of(PRESETS["Stretched bowl"], optimizer="adagrad", learning_rate=1.0, max_steps=1000, tolerance=0.0)
    slopes = [slope(run.surface, run.z[0], index) for index in (0, 1)]
    assert [(each.first, each.distance) for each in slopes] == [(6, pytest.approx(3)), (100, pytest.approx(0.5))]
    (rates,) = effective_rates((run,), (0, 1), unwatched)
    assert rates[-1, 0] / rates[-1, 1] == pytest.approx(17.6, abs=0.05)


def test_a_peak_has_no_bottom_to_land_on():
    assert slope(FormulaObjective(LANDSCAPES["double-well"]).surface("none"), np.array([0.1]), 0).distance is None


def test_the_plane_errs_with_the_square_of_the_radius():
    run = run_of()
    angle = downhill(run.surface, run.z[0], [0, 1])
    small, middle, one, ten = (change(run.surface, run.z[0], [0, 1], radius, angle) for radius in (0.01, 0.1, 1, 10))
    assert (small.error, middle.error, one.error) == pytest.approx((0.000217, 0.0217, 2.17), rel=2e-3)
    assert (ten.predicted, ten.true) == pytest.approx((-212, 4.6), abs=0.01)
    assert change(run.surface, run.z[0], [0, 1], 1, np.arange(360.0)).predicted.min() >= one.predicted
    assert change(run.surface, np.array([1e150, 1e150]), [0, 1], 1, angle).error == pytest.approx(one.error)


@given(st.sampled_from([name for name in LANDSCAPES if name != "double-well"]), *[st.floats(-2, 2)] * 3)
def test_the_true_change_is_the_difference_of_two_losses(name, x, y, radius):
    def height(w1, w2):
        return eval(as_code(LANDSCAPES[name].loss), {"w1": w1, "w2": w2})

    across, up = radius * towards(100 * x)
    found = change(FormulaObjective(LANDSCAPES[name]).surface("none"), np.array([x, y]), [0, 1], radius, 100 * x)
    assert found.true == pytest.approx(height(x + across, y + up) - height(x, y), abs=1e-8)


def test_a_sweep_finds_the_limit_and_the_best_rate_of_theory():
    run = run_of()
    sweep, x = swept(run), run.objective.dataset.x[:, 0]
    (gentle, steep), axes = np.linalg.eigh(2 * np.array([[x @ x, x.sum()], [x.sum(), 100]]) / 100)
    assert len(sweep.rates) == 200
    assert ((sweep.verdicts == "diverged") == (sweep.rates > 2 / steep)).all()
    # Along each axis of the bowl, a step multiplies the error by 1 − ηλ.
    curvatures = np.array([gentle, steep])
    heights = curvatures * (run.objective.optimum @ axes) ** 2 / 2
    counted = sweep.verdicts == "converged"
    factors = (1 - sweep.rates[counted, None] * curvatures) ** 2
    needed = sweep.steps[counted, None]
    assert (factors**needed @ heights <= run.near_enough).all()
    assert (factors ** (needed - 1) @ heights > run.near_enough).all()
    assert sweep.steps[sweep.best] == needed.min()
    assert sweep.verdicts[0] == "unfinished"
    assert np.isnan(sweep.cost[sweep.verdicts != "converged"]).all()
    assert run_of(learning_rate=float(sweep.rates[sweep.best])).converged_at == sweep.steps[sweep.best]
    assert without_rate(run.spec) == without_rate(run_of(learning_rate=7.0).spec)


def test_when_nothing_converges_a_sweep_ranks_by_the_loss_left():
    sweep = swept(run_of(CANYON, max_steps=500))
    assert not sweep.by_steps
    assert sweep.excess[sweep.best] == sweep.excess.min()


def test_the_momentum_map_agrees_with_polyak():
    run = run_of(optimizer="momentum", max_steps=300)
    found = swept(run, sweep_momentum)
    assert ((found.verdicts == "diverged") == (found.rates > 0.461517 * (1 + found.betas))).all()
    root = np.sqrt(run.surface.condition)
    assert found.betas[found.best] == pytest.approx(((root - 1) / (root + 1)) ** 2, abs=0.08)


def test_a_sweep_can_be_cancelled():
    def progress(fraction):
        if fraction > 0.1:
            raise Cancelled

    run = run_of()
    with pytest.raises(Cancelled):
        sweep_rates(run.objective, run.spec, progress)
