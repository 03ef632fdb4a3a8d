"""What a control is: what it edits, how, and when it applies. The tables of them are in the files beside this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from gd_explorer.base.i18n import N_, _
from gd_explorer.engine.solution import Solution
from gd_explorer.rules.settings import FRACTION, Setting
from gd_explorer.scene.edits import Changes, read
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import Run
from gd_explorer.scene.stretches import last_settings
from gd_explorer.ui.widgets.fields import Choice, TextField, parse_numbers, parse_whole
from gd_explorer.ui.widgets.sliders import LinearSlider, Slider

Test = Callable[[Solution], object]


@dataclass(frozen=True)
class Control:
    key: str  # the scene's key; with `get` and `put`, just a name. Lessons ask for controls by it
    label: str  # this and the tip may name the notation's letters, as in "{s.rate}"
    tip: str
    field: Callable[[], Any] | None = TextField  # None: a switch
    applies: Test = lambda solution: True
    slider: Callable[[], Slider] | None = None
    more: bool = False  # folded away until asked for, or until it is changed from its default
    get: Callable[[Solution], Any] | None = None
    put: Callable[[Solution, Any], Changes] | None = None

    def value(self, solution: Solution) -> Any:
        return self.get(solution) if self.get else _shown(solution, self.key)

    def changes(self, solution: Solution, value: Any) -> Changes:
        return self.put(solution, value) if self.put else {self.key: value}

    def label_in(self, symbols: Symbols) -> str:
        return _(self.label).format(s=symbols)

    def tip_in(self, symbols: Symbols) -> str:
        return _(self.tip).format(s=symbols)


def edited_settings(solution: Solution) -> Run:
    """The settings that the controls show and edit: those of the chosen run's last stretch."""
    return last_settings(solution.scene.run)


def _shown(solution: Solution, key: str) -> Any:
    if key.startswith("run."):
        return attrgetter(key.removeprefix("run."))(edited_settings(solution))
    return read(solution.scene, key)


whole_field = partial(TextField, parse_whole)
numbers_field = partial(TextField, parse_numbers)


def choice(texts: Mapping[Any, str]) -> Callable[[], Choice]:
    return lambda: Choice(lambda solution: {value: _(text) for value, text in texts.items()})


def between(low: float, high: float) -> Callable[[], Slider]:
    """A slider over a range that is the same for every scene."""
    return lambda: LinearSlider(lambda solution: (low, high))


def has_rows(solution: Solution) -> bool:
    return solution.regression is not None


def setting_control(section: str, setting: Setting) -> Control:
    """The control for a key that only some losses, optimizers or schedules have. `section` is "model" or "run"."""

    def in_use(solution: Solution) -> dict[str, float]:
        return dict(_shown(solution, f"{section}.settings"))

    return Control(
        key=f"{section}.{setting.key}",
        label=setting.label or setting.symbol.text,
        tip=setting.tip or N_("A setting of this optimizer, as PyTorch defines it"),
        field=whole_field if isinstance(setting.default, int) else TextField,
        applies=lambda solution: setting.key in in_use(solution),
        slider=between(0, 0.99) if setting.bounds is FRACTION else None,
        more=setting.folded,
        get=lambda solution: in_use(solution)[setting.key],
    )
