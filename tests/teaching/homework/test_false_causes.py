"""Whole histories, to 2 to 9 digits and at several intervals: how often is something false said about them?"""

from collections import Counter

import numpy as np
from student_loops import X, Y, history

import gd_explorer as gd

# Seeds of float32 with ten digits, and of a later step or the minimum taken for another start.
ONCE_FALSE = (191, 197, 229, 632, 833)
SLIPPED = {
    "half-mean": {"for_w": 1, "for_b": 1},
    "b-lacks-2": {"for_b": 1},
    "w-then-b": {"first": 0},
    "centered-units": {"x": X - X.mean()},
    "sample-units": {"x": (X - X.mean()) / X.std(ddof=1)},
    "broadcast": {"broadcasts": True},
    "scaled-y": {"y": (Y - Y.mean()) / Y.std()},
    "missing-x": {"has_x": False},
    "gradient-not-reset": {"keeps": True},
}


def other_cause(random, rate):
    """A change to the loop that no known slip makes. Some come near one."""
    near = 1 + random.choice([-1, 1]) * random.uniform(0.02, 0.1)
    causes = [
        {"rate": rate * 10 ** random.uniform(-1, 0.6)},
        {"rate": rate * near / 2},
        {"for_b": near},
        {"for_w": 2 * near},
        {"y": Y + random.normal(size=len(Y))},
        {"x": X[1:], "y": Y[1:]},
        {"x": X - 1.1},
        {"l2": 10 ** random.uniform(-2, 0)},
        {"rule": "momentum"},
        {"batch": 50},
        {"power": 0.1},
    ]
    return causes[random.randint(len(causes))]


def judged(seed):
    """The kind of history, its digits, and whether what was said is "true", "false" or "nothing"."""
    random = np.random.RandomState(seed)
    kind = ["other", "other", "slip", "right"][seed % 4]
    digits = 2 + seed // 4 % 8
    rate = random.choice([0.001, 0.01, 0.05])
    slip = random.choice(list(SLIPPED))
    loop = {"other": other_cause(random, rate), "slip": SLIPPED[slip], "right": {}}[kind]
    every = random.choice([1, 1, 10, 100])
    steps = every * random.choice([3, 8, 20])
    dtype = random.choice(["float64", "float32"])
    rows = history(steps, **{"rate": rate, "dtype": dtype, **loop})[::every][random.randint(2) :]
    form = random.choice([f".{digits - 1}e", f".{digits}f"])
    text = "\n".join(f"w={w:{form}} b={b:{form}}" for w, b in rows)
    found = gd.check(gd.Run(learning_rate=rate), text, every=int(every) if random.rand() < 0.5 else None)
    said = "nothing"
    if found.matches:
        right = history(steps, rate=rate)[::every][-len(rows) :]
        said = "true" if np.allclose(rows, right, rtol=10.0 ** (1 - digits), atol=2 * 10.0**-digits + 1e-4) else "false"
    elif found.slips:
        said = "true" if kind == "slip" and slip in found.slips else "false"
    elif kind == "right" and found.first_difference is not None:
        said = "false"
    return kind, digits, said, (seed, slip, list(loop), rate, every, len(rows), dtype, form, found.slips)


def test_nothing_false_is_said_and_enough_digits_find_the_truth():
    results = [judged(seed) for seed in [*range(48), *ONCE_FALSE]]
    assert [result for result in results if result[2] == "false"] == []
    sharp = Counter(said for kind, digits, said, _case in results if kind != "other" and digits >= 6)
    assert sharp["true"] >= 0.9 * sharp.total()
