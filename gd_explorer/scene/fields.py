"""What the parts of a scene are built from: a frozen section, and values with bounds."""

from typing import Annotated

from msgspec import Meta, Struct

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


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass
