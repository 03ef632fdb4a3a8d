"""Scenes such as people make, with every kind of setting, most of which fail to converge."""

import json
import re
from contextlib import suppress

import numpy as np

import gd_explorer as gd
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.panels import LAYERS, PANELS
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS

NO_NUMBER = re.compile(r"\b(nan|inf)\b")  # as Python spells them, which no user should read
FORMULAS = ["x^2 + 10y^2 + sin 3x", "x^4 - 3x^2 + x", "x ln x", "x^3 - 3x", "exp(-x)", "|x| + 2|y|", "sqrt(x) + y^2"]
FORMULAS += ["(w - 3)^2 + (b + w)^2", "x y", "relu(x)", "1/x", "max(x, y)^2", "θ0^2 + θ1^4", "(x - 1000)^2", "x + y"]
FORMULAS += ["f(u, v) = -exp(-u^2 - v^2)", "ln(x^2 + y^2)", "(x + y)^2", "tan x", "sqrt(1 - x^2 - y^2)"]


def random_scene(random):
    """`random` is a `random.Random`."""
    run = {
        "optimizer": random.choice(sorted(OPTIMIZERS)),
        "learning_rate": float(f"{10 ** random.uniform(-6, 2):.2g}"),
        "schedule": random.choice(["constant", "constant", *SCHEDULES]),
        "max_steps": random.choice([20, 100, 1000, 10_000]),
        "tolerance": random.choice([None, None, None, None, 0.0, 1e-3, 1e-8]),
        "warmup": random.choice([0, 0, 0, 0, 0, 30]),
    }
    if run["optimizer"] in ("momentum", "nesterov"):
        run["beta"] = random.choice([0.5, 0.9, 0.99])
    if random.random() < 0.15:
        name = random.choice(sorted(LANDSCAPES))
        start = [round(random.uniform(*side), 1) for side in LANDSCAPES[name].box]
        return gd.Scene(gd.Landscape(name), runs=(gd.Run(start=gd.Start(random.choice([(), tuple(start)])), **run),))
    run["scaling"] = random.choice(["none", "none", *SCALINGS])
    run["batch_size"] = random.choice([0, 0, 0, 1, 4, 32])
    run["intercept_rate_factor"] = random.choice([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 10.0])
    run["seed"] = random.randrange(5)
    data, degree = _random_data(random)
    loss = random.choice(sorted(name for name in LOSSES if not LOSSES[name].classifies))
    if (loss, run["optimizer"]) == ("mae", "newton"):
        loss = "huber"
    model = gd.Model(degree=degree, loss=loss, l2=random.choice([0, 0, 0, 0.001, 0.1, 10]))
    return gd.Scene(data, model, (gd.Run(**run),))


def _random_data(random):
    """Data, and a degree that suits it."""
    shared = {"n": random.choice([10, 30, 100, 300]), "noise": random.choice([0.1, 1.0]), "seed": random.randrange(999)}
    match random.randrange(5):
        case 0:
            return PRESETS[random.choice(["Lee's Pokémon canyon", "An outlier", "Ng's two houses"])].data, 1
        case 1:
            return gd.Generated(truth="sine", x_range=(-1.0, 1.0), **shared), random.choice([1, 3, 5, 9])
        case 2:
            scales = (1.0, random.choice([1.0, 30.0]), random.choice([0.01, 1.0]))
            return gd.Generated(w=(3.0, -1.0, 0.5), scales=scales, correlation=random.choice([0, 0.9]), **shared), 1
        case _:
            x_range = random.choice([(0.0, 2.0), (-5.0, 5.0), (0.0, 100.0), (1990.0, 2020.0)])
            return gd.Generated(x_range=x_range, **shared), random.choice([1, 1, 2])


def mixed_scene(random, folder):
    """A scene in which features meet: any data, loss and penalty, with races, branches and paths, in any view.

    Its table, if it has one, is written into `folder`.
    """
    while True:
        with suppress(gd.InputError):  # such as Newton's method on the absolute loss
            scene = _mixed_model(random, folder)
            runs = [_mixed_run(random, scene) for _run in range(random.choice([1, 1, 1, 2, 3]))]
            scene = gd.edit(scene, {"runs": runs, "view": _mixed_view(random, len(runs))})
            gd.solve(scene)
            return scene


def _mixed_model(random, folder):
    kind = random.choice(["numbers", "numbers", "classes", "classes", "table", "table", "formula", "formula"])
    if kind == "formula":
        return gd.edit(gd.Scene(), {"data.formula": random.choice(FORMULAS)})
    loss = random.choice(["mse", *(name for name in sorted(LOSSES) if not LOSSES[name].classifies)])
    if kind == "numbers":
        data, degree = _random_data(random)
    elif kind == "classes":
        data = gd.Classes(
            shape=random.choice(["clouds", "rings"]),
            features=random.choice([1, 2]),
            overlap=random.choice([0.0, 0.25, 0.25, 1.0]),
            n=random.choice([2, 5, 30, 30, 100]),
            n_test=random.choice([0, 20]),
            seed=random.randrange(99),
        )
        degree = random.choice([0, 1, 1, 1, 2, 3])
        loss = random.choice(["logistic", "logistic", "logistic", loss])
    else:
        y = random.choice(["price", "sold"])
        x = random.choice([["area"], ["town"], ["area", "town"], ["area", "lift"], ["lift"], ["area", "year"]])
        data = gd.load(random_table(random, folder), x=x, y=y).data
        degree = random.choice([1, 1, 2, 3])
        if y == "sold":
            loss = random.choice(["logistic", "logistic", "logistic", loss])
    model = gd.Model(
        degree=degree,
        loss=loss,
        l1=random.choice([0, 0, 0, 0.01, 0.5, 100]),
        l2=random.choice([0, 0, 0, 0.01, 1]),
        penalize=random.choice(["weights", "weights", "standardized-weights"]),
        fixed_b=random.choice([None, None, None, None, None, 0.0, 1.5]),
    )
    return gd.Scene(data, model)


