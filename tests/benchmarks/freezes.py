"""The longest time for which each command, and some heavy edits, keep a freshly started window from answering."""

import json
import os
import sys
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from gd_explorer.cli import program


def measure(app):
    import gd_explorer as gd
    from gd_explorer.ui.state.worker import Worker
    from gd_explorer.ui.window import MainWindow

    window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))

    def freeze(action, least=0.15):
        beats, loop, heart = [time.perf_counter()], QEventLoop(), QTimer(interval=2)

        def beat():
            beats.append(time.perf_counter())
            if any(worker.busy for worker in window.findChildren(Worker)):
                beat.quiet_from = len(beats)
            elif beats[-1] - beats[0] > least and len(beats) > beat.quiet_from + 10:
                loop.quit()

        beat.quiet_from = 0
        heart.timeout.connect(beat)
        heart.start()
        QTimer.singleShot(0, action)
        loop.exec()
        heart.stop()
        return 1e3 * max(later - earlier for earlier, later in zip(beats, beats[1:], strict=False))  # noqa: RUF007

    def restore():
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        window.presenter.leave()
        window.docks.close()
        window.player.pause()
        window.workspace.open_scene(gd.solve(gd.Scene()))

    freeze(bool, 1.5)
    found = {}
    for command in list(window.commands.table.values()):
        if command.name != "quit" and "set_language" not in command.name:
            found[command.name] = freeze(lambda: window.commands.run(command.name))
            freeze(restore, 0)
    for code in ("zh", "en"):
        found[f"set_language-{code}"] = freeze(lambda: window.commands.run(f"set_language-{code}"))
    endless = {"run.max_steps": 2_000_000, "run.tolerance": 0.0}
    heavy = {
        "2,000,000 rows": {"data.n": 2_000_000},
        "Huber on 100,000 rows": {"data.n": 100_000, "model.loss": "huber"},
        "2,000,000 steps": endless,
        "a slow divergence over 2,000,000 steps": endless | {"run.learning_rate": 0.46153},
        "2,000,000 steps in 3D": endless | {"run.batch_size": 1, "view.panels": ("surface", "loss")},
        "logistic on 100,000 rows": {"data.n": 100_000, "model.loss": "logistic", "run.tolerance": 0.0},
        "2,000,000 noisy steps": endless | {"run.batch_size": 1},
        "degree 15 on 1,000,000 rows": {"data.n": 1_000_000, "model.degree": 15, "run.scaling": "whiten"},
        "50 features on 500,000 rows": {"data.n": 500_000, "data.w": [1.0] * 50},
        "twelve runs of 1,000,000 steps": {
            "runs": [gd.Run(learning_rate=0.01 * (1 + k), max_steps=10**6, tolerance=0.0) for k in range(12)]
        },
    }
    for name, changes in heavy.items():
        found[name] = max(freeze(lambda: window.store.edit(changes)), freeze(lambda: window.commands.run("last")))
        freeze(restore, 0)
    print(json.dumps(found), flush=True)
    window.close_without_asking()
    os._exit(0)


QApplication.exec, sys.argv[1:] = measure, []
program()
