"""A number that an optimizer, a schedule or a loss lets the user choose. Its key in a scene follows from this."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Meta

from gd_explorer.base import limits
from gd_explorer.rules.expression.symbols import Spelling, spelling

FRACTION = Meta(ge=0, lt=1)
NON_NEGATIVE = Meta(ge=0, le=limits.MAGNITUDE)
POSITIVE = Meta(ge=1 / limits.MAGNITUDE, le=limits.MAGNITUDE)


@dataclass(frozen=True)
class Setting:
    """Rules that use the same key share its bounds and its words, but each has a default of its own."""

    key: str
    default: float  # a whole number makes the setting whole
    bounds: Meta
    letter: str = ""  # its name in formulas, if that is not its key
    label: str = ""  # of its control, if the letter alone will not do; marked with N_
    tip: str = ""
    folded: bool = False  # its control is behind "More"

    @property
    def symbol(self) -> Spelling:
        return spelling(self.letter or self.key)


def by_key(groups: Iterable[Iterable[Setting]]) -> dict[str, Setting]:
    """The settings of many rules, each key once."""
    settings: dict[str, Setting] = {}
    for group in groups:
        for setting in group:
            settings.setdefault(setting.key, setting)
    return settings
