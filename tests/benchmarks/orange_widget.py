"""Orange's Gradient Descent widget, alone. Run by Orange's own Python: orange_widget.py ROWS [turns].

With `turns`, it times its steps anew for each line that it reads.
"""

import os
import sys
import time

from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, Domain, Table
from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent
from timing import mean_ms, median_ms, report, rows

app = QApplication([])
widget = OWGradientDescent()
widget.resize(1280, 720)
widget.show()
QTest.qWaitForWindowExposed(widget)


def show(count):
    x, y = rows(count)
    table = Table.from_numpy(Domain([ContinuousVariable("x")], ContinuousVariable("y")), x[:, None], y)
    began = time.perf_counter()
    widget.set_data(table)
    app.processEvents()
    app.processEvents()
    return 1e3 * (time.perf_counter() - began)


def step(_):
    widget.step()
    app.processEvents()
    app.processEvents()


first = show(100)
painted = time.time()
data = show(int(sys.argv[1]))
widget.alpha = 0.01
widget.change_alpha()
if "turns" in sys.argv:
    for _line in sys.stdin:
        widget.raise_()
        widget.restart()
        print(mean_ms(step, 100), flush=True)
else:
    report(painted=painted, data=data, step=median_ms(step, 100))
os._exit(0)
