"""Work that outlives a figure. A figure lasts for one rate, but the ground under its runs stays."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar, cast

_Kept = TypeVar("_Kept")


def kept(key: Hashable, make: Callable[[], _Kept]) -> _Kept:
    """What `make` gives, made once for each of the last few keys. Name a surface by `weakref.ref`: it may hold rows."""
    slot = _slot_for(key)
    if not slot:
        slot.append(make())
    return cast(_Kept, slot[0])


@lru_cache(24)
def _slot_for(_key: Hashable) -> list[object]:
    return []
