"""The app as its command starts it, doing what orange_widget.py does: our_window.py ROWS, or a table's path.

With `choices` in their place, it chooses each optimizer and each loss instead, and with `drags` it makes those.
"""

import os
import sys
import time

from gd_explorer.cli import program
from gd_explorer.ui import application


def rest(milliseconds):
    from PySide6.QtCore import QEventLoop, QTimer

    idle = QEventLoop()
    QTimer.singleShot(milliseconds, idle.quit)
    idle.exec()


def measure(app):
    from PySide6.QtTest import QTest

    from gd_explorer.ui.window import MainWindow

    window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))
    QTest.qWaitForWindowExposed(window)
    app.processEvents()
    painted = time.time()

    from heartbeat import settler
    from timing import report

    job = {"choices": choices, "drags": drags}.get(SOURCE, data_and_steps)
    report(painted=painted, **job(window, settler(window)))
    window.close_without_asking()
    os._exit(0)


def choices(window, settle):
    from gd_explorer.rules.losses import LOSSES
    from gd_explorer.rules.optimizers import OPTIMIZERS

    rest(1000)
    times = []
    for key, names in (("run.optimizer", [*OPTIMIZERS, "gd"]), ("model.loss", LOSSES)):
        for name in names:
            began = time.perf_counter()
            window.store.edit({key: name})
            settle()
            times.append(time.perf_counter() - began)
    return {"choice": 1e3 * max(times)}


def drags(window, settle):
    from drags import time_drags

    rest(1000)
    return {"drags": time_drags(window, settle, os.environ.get("ORANGE"))}


def data_and_steps(window, settle):
    from timing import median_ms, rows

    import gd_explorer as gd

    window.workspace.open_scene(gd.solve(gd.Scene()))  # all four panels, so that the data is all that will be new
    rest(1000)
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
    return {"data": data, "step": step, "idle": 1e3 * (time.process_time() - busy)}


def measured_application(usual=application.application):
    """Qt is imported only when the app does so, since the order of imports bears on the start."""
    app = usual()
    type(app).exec = measure
    return app


SOURCE = sys.argv.pop()
application.application = measured_application
program()
