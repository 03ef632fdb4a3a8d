"""How long something takes in a window, and for how long at a stretch it keeps the window from answering."""

import os
import sys
import time
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from gd_explorer.ui.state.worker import Worker

_QUIET_BEATS = 10  # with no work in hand, that show that it is over


def _give_up(*error):
    """The window survives an error in painting, and a picture that is not drawn would count as quick."""
    sys.__excepthook__(*error)
    os._exit(1)


def settler(window):
    """A function that returns once the last edit is solved, laid out and painted."""
    sys.excepthook = _give_up
    workers = window.board_view.layouts.findChildren(Worker)

    def settle():
        window.store.finish()
        QApplication.processEvents()
        while busy := [worker for worker in workers if worker.busy]:
            busy[0].finish()
            QApplication.processEvents()
        QApplication.processEvents()

    return settle


class Felt(NamedTuple):
    """In milliseconds."""

    taken: float  # until the last work was over and painted
    freeze: float


def felt(window, action, least=0.15):
    """It watches for at least so many seconds."""
    beats = [time.perf_counter()]
    last_busy = 0
    loop = QEventLoop()
    heart = QTimer(interval=2)

    def beat():
        nonlocal last_busy
        beats.append(time.perf_counter())
        if any(worker.busy for worker in window.findChildren(Worker)) or beats[-1] - beats[-2] > 0.005:
            last_busy = len(beats) - 1
        elif beats[-1] - beats[0] > least and len(beats) > last_busy + _QUIET_BEATS:
            loop.quit()

    heart.timeout.connect(beat)
    heart.start()
    QTimer.singleShot(0, action)
    loop.exec()
    heart.stop()
    return Felt(1e3 * (beats[last_busy] - beats[0]), 1e3 * max(later - earlier for earlier, later in pairwise(beats)))