def random_table(random, folder):
    """The path of a new table of flats, with numbers, a category, a yes or no, and two classes in words."""
    rows = []
    for row in range(random.choice([9, 40])):
        area = round(random.uniform(30, 140), 1)
        rows.append(
            {
                "area": area,
                "year": random.randint(1950, 2020),
                "town": ["Ash", "Oak & <Elm>", "北京"][row % 3],
                "lift": ["yes", "no"][row % 2],
                "price": round(3 * area + 40 * (row % 3) + random.gauss(0, 20), 1),
                "sold": "sold" if area + random.gauss(0, 25) > 85 else "unsold",
            }
        )
    path = folder / f"flats-{random.randrange(10**6)}.{random.choice(['csv', 'json', 'arff'])}"
    lines = [",".join(map(str, row.values())) for row in rows]
    if path.suffix == ".json":
        text = json.dumps(rows)
    elif path.suffix == ".arff":
        kinds = {name: "string" if isinstance(cell, str) else "numeric" for name, cell in rows[0].items()}
        head = [f"@attribute {name} {kind}" for name, kind in kinds.items()]
        text = "\n".join(["@relation flats", *head, "@data", *lines]).replace("Oak & <Elm>", "'Oak & <Elm>'")
    else:
        text = "\n".join([",".join(rows[0]), *lines])
    path.write_text(text, encoding="utf-8")
    return path


def _mixed_run(random, scene):
    plain = gd.solve(gd.edit(scene, {"run.max_steps": 0}))
    if random.random() < 0.15:
        return _own_path(random, plain.run.theta[0])
    elsewhere = np.array([random.choice([0.0, 0.0, 1.0, -1.0, 0.3, -2.5, 40.0]) for _each in plain.run.theta[0]])
    has_rows = plain.regression is not None
    steps = sorted(random.sample([0, 1, 3, 7, 15, 60], random.choice([0, 0, 0, 1, 1, 2])))
    return gd.Run(
        scaling=random.choice(["none", *SCALINGS]) if has_rows else "none",
        start=random.choice([scene.run.start, plain.objective.start_at(elsewhere)]),
        max_steps=random.choice([0, 1, 20, 20, 100, 100, 1000]),
        later=[gd.Change(step, **_mixed_settings(random, has_rows)) for step in steps],
        **_mixed_settings(random, has_rows),
    )


def _mixed_settings(random, has_rows):
    settings = {
        "optimizer": random.choice(["gd", "newton", "line-search", "proximal", "adamw", *sorted(OPTIMIZERS)]),
        "learning_rate": float(f"{10 ** random.uniform(-3, 0.7):.2g}"),
        "schedule": random.choice(["constant"] * 8 + [*SCHEDULES]),
        "warmup": random.choice([0, 0, 0, 0, 0, 5]),
    }
    if has_rows:
        settings["batch_size"] = random.choice([0, 0, 0, 0, 1, 4])
        settings["shuffle"] = random.random() < 0.7
        settings["intercept_rate_factor"] = random.choice([1.0] * 8 + [0.0, 10.0])
    return settings


def _own_path(random, start):
    """A walk that may stand still, or blow up as a student's loop does."""
    rows = random.choice([1, 2, 12, 40])
    hops = np.random.default_rng(random.randrange(99)).normal(size=(rows, len(start)))
    growth = random.choice([0.0, 0.8, 0.8, 1.0, 30.0]) ** np.arange(1, rows + 1)
    path = start + np.cumsum(0.3 * hops * growth[:, None], axis=0)
    if rows > 2 and random.random() < 0.2:
        path[-2:] = [[np.inf], [np.nan]]
    return gd.Run(path=path, path_steps=random.choice([1, 1, 10]))


def _mixed_view(random, runs):
    return gd.View(
        panels=("contour", *random.sample(sorted(PANELS.keys() - {"contour"}), 2)),
        layers=tuple(layer for layer in LAYERS if random.random() < (0.9 if layer in gd.View().layers else 0.4)),
        run=random.randrange(runs),
        others=random.choice(["best", "best", "current"]),
        log_loss=random.random() < 0.3,
        above_best=random.random() < 0.3,
        clock=random.choice(["steps", "steps", "epochs"]),
        notation=random.choice(["w", "ng", "theta"]),
        matrix_form=random.random() < 0.4,
        data_sets=5,
    )
