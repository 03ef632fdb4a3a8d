"""The scenes that several parts of the benchmark time."""

import gd_explorer as gd
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.scene.presets import PRESETS

SINE = PRESETS["A sine, to overfit"]


def scene_of(count, steps, runs=1, seed=0, **settings):
    names = [name for name, each in OPTIMIZERS.items() if not each.sees_whole_point] if runs > 1 else ["gd"]
    each = (gd.Run(optimizer=names[i % len(names)], max_steps=steps, tolerance=0.0, **settings) for i in range(runs))
    return gd.Scene(
        gd.Generated(n=count, seed=seed, w=(1.7,), b=-2.2, noise=0.6, x_range=(-1.0, 2.0)), runs=tuple(each)
    )
