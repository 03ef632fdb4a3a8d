"""Starting Qt, or saying exactly why it cannot start. A missing library would otherwise abort the process."""

import ctypes
import os
import socket
import sys
import threading
from typing import TYPE_CHECKING

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.startup import trim_qt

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

# For a process that only draws, to which macOS would give an icon in the Dock, and the keyboard.
NO_DOCK_ICON = {"QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": "1"}

_started: list["QApplication"] = []  # it must outlive every font and picture
_display_problem = ""  # why Qt was started with no display, if it was


def start_qt(window: bool) -> "QApplication":
    """The application, made if need be. Without `window`, no display is needed."""
    global _display_problem
    if threading.current_thread() is not threading.main_thread():
        raise InputError(_("A window can open only from the main thread."))
    widgets = sys.modules.get("PySide6.QtWidgets")
    running: QApplication | None = widgets.QApplication.instance() if widgets else None
    if running:
        if window and _display_problem:
            raise InputError(_display_problem)
        return running

    platform = None
    if sys.platform == "linux":
        _require(_FOR_DRAWING)
        try:
            platform = _working_platform()  # even for an export, so that a window can still follow it
        except InputError as error:
            if window:
                raise
            platform = "offscreen"
            _display_problem = str(error)
    from PySide6 import QtCore, QtGui, QtWidgets

    trim_qt(QtCore, QtGui, QtWidgets)
    arguments = ["gd-explorer", "-platform", platform] if platform else ["gd-explorer"]
    _started.append(QtWidgets.QApplication(arguments))
    return _started[0]


def _working_platform() -> str | None:
    """The platform that Qt must be told to use, or None if its own choice will work."""
    asked = os.environ.get("QT_QPA_PLATFORM", "")
    if asked and not all(name.startswith(("wayland", "xcb")) for name in asked.split(";")):
        return None  # one that needs no desktop, such as offscreen
    wayland_display = os.environ.get("WAYLAND_DISPLAY") or ("wayland-0" if "wayland" in asked else "")
    if wayland_display and not asked.startswith("xcb") and _wayland_answers(wayland_display):
        return None
    _require_x11(wayland_display)
    return None if asked.startswith("xcb") else "xcb"


def _wayland_answers(display: str) -> bool:
    """The variable outlives its compositor, as in a tmux session from an earlier login."""
    if os.environ.get("WAYLAND_SOCKET"):  # a connection that is already open
        return True
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(2)
        try:
            connection.connect(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), display))
        except OSError:
            return False
    return True


def _require_x11(wayland_display: str) -> None:
    cure = _("Run it on a desktop, or over `ssh -X`. `gd-explorer run` and `gd-explorer export` need no display.")
    silent = _("The display {name} does not answer.")
    display = os.environ.get("DISPLAY")
    if not display:
        if wayland_display and not _wayland_answers(wayland_display):
            raise InputError(sentences(silent.format(name=f"WAYLAND_DISPLAY={wayland_display}"), cure))
        raise InputError(sentences(_("There is no display to open a window on: DISPLAY is not set."), cure))
    _require(_FOR_X11)
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client goes, and Qt would then find it gone.
    if not x11.XOpenDisplay(None):
        raise InputError(sentences(silent.format(name=display), cure))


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
