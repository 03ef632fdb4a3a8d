"""What a notebook asks of an object. Scenes and solutions lie far below the code that draws them."""

import html
from importlib import import_module
from typing import Any

_FIT_FRAME = "new ResizeObserver(() => frameElement.height = document.body.offsetHeight).observe(document.body)"


class ShowsItself:
    """Displays itself as the web page's player. This is the one call that goes up the layers, so it goes by name."""

    __slots__ = ()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        bundle: dict[str, str] = import_module("gd_explorer.notebook").bundle_of(self)
        return {kind: bundle[kind] for kind in bundle if kind in (include or bundle) and kind not in (exclude or ())}

    def _mime_(self) -> tuple[str, str]:
        """The same for marimo, which runs scripts only inside a frame."""
        bundle = self._repr_mimebundle_()
        if "image/png" not in bundle:
            return "text/plain", bundle["text/plain"]
        body = f"<div>{bundle['text/html']}</div><script>{_FIT_FRAME}</script>"
        page = f'<!doctype html><body style="margin: 0; display: flow-root; overflow: hidden">{body}</body>'
        return "text/html", f'<iframe srcdoc="{html.escape(page)}" width="100%" height="560" frameborder="0"></iframe>'
