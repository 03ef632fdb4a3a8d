"""Scenes such as people make, with every kind of setting, most of which fail to converge."""

import gd_explorer as gd
from gd_explorer.rules.landscapes import LANDSCAPES
from gd_explorer.rules.losses import LOSSES
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.presets import PRESETS
from gd_explorer.scene.schema import SCALINGS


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
