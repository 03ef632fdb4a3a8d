"""The commands that set up a comparison, and the one that plays the canyon turning into the bowl."""

from collections.abc import Callable

from gd_explorer.analysis.races import RACES, Race
from gd_explorer.base import limits
from gd_explorer.base.i18n import N_
from gd_explorer.scene.view import View
from gd_explorer.ui.state.player import Player
from gd_explorer.ui.state.shown_store import ShownStore
from gd_explorer.ui.widgets.commands import Command, Menu

Say = Callable[[str], None]


def compare_menu(store: ShownStore, player: Player, say: Say) -> Menu:
    races = [_race(name, race, store, player, say) for name, race in RACES.items()]
    return Menu("races", N_("Compare"), [*races, None, _morph(store, player)])


def _race(name: str, race: Race, store: ShownStore, player: Player, say: Say) -> Command:
    def set_up() -> None:
        before = store.scene

        def begin() -> None:
            if store.scene == before:  # refused, cancelled or already so
                return
            player.go_to(0)
            if remark := race.remark(before, store.solution):
                say(remark)

        store.work_out(race.changes)
        store.when_solved(begin)

    return Command(f"race-{name}", race.title, set_up, applies=lambda: race.applies(store.solution))


def _morph(store: ShownStore, player: Player) -> Command:
    def play() -> None:
        if store.solution.morphs:
            player.go_to(0)
            player.play()

    def toggle() -> None:
        """The other panels wait in the scene meanwhile."""
        others = tuple(panel for panel in store.scene.view.panels if panel != "morph")
        if "morph" in store.scene.view.panels:
            store.edit({"view.panels": others or View().panels, "view.step": 0})
        else:
            store.edit({"view.panels": (*others[: limits.PANELS - 1], "morph")})
            store.when_solved(play)

    return Command(
        "morph",
        N_("Watch scaling"),
        toggle,
        ("M",),
        tip=N_("See the canyon turn into a bowl as the features are scaled. Press again to go back"),
        applies=lambda: store.solution.can_morph,
        checked=lambda: store.solution.morphs,
    )
