"""Numbers from a student's numpy loop, printed to 1 to 8 digits: how often is something false said about them?"""

from collections import Counter

import numpy as np
from pasting import diagnose
from sklearn.linear_model import Ridge

import gd_explorer as gd
from gd_explorer.teaching.homework.search import HomeworkOutcome

SLIPPED = {
    "half-mean": {"factor": 0.5},
    "b-lacks-2": {"b_factor": 0.5},
    "w-then-b": {"in_turn": True},
    "sign": {"factor": -1},
    "centered-units": {"centered": True},
    "one-more": {"more": 1},
}
OTHER_CAUSES = ["random", "rate", "data", "start", "row", "ridge", "missing-x", "momentum"]


def loop(x, y, model, rate, steps, factor=1, b_factor=1, in_turn=False, centered=False, more=0, **other):
    def slopes(w, b):
        r = w * x + b - y
        return factor * (np.clip(r, -1, 1) if model.loss == "huber" else 2 * r)

    x = x - x.mean() if centered else x
    theta = np.array(other.get("start", (0.0, 0.0)))
    velocity = 0
    for _step in range(steps + more):
        w, b = theta
        for_w = np.mean(slopes(w, b) * other.get("multiplier", x)) + 2 * np.sign(factor) * model.l2 * w
        for_b = b_factor * np.mean(slopes(w - rate * for_w if in_turn else w, b))
        velocity = other.get("beta", 0) * velocity + np.array([for_w, for_b])
        theta = theta - rate * velocity
    return theta


def numbers_from(cause, solution, steps, random):
    x, y = solution.regression.dataset.x[:, 0], solution.regression.dataset.y
    model, rate = solution.scene.model, solution.scene.run.learning_rate
    match cause:
        case "random":
            return random.uniform(-1, 1, 2) * 10 ** random.uniform(-1, 1)
        case "rate":
            return loop(x, y, model, rate * 10 ** random.uniform(-1, 0.6), steps)
        case "data":
            return loop(x, y + random.normal(size=len(y)), model, rate, steps)
        case "start":
            return loop(x, y, model, rate, steps, start=random.normal(size=2))
        case "row":
            return loop(x[1:], y[1:], model, rate, steps)
        case "ridge":
            ridge = Ridge(alpha=10 ** random.uniform(-2, 1.5)).fit(x[:, None], y)
            return np.append(ridge.coef_, ridge.intercept_)
        case "missing-x":
            return loop(x, y, model, rate, steps, multiplier=1)
        case "momentum":
            return loop(x, y, model, rate, steps, beta=0.5)
    return loop(x, y, model, rate, steps, **SLIPPED.get(cause, {}))


def judged(seed):
    """The kind of input, its digits, and whether what was said is "true", "false" or "nothing"."""
    random = np.random.RandomState(seed)
    kind = ["other", "other", "slip", "right"][seed % 4]
    digits = 1 + seed // 4 % 8
    cause = random.choice({"other": OTHER_CAUSES, "slip": list(SLIPPED), "right": ["right"]}[kind])
    has_no_twin = cause in ("half-mean", "b-lacks-2", "w-then-b")
    model = gd.Model(loss="huber" if random.rand() < 0.2 and not has_no_twin else "mse", l2=random.choice([0, 0, 0.1]))
    data = gd.Generated(n=int(random.choice([10, 100])), seed=seed)
    run = gd.Run(learning_rate=random.choice([0.001, 0.01, 0.05]), max_steps=2000)
    solution = gd.solve(gd.Scene(data, model, (run,)))
    steps = int(random.choice([1, 2, 10, 50, 300]))
    theta = numbers_from(cause, solution, steps, random)
    form = random.choice(["w={} b={}", "[{} {}]"])
    diagnosis = diagnose(solution, form.format(*(f"{value:.{digits - 1}e}" for value in theta)), steps)
    if diagnosis.matches:
        is_true = np.allclose(theta, numbers_from("right", solution, steps, random), rtol=1e-7)
    elif diagnosis.outcome == HomeworkOutcome.SLIP:
        is_true = any(finding.names - {"converged"} == {cause} for finding in diagnosis.findings)
    else:
        return kind, digits, "nothing", cause, diagnosis
    return kind, digits, "true" if is_true else "false", cause, diagnosis


def test_hardly_anything_false_is_said_and_enough_digits_find_the_truth():
    results = [judged(seed)[:3] for seed in range(320)]
    assert [result for result in results if result[2] == "false"] == []
    sharp = Counter(said for kind, digits, said in results if kind != "other" and digits >= 7)
    assert sharp["true"] >= 0.8 * sharp.total()
