"""Drags as a hand makes them: the pointer goes down on a handle or a slider, and each move is timed to its picture."""

import math
import statistics
import subprocess
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider
from timed_scenes import SINE, scene_of
from timing import mean_ms

import gd_explorer as gd
from gd_explorer.analysis.point_edits import as_points

LEFT = Qt.MouseButton.LeftButton
TURNS = 21
MOVES = 59  # with the one that warms up, a whole number of sweeps over the degrees


def time_drags(window, settle, orange_python):
    """Each drag's milliseconds, and those of Orange's step in the same seconds."""
    orange = _Orange(orange_python) if orange_python else None

    def timer(move, moves):
        """The machine's pace changes from second to second, so the two programs take turns."""
        ours = []
        theirs = []
        for _turn in range(TURNS):
            window.raise_()
            ours.append(mean_ms(move, moves))
            theirs.append(orange.step_ms() if orange else 0.0)
        return statistics.median(ours), statistics.median(theirs)

    hand = Hand(window, settle, timer)
    return {
        "The start of twelve runs of 10,000 steps": hand.start(scene_of(100, 10_000, 12)),
        "A point of 1,000": hand.point(scene_of(1000, 10_000)),
        "A point of 10,000": hand.point(scene_of(10_000, 10_000)),
        "The degree": hand.slider(SINE, "model.degree"),
        "λ": hand.slider(gd.edit(SINE, {"model.l2": 1e-3}), "model.l2"),
        "The 3D view": hand.turn(gd.edit(gd.Scene(), {"view.panels": ("surface",)})),
    }


class _Orange:
    """Its widget, which stays open until this process ends."""

    def __init__(self, python):
        command = [python, Path(__file__).with_name("orange_widget.py"), "100", "turns"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.step_ms()

    def step_ms(self):
        print(file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


class Hand:
    def __init__(self, window, settle, timer):
        self._window = window
        self._settle = settle
        self._timer = timer
        self._board = window.board_view.viewport()
        pg.setConfigOptions(mouseRateLimit=0)  # or moves that come within 10 ms would be dropped, and cost nothing

    def start(self, scene):
        """Carry the start of the runs over the contours."""
        solution = self._open(scene)
        return self._round(self._spot("contour", *solution.run.theta[0]))

    def point(self, scene):
        """Carry one of the data's points."""
        points = as_points(gd.solve(scene))
        self._open(gd.edit(scene, {"data": points}))
        row = min(range(len(points.y)), key=lambda row: points.y[row])  # the farthest from the starting line
        return self._round(self._spot("fit", points.x[row], points.y[row]))

    def turn(self, scene):
        """Turn the 3D surface."""
        self._open(scene)
        return self._round(QPointF(self._board.rect().center()))

    def slider(self, scene, key):
        """Carry a slider's knob along its track, again and again."""
        self._open(scene)
        slider = self._window.findChild(QSlider, f"{key}.slider")
        stops = min(slider.maximum() - slider.minimum(), MOVES + 1)

        def place(index):
            share = (index % stops + 1) / stops
            return QPointF(slider.x_of(slider.minimum() + share * (slider.maximum() - slider.minimum())), 8)

        return self._drag(slider, place(stops // 2), place)

    def _open(self, scene):
        """At its last step, where most is drawn."""
        self._window.workspace.open_scene(gd.solve(scene))
        self._settle()
        self._window.player.go_to(10**9)
        self._settle()
        return self._window.store.solution

    def _spot(self, panel, x, y):
        place = self._window.board_view.board.places[panel]
        return QPointF(*place.panel.canvas.px(x, y)) + QPointF(place.rect.topLeft())

    def _round(self, press):
        """Wander round the spot that was pressed."""

        def place(index):
            return press + QPointF(index - 25, 8 * math.cos(index))

        return self._drag(self._board, press, place)

    def _drag(self, widget, press, place):
        handle = self._window.windowHandle()

        def in_window(point):
            return widget.mapTo(self._window, point).toPoint()

        def move(index):
            before = self._window.store.solution
            QTest.mouseMove(handle, in_window(place(index)))
            self._settle()
            assert self._window.store.solution is not before, "the move changed nothing"

        QTest.mouseMove(handle, in_window(press))
        self._settle()
        QTest.mousePress(handle, LEFT, pos=in_window(press))
        self._settle()
        taken = self._timer(move, MOVES)
        QTest.mouseRelease(handle, LEFT, pos=in_window(place(0)))
        self._settle()
        return taken
