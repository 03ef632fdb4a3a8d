"""The app as its command starts it, doing what orange_widget.py does: our_window.py ROWS, or a table's path."""

import os
import sys
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from gd_explorer.cli import program


def rest(milliseconds):
    idle = QEventLoop()
    QTimer.singleShot(milliseconds, idle.quit)
    idle.exec()


def measure(app):
    from PySide6.QtTest import QTest
    from timing import median_ms, report, rows

    import gd_explorer as gd
    from gd_explorer.ui.window import MainWindow

    window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))
    QTest.qWaitForWindowExposed(window)
    app.processEvents()
    painted = time.time()
    window.workspace.open_scene(gd.solve(gd.Scene()))  # all four panels, so that the data is all that will be new
    rest(1000)

    def settle():
        window.store.finish()
        app.processEvents()
        app.processEvents()

    scene = None
    if SOURCE.isdigit():
        scene = gd.Scene(gd.Points(*(tuple(column.tolist()) for column in rows(int(SOURCE)))))
    began = time.perf_counter()
    window.opener.begin_from(scene or gd.load(SOURCE), "data")  # the way that a table or an example comes in
    settle()
    data = 1e3 * (time.perf_counter() - began)
    assert window.store.scene.data != gd.Scene().data, "the data never arrived"
    step = median_ms(lambda _: (window.player.move(1), settle()), 100)
    rest(1500)
    busy = time.process_time()
    rest(1000)
    report(painted=painted, data=data, step=step, idle=1e3 * (time.process_time() - busy))
    window.close_without_asking()
    os._exit(0)


QApplication.exec, SOURCE = measure, sys.argv.pop()
program()
