"""The keys that optimizers, schedules and losses add to a scene. Each declares its own, in `rules/`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar, cast

from msgspec import Struct, defstruct

from gd_explorer.rules.settings import Setting

_Section = TypeVar("_Section", bound=type[Struct])


def with_rule_keys(settings: Mapping[str, Setting]) -> Callable[[_Section], _Section]:
    """Give a section a key for each setting. None, its default, stands for the default of the rule in use."""

    def extended(section: _Section) -> _Section:
        fields = [(key, _type_of(setting), None) for key, setting in settings.items()]
        namespace = {"__doc__": section.__doc__}
        made = defstruct(section.__name__, fields, bases=(section,), module=section.__module__, namespace=namespace)
        return cast(_Section, made)

    return extended


def _type_of(setting: Setting) -> Any:
    kind: Any = type(setting.default)
    return Annotated[kind, setting.bounds] | None


def filled_in(section: Struct, settings: Iterable[Setting]) -> dict[str, float]:
    """A section's value for each of these settings, or else the setting's default."""
    values = {}
    for setting in settings:
        chosen = getattr(section, setting.key)
        values[setting.key] = setting.default if chosen is None else chosen
    return values
