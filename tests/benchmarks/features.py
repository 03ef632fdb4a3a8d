"""Each feature on a file of a middling size and on one ten times as large: from Python, as a command, in the window."""

import subprocess
import sys
import time
from functools import partial

import numpy as np
from heartbeat import felt
from PySide6.QtWidgets import QDialog, QPushButton

import gd_explorer as gd

LESSON_PAGE = """
[[pages]]
title = "Page {number}"
text = "At a rate of {{rate}} the loss falls to {{loss step=20}}."
formulas = ['w \\leftarrow w - {number} \\eta g']
steps = [0, 20]
scene.data.seed = {number}
scene.view.panels = ["fit", "contour", "loss"]
"""


def measurements(rows, features, seed=5):
    """Skewed features on unlike scales, and noise with heavy tails."""
    random = np.random.RandomState(seed)
    x = random.gamma(2, size=(rows, features)) * np.geomspace(1, 40, features)
    return x, (x / x.std(axis=0)) @ random.normal(size=features) + random.standard_t(3, rows)


def on_table(folder, rows, features, model, two_classes=False, **run):
    x, y = measurements(rows, features)
    names = tuple(f"c{index}" for index in range(features))
    table = np.column_stack([x, y > np.median(y) if two_classes else y])
    np.savetxt(folder / "rows.csv", table, "%.6g", ",", header=",".join([*names, "y"]), comments="")
    run = gd.Run(**{"scaling": "standardize", "learning_rate": 0.2, "max_steps": 500, "tolerance": 0.0, **run})
    return gd.Scene(gd.File(str(folder / "rows.csv"), names, "y"), model, runs=run)


def branched(folder, times):
    later = [gd.Change(step=9000 * k, learning_rate=0.05 / k, batch_size=k % 5) for k in range(1, 10 * times)]
    return gd.Scene(gd.Generated(n=731), runs=gd.Run(optimizer="adamw", max_steps=90_000 * times, later=later))


def typed(folder, times):
    terms = " + ".join(f"cos({k}x + y)/{k + 1}" for k in range(1, 1 + times))
    run = gd.Run(optimizer="momentum", max_steps=20_000 * times, tolerance=0.0)
    return gd.Scene(gd.Landscape(formula=f"(x - 1)^2 + 3y^2 + {terms}"), runs=run)


def marked(folder, times):
    spots = np.random.RandomState(2).uniform(0, 2, (9 * times, 2)).tolist()
    marks = [{"panel": "fit", "at": [x, 4 * y], "text": f"note {x:.2f}"} for x, y in spots]
    return gd.edit(gd.Scene(), {"view.annotations": marks})


SCENES = {
    "Huber, 7,000 rows × 3": lambda folder, times: on_table(folder, 7000 * times, 3, gd.Model(loss="huber")),
    "Absolute error, 7,000 × 3": lambda folder, times: on_table(folder, 7000 * times, 3, gd.Model(loss="mae")),
    "Logistic by Newton, 7,000 × 6": lambda folder, times: on_table(
        folder, 7000 * times, 6, gd.Model(loss="logistic"), True, optimizer="newton", max_steps=30
    ),
    "Lasso, 7,000 × 20": lambda folder, times: on_table(
        folder, 7000 * times, 20, gd.Model(l1=0.2, penalize="standardized-weights"), optimizer="proximal"
    ),
    "Line search under Huber, 700 × 2": lambda folder, times: on_table(
        folder, 700 * times, 2, gd.Model(loss="huber"), optimizer="line-search", learning_rate=0.01
    ),
    "Ten stretches of 9,000 steps": branched,
    "A formula with a cosine, 20,000 steps": typed,
    "Nine marks": marked,
}


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "gd_explorer", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr  # 1 is a history with a slip


def opened(window, path, scene=None):
    """From a window that shows this scene, or the default one."""
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    window.workspace.close_lectures()
    felt(window, partial(window.workspace.open_scene, gd.solve(scene or gd.Scene())), least=0)
    return felt(window, partial(window.opener.open, path), least=0)


def checked(window, path, scene):
    """From the answer to the window's question, whether the rows are data or steps."""
    opened(window, path, scene)
    (answer,) = (each for each in window.findChildren(QPushButton) if each.isVisible() and "Steps to" in each.text())
    return felt(window, answer.click, least=0)


def time_scene(make, window, folder, times):
    path = folder / "scene.toml"
    gd.save(make(folder, times), path)
    in_window = opened(window, path)  # first, as the others would leave it what they compile
    assert window.workspace.current.path == path, "it never opened"
    return seconds(lambda: gd.solve(gd.load(path)).summary()), seconds(partial(command, "run", path)), in_window


def time_history(window, folder, times):
    scene = gd.Scene(
        gd.Generated(n=317), runs=gd.Run(optimizer="momentum", learning_rate=1e-5, max_steps=30_000 * times)
    )
    slipped = gd.solve(gd.edit(scene, {"run.learning_rate": 5e-6, "run.tolerance": 0.0})).run.theta
    np.savetxt(folder / "mine.csv", slipped, "%.9g", ",", header="w,b", comments="")
    gd.save(scene, folder / "set.toml")
    return (
        seconds(lambda: gd.check(scene, slipped)),
        seconds(partial(command, "check", folder / "set.toml", "--path", folder / "mine.csv")),
        checked(window, folder / "mine.csv", scene),
    )


def time_lecture(suffix, window, folder, times):
    """The window only opens it. It leaves an export to the command's own code, in another process."""
    path = folder / "lecture.toml"
    path.write_text("format = 1\n" + "".join(LESSON_PAGE.format(number=number) for number in range(6 * times)))
    return (
        seconds(lambda: gd.export(path, folder / f"python{suffix}")),
        seconds(partial(command, "export", path, "-o", folder / f"command{suffix}")),
        opened(window, path) if suffix == ".pptx" else None,
    )


def print_table(window, scratch):
    cases = {what: partial(time_scene, make) for what, make in SCENES.items()}
    cases["Checking 30,000 steps"] = time_history
    for suffix in (".pptx", ".pdf", ".tex", ".html"):
        cases[f"Six pages to {suffix}"] = partial(time_lecture, suffix)

    def both(values):
        return " → ".join(f"{value:,.0f}" for value in values)

    print("\n| Milliseconds, and at ten times the size | Python | Command | Window | Its longest freeze |")
    print("|---|--:|--:|--:|--:|")
    for index, (what, measure) in enumerate(cases.items()):
        found = []
        for times in (1, 10):
            folder = scratch / f"feature-{index}-{times}"
            folder.mkdir()
            found.append(measure(window, folder, times))
        python, whole_command, in_window = zip(*found, strict=True)
        cells = [both(1e3 * np.array(python)), both(1e3 * np.array(whole_command))]
        cells += map(both, zip(*in_window, strict=True)) if all(in_window) else ["", ""]
        print(f"| {what} | {' | '.join(cells)} |", flush=True)
