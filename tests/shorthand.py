"""Scenes changed by keywords: `data__n=5` stands for "data.n", and a bare `seed=1` for "run.seed"."""

import gd_explorer as gd


def edited(scene=None, **changes):
    changes = {key.replace("__", ".") if "__" in key else f"run.{key}": value for key, value in changes.items()}
    return gd.edit(scene or gd.Scene(), changes)


def solved(scene=None, **changes):
    return gd.solve(edited(scene, **changes))


def run_of(scene=None, **changes):
    return solved(scene, **changes).run
