"""The longest time for which each command, each lesson and some heavy edits keep a new window from answering."""

import json
import os
import sys

from PySide6.QtWidgets import QApplication, QDialog

from gd_explorer.cli import program


def measure(app):
    from heartbeat import felt

    import gd_explorer as gd
    from gd_explorer.files.lectures import lesson_paths
    from gd_explorer.ui.window import MainWindow

    window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))

    def freeze(action, least=0.15):
        return felt(window, action, least).freeze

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
    for lesson in lesson_paths():
        found[f"lesson {lesson}"] = freeze(lambda: window.opener.open_lesson(lesson))
        for page in range(1, len(window.workspace.lecture.content.pages)):
            turn = freeze(lambda: window.tour.jump(page), 0)
            found[f"lesson {lesson}"] = max(found[f"lesson {lesson}"], turn)
        freeze(window.workspace.close_lectures, 0)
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
