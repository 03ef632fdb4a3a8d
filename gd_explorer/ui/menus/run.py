"""The Run menu."""

import math
from functools import partial

import numpy as np

from gd_explorer.analysis import branching, run_edits
from gd_explorer.analysis.rate_trials import suitable_rate
from gd_explorer.base import limits
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.scene.edits import Changes
from gd_explorer.ui.controls.run_changes import random_start
from gd_explorer.ui.menus.comparisons import compare_menu
from gd_explorer.ui.state.workspace import Workspace
from gd_explorer.ui.widgets.commands import Command, Menu

_BRANCHED = N_(
    "Branched at step {step:,}. Now change the rate, the optimizer or the batch size: the path so far stays."
)


def run_menu(workspace: Workspace) -> Menu:
    store = workspace.store
    player = workspace.player
    say = workspace.notify

    def continue_run() -> None:
        if changes := run_edits.continued(store.solution):
            player.resume()
            store.edit(changes)

    def branch() -> None:
        step = player.step
        own = store.solution.own_step(step)
        try:
            changes = branching.branched(store.solution, step)
        except InputError as error:
            store.refuse(error)
            return
        player.stay()
        store.edit(changes)
        store.when_solved(partial(announce, changes["runs"], own))

    def announce(runs: object, step: int) -> None:
        if store.scene.runs == runs:  # and not refused or cancelled
            say(_(_BRANCHED).format(step=step))

    def remove_change() -> None:
        player.stay()
        store.edit(branching.without_last_change(store.scene))

    def add_run(copy: bool) -> None:
        store.edit(run_edits.with_run_added(store.scene, copy=copy))

    def start_anywhere() -> None:
        store.edit(random_start(store.solution.objective, np.random.default_rng()))

    def has_room() -> bool:
        return len(store.scene.runs) < limits.RUNS

    return Menu("run", N_("&Run"), (
        Command("play", N_("Play or pause"), player.toggle, ("Space",)),
        Command("forward", N_("One step forward"), partial(player.move, 1), ("Right",)),
        Command("back", N_("One step back"), partial(player.move, -1), ("Left",)),
        Command("first", N_("First step"), partial(player.go_to, 0), ("Home",)),
        Command("last", N_("Last step"), partial(player.go_to, math.inf), ("End",)),
        Command("reset", N_("Reset the step and the zoom"), partial(store.edit, {"view.zooms": (), "view.step": 0}),
                ("R",)),
        Command("continue", N_("Continue"), continue_run, tip=N_("Let this run go on for as long again"),
                applies=lambda: run_edits.continued(store.solution)),
        Command("branch", N_("Branch from this step"), partial(store.when_solved, branch), ("K",),
                tip=N_("Keep the path so far, and go on from here with other settings"),
                applies=lambda: branching.can_branch(store.solution) and not workspace.asking),
        Command("remove-change", N_("Remove the last change"), remove_change, ("Shift+K",),
                tip=N_("Let this run go on as it would have without its last change"),
                applies=lambda: store.scene.run.later and not workspace.asking),
        None,
        Command("random-start", N_("Random start"), start_anywhere, ("S",),
                tip=N_("Start from somewhere else. You can also drag the start on the contours"),
                applies=lambda: not store.solution.run.is_given),
        Command("suit-rate", N_("Find a rate that suits this run"), partial(store.work_out, _with_suitable_rate),
                applies=lambda: store.solution.run.spec.has_rate),
        compare_menu(store, player, say),
        Command("add-run", N_("Add a run"), partial(add_run, copy=False),
                tip=N_("Add a run of plain descent from the same start"), applies=has_room),
        Command("duplicate-run", N_("Duplicate this run"), partial(add_run, copy=True), ("Ctrl+D",), applies=has_room),
        Command("remove-run", N_("Remove this run"), lambda: store.edit(run_edits.without_run(store.scene)),
                applies=lambda: len(store.scene.runs) > 1),
    ))  # fmt: skip


def _with_suitable_rate(solution: Solution, progress: Progress) -> Changes:
    return {"run.learning_rate": suitable_rate(solution.objective, solution.scene.run, progress)}
