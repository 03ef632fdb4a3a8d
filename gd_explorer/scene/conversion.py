"""Between plain values and typed sections, with an error that names the key at fault and what it should hold."""

import difflib
import re
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.scene.own_path import OwnPath

T = TypeVar("T")


def plain(value: object, keep_paths: bool = False) -> Any:
    """Structs as dictionaries, and numpy's numbers and arrays as Python's. `convert` takes a kept path as it is."""

    def encoded(odd: Any) -> object:
        if keep_paths and isinstance(odd, OwnPath):
            return odd.view()
        return odd.tolist() if hasattr(odd, "tolist") else repr(odd)

    return msgspec.to_builtins(value, enc_hook=encoded, builtin_types=(memoryview,))


def convert(values: object, kind: type[T]) -> T:
    try:
        return _converted(values, kind)
    except InputError:  # only then, as this is slow on long lists
        return _converted(_with_whole_numbers(values, inspect.type_info(kind)), kind)


def _with_whole_numbers(value: Any, kind: inspect.Type) -> Any:
    """The same values, with such as 1e4 as an integer wherever one is wanted."""
    match _narrowed(kind, value), value:
        case inspect.IntType(), float() if value.is_integer() and abs(value) < 2**53:
            return int(value)
        case inspect.StructType(fields=fields), dict():
            types = {field.name: field.type for field in fields}
            return {key: _with_whole_numbers(each, types.get(key, inspect.AnyType())) for key, each in value.items()}
        case inspect.VarTupleType(item_type=item), list() | tuple() if _may_hold_integers(item):
            return [_with_whole_numbers(each, item) for each in value]
    return value


def _may_hold_integers(kind: inspect.Type) -> bool:
    return isinstance(_narrowed(kind, 0), inspect.IntType | inspect.StructType)


def _converted(values: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(values, kind, dec_hook=lambda own_kind, value: own_kind(value))
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        raise _explained(_place_of(error, values, inspect.type_info(kind))) from None
    except UnicodeError:
        raise InputError(_("A name holds a character that is not valid text.")) from None


class _Place(NamedTuple):
    key: str
    value: Any
    kind: inspect.Type  # what was wanted there


def _place_of(error: msgspec.ValidationError, value: Any, kind: inspect.Type) -> _Place:
    """Follow the path to the value at fault. msgspec gives that path only in its message."""
    path = re.search(r" - at `\$([\w.\[\]]*)`$", str(error))
    key = path[1].lstrip(".") if path else ""
    for name, index in re.findall(r"(\w+)|\[(\d+)\]", key):
        part = name or int(index)
        kind = _type_of_part(_narrowed(kind, value), part)
        value = value[part]
    return _Place(key, value, _narrowed(kind, value))


def _type_of_part(kind: inspect.Type, part: str | int) -> inspect.Type:
    match kind:
        case inspect.UnionType(members) if part == "kind":
            return inspect.LiteralType(tuple(getattr(member, "tag", "") for member in members))
        case inspect.StructType() if part == "kind":
            return inspect.LiteralType(())
        case inspect.StructType():
            return next(field.type for field in kind.fields if field.name == part)
        case inspect.TupleType():
            return kind.item_types[int(part)]
        case inspect.VarTupleType():
            return kind.item_type
    return kind


def _explained(place: _Place) -> InputError:
    key, value, kind = place
    if isinstance(kind, inspect.StructType) and isinstance(value, dict):
        known = [field.name for field in kind.fields]
        prefix = f"{key}." if key else ""
        for name in value:
            if name not in (*known, kind.tag_field):
                unknown = f"{prefix}{name!s:.80}"
                message = sentences(_("Unknown key {key}.").format(key=unknown), suggestion(name, known))
                return InputError(message, key=unknown)
        for field in kind.fields:
            if field.required and field.name not in value:
                return InputError(_("{key} is missing.").format(key=prefix + field.name), key=prefix + field.name)
    message = _("{key} must be {wanted}, not {given}.").format(key=key, wanted=_wanted(kind), given=shown(value))
    choices = list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []
    return InputError(sentences(message, suggestion(value, choices)), key=key)


def _narrowed(kind: inspect.Type, value: object) -> inspect.Type:
    """The member of a union that the value was meant to be."""
    if not isinstance(kind, inspect.UnionType):
        return kind
    members = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
    if isinstance(members[0], inspect.StructType) and isinstance(value, dict):
        return next((member for member in members if getattr(member, "tag", None) == value.get("kind")), kind)
    is_list = isinstance(value, list | tuple) and isinstance(members[-1], inspect.VarTupleType | inspect.TupleType)
    return members[-1] if is_list else members[0]


def _wanted(kind: inspect.Type) -> str:
    """What a key of this type takes, in words."""
    match kind:
        case inspect.IntType() if kind.ge is not None:
            return _("a whole number from {low:,} to {high:,}").format(low=kind.ge, high=kind.le)
        case inspect.FloatType() if kind.gt is not None:
            return _("a number above {low:g}, up to {high:g}").format(low=kind.gt, high=kind.le)
        case inspect.FloatType() if kind.lt is not None:
            return _("a number from {low:g} to below {high:g}").format(low=kind.ge, high=kind.lt)
        case inspect.FloatType():
            return _("a number from {low:g} to {high:g}").format(low=kind.ge, high=kind.le)
        case inspect.LiteralType():
            return _("one of {choices}").format(choices=", ".join(map(shown, kind.values)))
        case inspect.BoolType():
            return _("true or false")
        case inspect.StrType() if kind.max_length:
            return _("text of at most {count} characters").format(count=kind.max_length)
        case inspect.StrType():
            return _("text")
        case inspect.TupleType():
            return _("a list of {count} numbers").format(count=len(kind.item_types))
        case inspect.VarTupleType() if kind.max_length:
            return _("a list of {low} to {high:,} entries").format(low=kind.min_length or 0, high=kind.max_length)
        case inspect.VarTupleType():
            return _("a list")
    return _("a table")


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, list | tuple):
        return _("a list of {count:,}").format(count=len(value))
    if isinstance(value, dict):
        return _("a table")
    if isinstance(value, int) and value.bit_length() > 200:
        return _("a number this large")
    return f'"{value:.60}"' if isinstance(value, str) else f"{value!s:.60}".lower()


def suggestion(given: object, known: list[str]) -> str:
    close = difflib.get_close_matches(given, known, 1) if isinstance(given, str) else []
    return _('Did you mean "{name}"?').format(name=close[0]) if close else ""
