"""What the parts of a scene are built from: a frozen section, and values with bounds."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import fields

from gd_explorer.base import limits

# Bounds also keep out NaN and infinity.
Real = Annotated[float, Meta(ge=-limits.MAGNITUDE, le=limits.MAGNITUDE)]
NonNegative = Annotated[float, Meta(ge=0, le=limits.MAGNITUDE)]
Positive = Annotated[float, Meta(gt=0, le=limits.MAGNITUDE)]
Fraction = Annotated[float, Meta(ge=0, lt=1)]
Seed = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Steps = Annotated[int, Meta(ge=0, le=limits.STEPS)]
Rows = Annotated[int, Meta(ge=0, le=limits.ROWS)]
Index = Annotated[int, Meta(ge=0, le=limits.WEIGHTS)]
Bound = Annotated[float, Meta(ge=-1.7e308, le=1.7e308)]
Name = Annotated[str, Meta(max_length=limits.CHARACTERS)]

_MOST_PRINTED = 20  # entries of one list


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of a scene. It prints as the call that makes it, less its defaults and the most of any long list."""

    def __repr__(self) -> str:
        given = ((field, getattr(self, field.name)) for field in fields(self))
        changed = (f"{field.name}={_printed(value)}" for field, value in given if not _is_default(value, field.default))
        return f"{type(self).__name__}({', '.join(changed)})"


def _is_default(value: object, default: object) -> bool:
    return type(value) is type(default) and value == default  # an unchecked value may be an array


def _printed(value: object) -> str:
    if isinstance(value, tuple | list) and len(value) > _MOST_PRINTED:
        return f"({_printed(value[0])}, {_printed(value[1])}, … {len(value):,} in all)"
    return repr(value)
