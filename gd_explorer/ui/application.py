"""Starting the app. Nothing heavy is imported here, so that the very first launch can say at once that it is busy."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.resources import RESOURCES
from gd_explorer.plotting.qt import start_qt
from gd_explorer.scene.schema import Scene

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication, QWidget

    from gd_explorer.ui.window import MainWindow


def application() -> "QApplication":
    app = start_qt(window=True)
    from PySide6.QtGui import QIcon

    from gd_explorer.plotting import theme

    app.setStyle("Fusion")
    QIcon.setThemeSearchPaths([":/icons"])  # a search of Linux's icon folders holds a dialog up for a fifth of a second
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "gd-explorer.svg")))
    font = app.font()
    font.setFamilies(theme.families())
    app.setFont(font)
    return app


def launch(
    scene: Callable[[], Scene],
    source: str | None,
    as_saved: bool,
    language: str | None,
    page: int | None = None,
    notation: str | None = None,
) -> None:
    """Run the window until it closes. `as_saved` says that the scene is just what `source` holds."""
    app = application()
    from PySide6.QtCore import QLocale

    from gd_explorer.engine import precompile
    from gd_explorer.ui.state.language import speak
    from gd_explorer.ui.state.preferences import settings
    from gd_explorer.ui.widgets.prompts import complain

    system = "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    remembered = str(settings().value("language"))
    font_problem = speak(language or (remembered if remembered in i18n.LANGUAGES else system))
    splash = None if precompile.is_compiled() else _splash()  # installing compiles, so it seldom shows

    from gd_explorer.files import sources
    from gd_explorer.ui import warm_start
    from gd_explorer.ui.filing.recovery import Recovery

    if notation and not (source and sources.is_lesson(source)):  # a lesson is itself in any notation
        as_saved = False
    own_file = Path(source).absolute() if source and as_saved and sources.is_scene(Path(source)) else None
    window = _first_window(scene, source, as_saved, own_file, page)
    window.closed.connect(warm_start.keep_formulas(window))
    if splash:
        precompile.compile_everything()
        splash.close()
    window.store.finish()
    window.resize(window.size().boundedTo(window.screen().availableSize()))
    window.show()
    window.activateWindow()
    if font_problem:
        complain(window, font_problem)
    recovery = Recovery(window.workspace, window)
    window.closed.connect(recovery.forget)
    if own_file or (as_saved and not source):
        recovery.restore(own_file)
    if sys.platform == "darwin":
        from gd_explorer.ui.filing.system_open import SystemOpen

        SystemOpen(app, window.opener.open, window)
    sys.excepthook = report_unexpected
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in the terminal; the scene comes back next time
    gc.freeze()  # so that no collection, in the middle of a drag, walks through everything that was imported
    gc.set_threshold(2000)
    sys.setswitchinterval(0.001)  # a worker holds the window's thread up this long each time that it wants Python back
    app.exec()


def _first_window(
    scene: Callable[[], Scene], source: str | None, as_saved: bool, own_file: Path | None, page: int | None
) -> "MainWindow":
    """A bad source is refused before any window opens, but a lecture opens whatever its tables do."""
    from PySide6.QtCore import QTimer

    from gd_explorer.files import sources
    from gd_explorer.scene.edits import edit, in_notation
    from gd_explorer.scene.presets import FIRST_SCENE, panels_for
    from gd_explorer.teaching.lectures.lecture import Lecture
    from gd_explorer.ui.state.lecture_draft import LectureDraft
    from gd_explorer.ui.state.preferences import remember_file
    from gd_explorer.ui.window import MainWindow

    try:
        first = scene()
    except InputError as error:
        is_ambiguous = (error.key or "").startswith("data.reading.")
        if not (is_ambiguous and source and as_saved) or own_file:
            raise
        window = MainWindow(sources.solve(FIRST_SCENE))  # and the table's preview, once it is shown, settles the doubt
        QTimer.singleShot(0, window, partial(window.opener.open, Path(source)))
        return window
    if source and as_saved and sources.is_lesson(source):
        window = MainWindow(sources.solve(in_notation(FIRST_SCENE, first.view.notation)))
        window.opener.open_lesson(source, (page or 1) - 1)
        return window
    if not own_file:
        has_own_view = source and (sources.is_scene(Path(source)) or sources.is_lesson(source))
        if not has_own_view and first.view.panels == Scene().view.panels:
            first = edit(first, {"view.panels": panels_for(first)})
        window = MainWindow(sources.solve(first))
        if source:
            window.workspace.scene.detach(Path(source).name)
        else:
            window.welcome()
        return window
    found, version = sources.open_document(own_file)
    remember_file(own_file)
    if isinstance(found, Lecture):
        window = MainWindow(sources.solve(FIRST_SCENE))
        workspace = window.workspace
        workspace.open_lecture(workspace.new_lecture(LectureDraft(found), version), (page or 1) - 1)
    else:
        window = MainWindow(sources.solve(found))
        window.workspace.scene.mark_saved(version)
    return window


def _splash() -> "QWidget":
    """The notice, on screen. A QSplashScreen waits for a second, and under a window manager is then still unpainted."""
    from PySide6.QtCore import QDeadlineTimer, Qt, QThread
    from PySide6.QtWidgets import QApplication, QLabel

    splash = QLabel(_("Preparing gd-explorer for this computer.\nThis takes a few seconds, the first time only."))
    splash.setWindowFlags(Qt.WindowType.SplashScreen)
    splash.setAlignment(Qt.AlignmentFlag.AlignCenter)
    splash.setMargin(48)
    splash.adjustSize()
    splash.move(splash.screen().geometry().center() - splash.rect().center())
    splash.show()
    deadline = QDeadlineTimer(2000)
    while not (splash.windowHandle().isExposed() or deadline.hasExpired()):
        QThread.msleep(5)
        QApplication.processEvents()
    QApplication.processEvents()
    return splash


_report: list["QWidget"] = []


def report_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Show the error with details to copy, one at a time, and carry on with the scene as it was."""
    from PySide6.QtWidgets import QApplication

    from gd_explorer.ui.widgets.prompts import complain

    details = "".join(traceback.format_exception(kind, error, trace))
    print(details, file=sys.stderr)
    if not _report:
        text = _("Something went wrong inside gd-explorer. Your scene is unharmed. Please report the details.")
        box = complain(QApplication.activeWindow(), text, details)
        box.finished.connect(_report.clear)
        _report.append(box)
