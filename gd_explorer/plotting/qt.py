"""Starting Qt, or saying exactly why it cannot start. A missing library would otherwise abort the process."""

import ctypes
import os
import sys
from typing import TYPE_CHECKING

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

# What Qt's Linux wheel needs from the system, with the Debian and Ubuntu package of each.
_FOR_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

_started: list["QApplication"] = []  # it must outlive every font and picture
_headless = False


def start_qt(window: bool) -> "QApplication":
    """The application, made if need be. Without `window`, no display is needed."""
    global _headless
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and (running := widgets.QApplication.instance()):
        if window and _headless:
            raise InputError(_display_problem() or _("Qt was started without a display, so no window can open."))
        return running
    arguments = ["gd-explorer"]
    if sys.platform == "linux":
        _require(_FOR_DRAWING)
        problem = _display_problem()
        if problem and window:
            raise InputError(problem)
        if problem:  # with a display, its platform is kept, so that a window can still follow an export
            arguments, _headless = [*arguments, "-platform", "offscreen"], True
    from PySide6.QtWidgets import QApplication

    _started.append(QApplication(arguments))
    return _started[0]


def _display_problem() -> str:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform not in ("", "xcb") or (os.environ.get("WAYLAND_DISPLAY") and not platform):
        return ""
    cure = _("Run it on a desktop, or over `ssh -X`. `gd-explorer run` and `gd-explorer export` need no display.")
    if not os.environ.get("DISPLAY"):
        return sentences(_("There is no display to open a window on: DISPLAY is not set."), cure)
    try:
        _require(_FOR_X11)
    except InputError as error:
        return str(error)
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client goes, and Qt would then find it gone.
    if not x11.XOpenDisplay(None):
        return sentences(_("The display {name} does not answer.").format(name=os.environ["DISPLAY"]), cure)
    return ""


def _require(libraries: dict[str, str]) -> None:
    missing = {}
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing[library] = package
    if missing:
        message = _("Qt needs these system libraries: {libraries}. On Debian or Ubuntu, run: {command}")
        command = "sudo apt-get install " + " ".join(missing.values())
        raise InputError(message.format(libraries=", ".join(missing), command=command))
