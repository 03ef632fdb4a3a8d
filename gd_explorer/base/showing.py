"""What a notebook asks of an object. Scenes and solutions lie far below the code that draws them."""

from importlib import import_module
from typing import Any


class ShowsItself:
    """Displays itself as the web page's player. This is the one call that goes up the layers, so it goes by name."""

    __slots__ = ()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        bundle: dict[str, str] = import_module("gd_explorer.notebook").bundle_of(self)
        return {kind: bundle[kind] for kind in bundle if kind in (include or bundle) and kind not in (exclude or ())}
