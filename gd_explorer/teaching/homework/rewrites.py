"""Plain descent on a line as a chain of parts, and the ways in which people write one part otherwise."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.base.i18n import N_
from gd_explorer.teaching.homework.misprints import Tree, misprints, sigmoid, tree


@dataclass(frozen=True)
class Chain:
    """From the rows to the gradient, at many points at once.

    x is (rows, weights) and y is (rows,). w is (points, weights) and b is (points, 1). The rest are (points, rows).
    """

    rows: Callable[[Array, Array], tuple[Array, Array]] = lambda x, y: (x, y)
    line: Callable[[Array, Array, Array], Array] = lambda x, w, b: w @ x.T + b
    link: Callable[[Array], Array] = lambda z: z
    error: Callable[[Array, Array], Array] = lambda p, y: p - y
    for_w: Callable[[Array, Array, Array, Array], Array] = lambda e, x, y, w: e @ x
    for_b: Callable[[Array, Array, Array, Array], Array] = lambda e, x, y, b: e.sum(axis=1, keepdims=True)
    share: float = 1.0  # of each row, if fewer are averaged

    def sums(self, theta: Array, x: Array, y: Array) -> Array:
        """The gradient at each point, as a bare sum over the rows."""
        x, y = self.rows(x, y)
        w = theta[:, :-1]
        b = theta[:, -1:]
        errors = self.error(self.link(self.line(x, w, b)), y)
        sums: Array = np.concatenate([self.for_w(errors, x, y, w), self.for_b(errors, x, y, b)], axis=1)
        return self.share * sums


LINEAR = Chain()
LOGISTIC = Chain(link=sigmoid)
# Each one's slope, from its output
_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {"σ": lambda p: p * (1 - p), "tanh": lambda p: 1 - p * p}


@dataclass(frozen=True)
class Rewrite:
    """A loop that differs from the right one in one place."""

    words: str  # empty for the right loop
    chain: Chain
    only: slice | None = None  # the parameters whose gradient it touches, if not all
    count: int = 0  # of rows, if the words give one
    row_by_row: str = ""  # it updates inside the loop over rows: by "each" row's gradient, or by the "running" sum
    formulas: tuple[Tree, ...] = ()  # its own and the right one, if the words quote them


def rewrites_of(right: Chain, rows: int, weights: int) -> list[Rewrite]:
    """The likeliest come first."""
    by_family = _of_classes(right) if right is LOGISTIC else _of_squares(right, weights)
    in_sum = [*_of_rows(right), *_of_errors(right)]
    whole = [*_of_line(right, weights), *by_family, *in_sum, *_of_factors(right, weights), *_of_nesting(right)]
    whole += _of_counts(right, rows, weights)
    one_sided = [replace(each, only=only) for each in in_sum for only in (slice(-1), slice(-1, None))]
    return [Rewrite("", right), *whole, *one_sided]


def _of_line(right: Chain, weights: int) -> Iterator[Rewrite]:
    def line(words: str, part: Callable[[Array, Array, Array], Array]) -> Rewrite:
        return Rewrite(words, replace(right, line=part))

    yield line(N_("Your prediction leaves out {s.intercept}."), lambda x, w, b: w @ x.T)
    if weights == 1:
        yield line(
            N_("Your prediction has {s.slope} and {s.intercept} in each other's place. Look at the arguments' order."),
            lambda x, w, b: b @ x.T + w,
        )
        return
    yield line(N_("Your prediction adds {s.intercept} once for each feature."), lambda x, w, b: w @ x.T + weights * b)
    yield line(N_("Your prediction uses only the first feature."), lambda x, w, b: w[:, :1] @ x.T[:1] + b)
    yield line(N_("Your prediction uses only the last feature."), lambda x, w, b: w[:, -1:] @ x.T[-1:] + b)
    yield line(N_("Your prediction leaves out the last feature."), lambda x, w, b: w[:, :-1] @ x.T[:-1] + b)


def _of_classes(right: Chain) -> Iterator[Rewrite]:
    def link(words: str, part: Callable[[Array], Array]) -> Rewrite:
        return Rewrite(words, replace(right, link=part))

    def error(words: str, part: Callable[[Array, Array], Array]) -> Rewrite:
        return Rewrite(words, replace(right, error=part))

    yield link(N_("Your prediction does not go through the sigmoid."), lambda z: z)
    yield link(N_("Your sigmoid has exp(z), where exp(−z) belongs."), lambda z: sigmoid(-z))
    yield link(N_("Your sigmoid lacks its brackets: 1 / 1 + exp(−z)."), lambda z: 1 + np.exp(-z))
    yield link(N_("You round the probability to 0 or 1 before you take the error."), lambda z: 1.0 * (z > 0))
    twice = N_("The sigmoid is applied twice. BCEWithLogitsLoss and from_logits=True apply it themselves.")
    yield error(twice, lambda p, y: (sigmoid(p) - y) * p * (1 - p))
    yield error(N_("The sigmoid is applied twice."), lambda p, y: sigmoid(p) - y)
    yield error(
        N_("Your gradient has the factor p(1 − p). It belongs to the squared error, and cancels in the log loss."),
        lambda p, y: (p - y) * p * (1 - p),
    )
    yield error(N_("Your loss has y · log(p), but lacks (1 − y) · log(1 − p)."), lambda p, y: y * (p - 1))
    yield error(N_("Your classes are the other way round: 1 for 0, and 0 for 1."), lambda p, y: p - (1 - y))
    yield error(N_("Your classes are −1 and 1, where this gradient needs 0 and 1."), lambda p, y: p - (2 * y - 1))
    yield error(N_("Your classes are 1 and 2, where this gradient needs 0 and 1."), lambda p, y: p - (y + 1))


def _of_squares(right: Chain, weights: int) -> Iterator[Rewrite]:
    words = N_("Your model ends in an activation, {yours}. A regression's output needs none.")
    for name, slope in _ACTIVATIONS.items():
        output = tree(name, "z")
        yield Rewrite(words, replace(right, error=partial(_through, output, slope)), formulas=(output,))
    yield Rewrite(
        N_("You descend the root of the squared error."),
        replace(right, error=lambda p, y: (p - y) / (2 * np.sqrt(((p - y) ** 2).mean(axis=1, keepdims=True)))),
    )
    if weights == 1:
        yield Rewrite(
            N_("You have x and y in each other's place."), replace(right, rows=lambda x, y: (y[:, None], x[:, 0]))
        )


def _through(output: Tree, slope: Callable[[Array], Array], z: Array, y: Array) -> Array:
    """The error as autograd passes it back through an activation."""
    p = output.value({"z": z})
    return np.asarray((p - y) * slope(p))


def _of_errors(right: Chain) -> Iterator[Rewrite]:
    def error(words: str, part: Callable[[Array, Array], Array]) -> Rewrite:
        return Rewrite(words, replace(right, error=part))

    yield error(N_("Your steps go uphill: a sign is wrong."), lambda p, y: y - p)
    yield error(N_("Your gradient squares the error. Only the loss does that."), lambda p, y: (p - y) ** 2)
    yield error(
        N_("Your gradient takes the error's absolute value, and so loses its sign."), lambda p, y: np.abs(p - y)
    )
    yield error(N_("Your gradient uses only the error's sign, as the absolute loss does."), lambda p, y: np.sign(p - y))


def _of_rows(right: Chain) -> Iterator[Rewrite]:
    def rows(words: str, kept: slice) -> Rewrite:
        return Rewrite(words, replace(right, rows=lambda x, y: (x[kept], y[kept])))

    yield rows(
        N_("Your gradient follows the last row of the data alone. Look for = where += belongs."), slice(-1, None)
    )
    yield rows(N_("Your gradient follows the first row alone. Look for a return inside the loop."), slice(1))
    yield rows(N_("Your gradient leaves out the first row of the data."), slice(1, None))
    yield rows(N_("Your gradient leaves out the last row of the data."), slice(-1))


def _of_counts(right: Chain, rows: int, weights: int) -> Iterator[Rewrite]:
    """A loop over the wrong axis stops after as many rows as there are columns, and a split after a round share."""
    words = N_("Your gradient uses only the first {count} rows. Look at the range of your loop, or at a split.")
    shares = [int(share * rows) for share in (0.5, 0.6, 0.7, 0.75, 0.8, 0.9)]
    for count in sorted({weights, weights + 1, *shares} & set(range(2, rows - 1))):
        yield Rewrite(words, replace(right, rows=partial(_first_rows, count), share=rows / count), count=count)


def _first_rows(count: int, x: Array, y: Array) -> tuple[Array, Array]:
    return x[:count], y[:count]


def _of_factors(right: Chain, weights: int) -> Iterator[Rewrite]:
    yield Rewrite(
        N_("You add up the errors before you multiply by x. Multiply each by its own x first."),
        replace(right, for_w=lambda e, x, y, w: e.sum(axis=1, keepdims=True) * x.mean(axis=0)),
    )
    yield Rewrite(
        N_("You subtract the loss itself, where its gradient belongs."),
        replace(right, error=lambda p, y: (p - y) ** 2 / 2, for_w=lambda e, x, y, w: e @ np.ones_like(x)),
    )
    if weights == 1:
        yield Rewrite(
            N_("Your gradient for {s.intercept} is multiplied by x too. Only that for {s.slope} should be."),
            replace(right, for_b=lambda e, x, y, b: e @ x),
        )
        yield Rewrite(
            N_("Your gradients for {s.slope} and {s.intercept} are in each other's place."),
            replace(right, for_w=right.for_b, for_b=right.for_w),
        )


def _of_nesting(right: Chain) -> Iterator[Rewrite]:
    yield Rewrite(
        N_("You divide by {s.rows} inside the loop over the rows, so the last rows outweigh all others."),
        replace(right, error=lambda p, y: (p - y) * float(len(y)) ** np.arange(1 - len(y), 1)),
    )
    each = N_("You update after every row, which is stochastic descent. This run updates once, after all rows.")
    yield Rewrite(each, right, row_by_row="each")
    running = N_("Your update is inside the loop that adds up the gradient. Move it out, to after that loop.")
    yield Rewrite(running, right, row_by_row="running")


@cache
def misprinted(right: Chain) -> list[Rewrite]:
    """A rewrite for each misprint of each formula. Those with no words of their own are told by quoting it."""
    line = tree("+", tree("dot", "w", "x"), "b")
    predictions = [line]
    if right is LOGISTIC:
        spelt_out = tree("/", "1", tree("+", "1", tree("exp", tree("minus", line))))
        predictions = [tree("σ", line), spelt_out]
    error = tree("−", "ŷ", "y")
    for_w = tree("mean", tree("·", error, "x"))
    for_b = tree("mean", error)
    names = ["x", "y", "ŷ", "1", "z"] if right is LOGISTIC else ["x", "y", "ŷ", "1"]
    found = []
    words = N_("Your prediction acts as {yours}, where {right} belongs.")
    for prediction in predictions:
        for each in misprints(prediction, ["x", "w", "b", "1"]):
            chain = replace(right, line=partial(_prediction, each), link=LINEAR.link)
            found.append(Rewrite(words, chain, formulas=(each, prediction)))
    words = N_("Your error acts as {yours}, where {right} belongs.")
    for each in misprints(error, ["y", "ŷ", "1"]):
        found.append(Rewrite(words, replace(right, error=partial(_error, each)), formulas=(each, error)))
    words = N_("Your gradient for {s.slope} follows {yours}, where {right} belongs.")
    for each in misprints(for_w, [*names, "w"]):
        found.append(Rewrite(words, replace(right, for_w=partial(_sum, each, "w")), formulas=(each, for_w)))
    words = N_("Your gradient for {s.intercept} follows {yours}, where {right} belongs.")
    for each in misprints(for_b, [*names, "b"]):
        found.append(Rewrite(words, replace(right, for_b=partial(_sum, each, "b")), formulas=(each, for_b)))
    return found


def _spread(formula: Tree, names: dict[str, Array], shape: tuple[int, int, int]) -> Array:
    """A formula's value in this shape. NaN if it has a number for each feature where one is needed."""
    value = formula.value({**names, "1": np.ones((1, 1, 1))})
    return np.full(shape, value if value.shape[2] <= shape[2] else np.nan)


def _prediction(formula: Tree, x: Array, w: Array, b: Array) -> Array:
    return _spread(formula, {"x": x[None], "w": w[:, None], "b": b[:, None]}, (len(w), len(x), 1))[:, :, 0]


def _error(formula: Tree, p: Array, y: Array) -> Array:
    return _spread(formula, {"ŷ": p[:, :, None], "y": y[None, :, None]}, (len(p), len(y), 1))[:, :, 0]


def _sum(formula: Tree, name: str, errors: Array, x: Array, y: Array, own: Array) -> Array:
    p = (errors + y)[:, :, None]
    names = {"ŷ": p, "z": np.log(p / (1 - p)), "x": x[None], "y": y[None, :, None], name: own[:, None]}
    return np.asarray(_spread(formula, names, (len(own), len(x), own.shape[1])).sum(axis=1))
