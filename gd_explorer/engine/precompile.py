"""Compiling ahead of need."""

from gd_explorer.engine import batches, loop
from gd_explorer.rules import landscapes, optimizers


def compile_everything() -> None:
    loop.compiled_loop(1)
    batches.Batches(2, 1, 0).at(0)
    for optimizer in optimizers.OPTIMIZERS.values():
        loop.compiled_rule(optimizer.rule)
    for terrain in landscapes.LANDSCAPES.values():
        loop.compiled_height(terrain.height)
