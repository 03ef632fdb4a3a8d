"""What the editor calls each quantity, in the list that placeholders are picked from."""

from dataclasses import dataclass

from gd_explorer.base.i18n import N_
from gd_explorer.teaching.lectures.quantities import QUANTITIES


@dataclass(frozen=True)
class QuantityTitle:
    name: str
    title: str
    options: tuple[str, ...] = ()  # those of a placeholder that make a difference to it
    is_slow: bool = False  # it takes many fits, so the list does not show its value


_GROUPS = {
    N_("The run"): (
        QuantityTitle("rate", N_("Learning rate"), ("step",)),
        QuantityTitle("steps", N_("Steps that the run takes")),
        QuantityTitle("converged_at", N_("Steps until it converges")),
        QuantityTitle("verdict", N_("Verdict")),
        QuantityTitle("stable_below", N_("Largest stable learning rate")),
        QuantityTitle("condition", N_("Condition number")),
        QuantityTitle("batch_size", N_("Batch size"), ("step",)),
        QuantityTitle("tolerance", N_("Tolerance")),
        QuantityTitle("intercept_rate_factor", N_("Factor on the intercept's rate")),
        QuantityTitle("beta", N_("Momentum's setting β")),
    ),
    N_("At a step"): (
        QuantityTitle("loss", N_("Loss"), ("step",)),
        QuantityTitle("w", N_("Weight"), ("step", "index")),
        QuantityTitle("b", N_("Intercept"), ("step",)),
        QuantityTitle("excess", N_("Loss above the best"), ("step",)),
        QuantityTitle("mse", N_("Mean squared error"), ("step",)),
        QuantityTitle("rmse", N_("Root mean squared error"), ("step",)),
        QuantityTitle("r2", N_("Share of the variance explained, R²"), ("step",)),
        QuantityTitle("test_mse", N_("Mean squared error on the test rows"), ("step",)),
        QuantityTitle("test_rmse", N_("Root mean squared error on the test rows"), ("step",)),
        QuantityTitle("accuracy", N_("Percentage classed rightly"), ("step",)),
        QuantityTitle("test_accuracy", N_("Percentage of the test rows classed rightly"), ("step",)),
        QuantityTitle("test_loss", N_("Loss on the test rows"), ("step",)),
        QuantityTitle("threshold", N_("The x at which the class changes"), ("step",)),
        QuantityTitle("probability", N_("A row's chance of class 1"), ("step", "row")),
        QuantityTitle("epochs", N_("Epochs so far"), ("step",)),
        QuantityTitle("residual", N_("A row's residual"), ("step", "row")),
        QuantityTitle("share", N_("A row's percentage of the loss"), ("step", "row")),
        QuantityTitle("gradient", N_("Gradient"), ("step", "index")),
        QuantityTitle("gradient_norm", N_("Length of the gradient"), ("step",)),
        QuantityTitle("move", N_("The next move"), ("step", "index")),
        QuantityTitle("distance", N_("Distance to the optimum"), ("step", "index")),
        QuantityTitle("scaled", N_("Parameter, in the run's coordinates"), ("step", "index")),
        QuantityTitle("c", N_("Weight on a power of the centered x"), ("step", "index")),
        QuantityTitle("curvature", N_("Curvature along a parameter"), ("step", "index")),
        QuantityTitle("steepest_curvature", N_("Steepest curvature"), ("step",)),
        QuantityTitle("gentlest_curvature", N_("Gentlest curvature"), ("step",)),
        QuantityTitle("scheduled_rate", N_("Learning rate that the schedule gives"), ("step",)),
        QuantityTitle("effective_rate", N_("Effective learning rate"), ("step", "index")),
        QuantityTitle("effective_rate_ratio", N_("First effective rate over the second"), ("step",)),
        QuantityTitle("taylor_radius", N_("Radius of the Taylor circle")),
        QuantityTitle("taylor_promise", N_("Change that the tangent plane promises"), ("step",)),
        QuantityTitle("taylor_change", N_("True change at the Taylor circle"), ("step",)),
        QuantityTitle("taylor_error", N_("Error of the tangent plane"), ("step",)),
    ),
    N_("The exact optimum"): (
        QuantityTitle("best_loss", N_("Best loss")),
        QuantityTitle("best_w", N_("Best weight"), ("index",)),
        QuantityTitle("best_b", N_("Best intercept")),
        QuantityTitle("best_c", N_("Best weight on a power of the centered x"), ("index",)),
        QuantityTitle("best_mse", N_("Mean squared error of the best fit")),
        QuantityTitle("best_rmse", N_("Root mean squared error of the best fit")),
        QuantityTitle("best_r2", N_("R² of the best fit")),
        QuantityTitle("best_test_mse", N_("Test mean squared error of the best fit")),
        QuantityTitle("best_test_rmse", N_("Test root mean squared error of the best fit")),
        QuantityTitle("best_accuracy", N_("Percentage that the best fit classes rightly")),
        QuantityTitle("best_test_accuracy", N_("The best fit's percentage on the test rows")),
        QuantityTitle("best_test_loss", N_("The best fit's loss on the test rows")),
        QuantityTitle("best_threshold", N_("The x at which the best fit's class changes")),
        QuantityTitle("best_zeros", N_("Best weights that are exactly 0")),
        QuantityTitle("best_share", N_("A row's percentage of the best loss"), ("row",)),
        QuantityTitle("best_weight_norm", N_("Length of the best weights")),
        QuantityTitle("standard_error", N_("Standard error of a weight"), ("index",)),
        QuantityTitle("best_degree", N_("Degree with the least test error"), is_slow=True),
    ),
    N_("The data and the model"): (
        QuantityTitle("rows", N_("Training rows")),
        QuantityTitle("x", N_("A row's x"), ("index", "row")),
        QuantityTitle("y", N_("A row's y"), ("row",)),
        QuantityTitle("feature_mean", N_("Mean of a feature"), ("index",)),
        QuantityTitle("feature_std", N_("Standard deviation of a feature"), ("index",)),
        QuantityTitle("degree", N_("Degree")),
        QuantityTitle("l2", N_("Strength of the L2 penalty")),
        QuantityTitle("l1", N_("Strength of the L1 penalty")),
        QuantityTitle("u", N_("Definition of the centered x")),
    ),
    N_("Over many data sets"): (
        QuantityTitle("data_sets", N_("Number of data sets")),
        QuantityTitle("bias2", N_("Squared bias"), is_slow=True),
        QuantityTitle("variance", N_("Variance of the fits"), is_slow=True),
        QuantityTitle("noise_variance", N_("Variance of the noise")),
        QuantityTitle("expected_error", N_("Expected error"), is_slow=True),
    ),
}


def titled_quantities() -> dict[str, tuple[QuantityTitle, ...]]:
    """Every quantity, under its group's title. One with no title of its own goes by its name."""
    titled = {each.name for group in _GROUPS.values() for each in group}
    others = tuple(QuantityTitle(name, name, ("step", "index", "row")) for name in QUANTITIES if name not in titled)
    return {**_GROUPS, N_("Other numbers"): others}
