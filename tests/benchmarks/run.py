"""Time every feature through Python, the window and the command line, with the peers beside it in the same run.

    python tests/benchmarks/run.py [engine] [logistic] [window] [drags] [start] [first] [commands] [features]
                                   [--orange PYTHON] [--jax PYTHON]

Run it on a display, such as Xvfb's. It prints Markdown tables. Start and memory are measured on Linux only.
"""

import argparse
import compileall
import gc
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
os.environ |= {"GD_EXPLORER_HOME": SCRATCH.name, "PYTHONPATH": str(HERE.parents[1]), "OPENBLAS_NUM_THREADS": "1"}
sys.path.insert(0, str(HERE.parents[1]))

import numpy as np  # noqa: E402
import peers  # noqa: E402
from timed_scenes import SINE, scene_of  # noqa: E402
from timing import by_turns, child, class_rows, launched, median_ms, medians, rows  # noqa: E402

import gd_explorer as gd  # noqa: E402
from gd_explorer.engine.dataset import split  # noqa: E402
from gd_explorer.engine.objectives.choosing import regression_of  # noqa: E402
from gd_explorer.engine.runs.descent import descend  # noqa: E402
from gd_explorer.scene.presets import FIRST_SCENE, PRESETS  # noqa: E402
from gd_explorer.scene.view import Annotation  # noqa: E402

FORMULAS = {
    "A typed formula shows, with its gradient, contours and 3D surface": lambda k: f"x^2 + {10 + k}y^2 + sin(3x)",
    "The same for Beale's function": lambda k: f"(1.5{k}1 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
    "The same for Ackley's": lambda k: f"-20exp(-0.2{k}1sqrt(0.5(x^2 + y^2))) - exp(0.5(cos(2pi x) + cos(2pi y))) + 20",
    "The same for nineteen sines": lambda k: " + ".join(f"sin({k + n}{'xy'[n % 2]})" for n in range(1, 20)),
}
MARKS = (
    Annotation("fit", (0.5, 5.0), "a point to note"),
    Annotation("fit", (1.5, 0.0), kind="prediction"),
    Annotation("contour", (3.0, 4.0), "the minimum", "arrow", (1.0, 5.0)),
    Annotation("contour", (0.5, 0.5), "steep", "highlight", (2.0, 2.0)),
    Annotation("loss", (20.0, 0.0), "nearly there", "vertical"),
    Annotation("loss", (0.0, 10.0), "good enough", "horizontal"),
)


def line(what, ours, peer="", theirs=None, unit="ms"):
    def amount(value):
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    against = f"{peer}: {amount(theirs)} | {theirs / ours:,.{2 if theirs < 2 * ours else 1}f}×" if theirs else " |"
    print(f"| {what} | {amount(ours)} | {against} |", flush=True)


def heading(title):
    print(f"\n| {title} | gd-explorer | Peer | Ratio |\n|---|--:|---|--:|")


def engine(options):
    from sklearn.linear_model import LinearRegression

    heading("Python")
    for count, steps in ((100, 10_000), (1000, 100_000), (100_000, 10_000), (1_000_000, 10_000)):
        x, y = rows(count)
        sample = min(steps, 10**8 // count)  # the loop's time is in proportion to its steps
        theirs = median_ms(lambda _: peers.textbook_loop(x, y, 0.01, sample), 3) * steps / sample
        ours = median_ms(lambda seed: gd.solve(scene_of(count, steps, seed=seed)).runs[0].loss)
        line(f"`solve`, {count:,} rows, {steps:,} steps, drawing the data too", ours, "textbook loop", theirs)
    scene, (x, y) = scene_of(100_000, 10_000), rows(100_000)
    theirs = median_ms(lambda _: peers.textbook_loop(x, y, 0.01, 1000), 3) * 10
    ours = median_ms(lambda _: descend(regression_of(split(x[:, None], y, (), "y", 0, 0), scene.model), scene.run).loss)
    line("The same at 100,000 rows, given the rows as the loop is", ours, "textbook loop", theirs)
    ours = median_ms(lambda index: gd.solve(gd.edit(scene, {"run.learning_rate": 0.01 + index / 1000})).runs[0].loss)
    line("The same again with another rate", ours, "textbook loop", theirs)
    for count, epochs in ((100, 1000), (1000, 100), (100_000, 10)):
        x, y = rows(count)
        scene = scene_of(count, count * epochs, batch_size=1)
        ours, theirs = by_turns(
            lambda seed: gd.solve(gd.edit(scene, {"run.seed": seed})),  # with fresh shuffles
            lambda seed: peers.sgd_regressor(x, y, epochs, seed),
        )
        what = f"One-sample descent, {count:,} rows, {epochs:,} epochs, per sample"
        line(what, 1e6 * ours / count / epochs, "SGDRegressor", 1e6 * theirs / count / epochs, "ns")
    for count, steps in ((100, 10_000), (100_000, 100)):
        x, y = rows(count)
        theirs = median_ms(lambda _: peers.huber_loop(x, y, 0.01, steps), 3)
        model = gd.Model(loss="huber")
        ours = median_ms(lambda seed: gd.solve(gd.edit(scene_of(count, steps, seed=seed), {"model": model})))
        line(f"`solve` with Huber, {count:,} rows, {steps:,} steps, and its optimum", ours, "numpy loop", theirs)
    slow = gd.Scene(runs=(gd.Run(learning_rate=1e-5),))
    for what, factor in (("right", 1), ("with a slip", 50), ("that no slip gives", 7)):
        long = {"run.max_steps": 1_000_000, "run.tolerance": 0.0, "run.intercept_rate_factor": factor}
        history = gd.solve(gd.edit(slow, long)).run.theta
        line(f"`check`, a million-step history, {what}", median_ms(lambda _: gd.check(slow, history), 3))
    canyon = PRESETS["Lee's Pokémon canyon"]
    for what, scene, rate in (("a rate that diverges", gd.Scene(), 0.5), ("Lee's canyon", canyon, 5e-7)):
        runs = [gd.solve(gd.edit(scene, {"run.learning_rate": rate * (1 + index / 100)})).run for index in range(8)]
        line(f"Finding a cure for {what}", median_ms(lambda index: runs[index].cure(), 7))
    for count, features in ((100, 1), (100_000, 10)):
        x = np.random.RandomState(3).lognormal(size=(count, features))
        y = x.sum(axis=1) + rows(count)[1]
        ours, theirs = (median_ms(lambda _: kind().fit(x, y)) for kind in (gd.LinearRegression, LinearRegression))
        line(f"`LinearRegression.fit`, {count:,} × {features}", ours, "scikit-learn", theirs)


def logistic(options):
    heading("Logistic descent")
    model = gd.Model(loss="logistic")
    for count, steps in ((100, 10_000), (5000, 1000), (100_000, 100)):
        x, y = class_rows(count)
        run = gd.Run(learning_rate=0.1, max_steps=steps, tolerance=0.0)

        def objective_of_rows():
            return regression_of(split(x[:, None], y, (), "y", 0, 0), model)

        objective = objective_of_rows()
        ours = median_ms(lambda _: descend(objective, run).loss)
        whole = median_ms(lambda _: descend(objective_of_rows(), run).loss)
        theirs = median_ms(lambda _: peers.logistic_loop(x, y, run.learning_rate, steps), 3)
        jax = {}
        if options.jax:
            command = [options.jax, HERE / "jax_loop.py", *map(str, (count, steps, run.learning_rate))]
            jax = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            assert abs(jax["loss"] - descend(objective, run).loss[-2]) < 1e-12, "JAX took another path"
        line(f"{count:,} rows, {steps:,} steps", ours, "`jax.jit`", jax.get("ms"))
        line("The same", ours, "numpy loop", theirs)
        line("With the test for separation and the exact optimum", whole, "`jax.jit`, descent alone", jax.get("ms"))


def window(options):
    from heartbeat import settler
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from gd_explorer.analysis.point_edits import with_point_moved
    from gd_explorer.ui.widgets.formula_field import FormulaField

    main = gd.show(block=False)
    QTest.qWaitForWindowExposed(main)
    settle = settler(main)

    def timed(scene, action, step=0, repeats=40):
        main.workspace.open_scene(gd.solve(scene))
        settle()
        main.player.go_to(step)
        settle()
        return median_ms(lambda index: (action(index), settle()), repeats)

    def stepping(scene, step=0):
        return timed(scene, lambda _: main.player.move(1), step, 100)

    def editing(scene, key, values, repeats=40):
        return timed(scene, lambda index: main.store.edit({key: values(index)}, key), 10**9, repeats)

    def pull_back(index):
        main.player.moment = 5 + index / 4  # as it does between steps, in play
        main.player.reframed.emit()

    def first_part(scene):
        main.workspace.open_scene(gd.solve(scene))
        settle()
        began = time.perf_counter()
        main.store.edit({"run.max_steps": 10_000})
        while main.store.busy and main.board_view.board.solution.run.steps <= scene.run.max_steps:
            QTest.qWait(1)
            time.sleep(0.001)  # which lets the worker have Python
        QApplication.processEvents()
        taken = time.perf_counter() - began
        main.store.cancel()
        return 1e3 * taken

    def rates(index):
        return 0.003 * 1.1**index

    heading("The window at 1280×720, to the repainted picture")
    usual, (redraw, blit) = stepping(gd.Scene()), peers.matplotlib_frames(100)
    line("A step, four panels", usual, "matplotlib redraw", redraw)
    line("The same", usual, "matplotlib blitting", blit)
    line("A step on the first screen, with the worked step in one line", stepping(FIRST_SCENE))
    line("The same with six marks", stepping(gd.edit(FIRST_SCENE, {"view.annotations": MARKS})))
    line("A new rate on the first screen", editing(FIRST_SCENE, "run.learning_rate", rates))
    exploding = gd.edit(FIRST_SCENE, {"run.learning_rate": 0.5})
    line("A frame while the view pulls back", timed(exploding, pull_back))
    morph = gd.edit(PRESETS["Two features, two scales"], {"view.panels": ("morph",)})
    line("A frame of the morph", timed(morph, lambda _: main.player.move(1)))
    noisy = stepping(scene_of(100_000, 100_200, batch_size=1), 100_000)
    line(
        "A step at 100,000 rows, at step 100,000 of a noisy run",
        noisy,
        "matplotlib redraw",
        peers.matplotlib_frames(100_000)[0],
    )
    line("A step at 1,000,000 rows", stepping(scene_of(1_000_000, 10_000)))
    line("A step of twelve runs", stepping(scene_of(100, 10_000, 12), 500))
    small_maps = gd.edit(scene_of(100, 10_000, 12), {"view.panels": ("race",)})
    line("The same on twelve small maps", stepping(small_maps, 500))
    for steps in (10_000, 100_000, 1_000_000):
        line(f"A new rate, {steps:,} steps", editing(scene_of(100, steps), "run.learning_rate", rates))
    line("A new rate, 100,000 noisy steps", editing(scene_of(100, 100_000, batch_size=1), "run.learning_rate", rates))
    huber = gd.edit(scene_of(100, 10_000), {"model.loss": "huber"})
    line("A new rate under Huber, 10,000 steps", editing(huber, "run.learning_rate", rates))
    classes = gd.edit(scene_of(100, 10_000), {"model.loss": "logistic"})
    squares = editing(scene_of(100, 10_000), "run.learning_rate", rates)
    for features in (1, 2):
        ours = editing(gd.edit(classes, {"data.features": features}), "run.learning_rate", rates)
        line(f"A new rate for classes in {features}D, 10,000 steps", ours, "least squares", squares)
    race = editing(scene_of(100, 100_000, 12), "every_run.start.b", lambda index: index / 100, 15)
    line("A new start for twelve runs of 100,000 steps", race)

    def move_class_point(index):
        main.store.edit(with_point_moved(main.store.solution, 0, index / 40, 1.0), "drag")

    two_classes = gd.edit(scene_of(1000, 1000), {"model.loss": "logistic"})
    line("Moving a point of 1,000 in two classes, 1,000 steps", timed(two_classes, move_class_point))

    def typing(formula):
        """Each is new, so it is read, searched, compiled, solved, typeset and drawn."""

        def type_in(index):
            main.findChild(FormulaField).setPlainText(formula(index))

        return timed(PRESETS["Your own formula"], type_in, repeats=15)

    for what, formula in FORMULAS.items():
        line(what, typing(formula))
    for loss in ("huber", "logistic"):
        long_run = gd.edit(scene_of(100_000, 10), {"model.loss": loss})
        line(f"The first part of 10,000 steps on 100,000 rows, {loss}", first_part(long_run))
    for panel, what in (("sweep", "A sweep of 200 rates"), ("surface", "A new 3D surface")):
        line(what, editing(gd.edit(gd.Scene(), {"view.panels": (panel,)}), "data.seed", int, 9))
    resampled = gd.edit(SINE, {"view.panels": ("bias-variance",), "view.data_sets": 1000})
    theirs = median_ms(lambda _: peers.bias_variance_loop(1000, 10), 1)
    line(
        "Bias and variance, 1,000 data sets, ten degrees",
        editing(resampled, "data.seed", int, 9),
        "scikit-learn loop",
        theirs,
    )
    line("Copying a 1080p still", timed(gd.Scene(), lambda _: main.commands.run("copy-picture"), 10, 9))
    main.close_without_asking()


def drags(options):
    heading("Dragging, to the repainted picture")
    figures = launched(sys.executable, HERE / "our_window.py", "drags", ORANGE=options.orange or "")
    for what, (ours, theirs) in figures["drags"].items():
        line(what, ours, "Orange's step", theirs)


def big_table():
    path = FOLDER / "million.csv"
    if not path.exists():
        np.savetxt(path, np.column_stack([np.arange(10**6), *rows(10**6)]), "%.7g", ",", header="id,x,y", comments="")
    return path


def start(options):
    heading("Fresh processes")
    for count in (100, 100_000):
        ours = child(sys.executable, HERE / "our_window.py", count)
        theirs = child(options.orange, HERE / "orange_widget.py", count) if options.orange else {}
        if count == 100:
            line("Start to a painted window", ours["start"], "Orange", theirs.get("start"))
            line("Processor time of a paused second", ours["idle"])
        line(f"Data to picture, {count:,} rows", ours["data"], "Orange", theirs.get("data"))
        line(f"A step, {count:,} rows", ours["step"], "Orange", theirs.get("step"))
        line(f"Peak memory, {count:,} rows", ours["memory"], "Orange", theirs.get("memory"), "MB")
    ours = child(sys.executable, HERE / "our_window.py", big_table())
    line("A million-row CSV, file to picture", ours["data"])
    line("Its peak memory", ours["memory"], unit="MB")
    done = subprocess.run([sys.executable, HERE / "freezes.py"], capture_output=True, text=True, check=True)
    freezes = sorted(json.loads(done.stdout).items(), key=lambda item: -item[1])
    line(f"The longest freeze in {len(freezes)} commands, lessons and heavy edits ({freezes[0][0]})", freezes[0][1])
    line(f"The next longest ({freezes[1][0]})", freezes[1][1])


def first(options):
    """pip installs the checkout. Each launch then gets a copy that has never run, and an empty home."""
    heading("After `pip install`")
    installed = FOLDER / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", installed, HERE.parents[1]], check=True)

    def twice(name, left_out=None):
        site = shutil.copytree(installed, FOLDER / name, ignore=left_out)
        own = {"PYTHONPATH": str(site), "GD_EXPLORER_HOME": str(site / "home"), "NUMBA_CACHE_DIR": ""}
        return [launched(sys.executable, HERE / "our_window.py", "choices", **own) for _launch in range(2)]

    firsts, seconds = map(medians, zip(*(twice(f"site{index}") for index in range(3)), strict=True))
    line("The first launch, to a painted window", firsts["start"], "the second", seconds["start"])
    line("The slowest first choice of an optimizer or a loss", firsts["choice"], "the second launch", seconds["choice"])
    bare = twice("bare", shutil.ignore_patterns("*.nb[ic]"))
    line("A launch that finds no compiled code", bare[0]["start"])


def commands(options):
    def whole(*arguments, repeats=3):
        command = [sys.executable, *map(str, arguments)]
        return median_ms(lambda _: subprocess.run(command, check=True, capture_output=True, cwd=FOLDER), repeats)

    def ours(*arguments, repeats=3):
        return whole("-m", "gd_explorer", *arguments, repeats=repeats)

    heading("Whole commands")
    line("`--help`", ours("--help"))
    line("`run`", ours("run"))
    line("`run`, a million-row CSV", ours("run", big_table()))
    for suffix in ("png", "svg", "pdf", "pptx", "csv", "py"):
        line(f"`export` to .{suffix}", ours("export", "-o", f"out.{suffix}"))
    line("The size of that PDF", (FOLDER / "out.pdf").stat().st_size / 1000, unit="KB")
    movie = ("--size", "1280x720", "--frames", 100)
    theirs = whole(HERE / "peers.py", "peer.gif", repeats=1)
    line("A 100-frame 720p GIF", ours("export", "-o", "out.gif", *movie), "matplotlib PillowWriter", theirs)
    line("The same as MP4", ours("export", "-o", "out.mp4", *movie))
    course = ours("export", "course", "-o", "course.pdf", repeats=1)
    pages = len(re.findall(rb"/Type\s*/Page\b", (FOLDER / "course.pdf").read_bytes()))
    line(f"The whole course as PDF, {pages} pages", course)
    line("The same, per page", course / pages)
    rates = ",".join(f"{rate:.3g}" for rate in np.geomspace(0.005, 0.8, 20))
    web_pages = {
        "A web page": (),
        "The same with twenty rates": ("--vary", f"run.learning_rate={rates}"),
        "The whole course as a web page": ("course",),
    }
    for what, arguments in web_pages.items():
        line(what, ours("export", *arguments, "-o", "out.html", repeats=1))
        line("Its size", (FOLDER / "out.html").stat().st_size / 1000, unit="KB")


def features(options):
    main = gd.show(block=False)
    from features import print_table

    gc.freeze()  # as the app's own process does
    print_table(main, FOLDER)
    main.close_without_asking()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (engine, logistic, window, drags, start, first, commands, features)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--orange", metavar="PYTHON", help="a Python that has Orange3 and Orange3-Educational")
    parser.add_argument("--jax", metavar="PYTHON", help="a Python that has JAX")
    options = parser.parse_args()
    compileall.compile_dir(HERE.parents[1] / "gd_explorer", quiet=1)  # as an installation does
    for name in options.parts or parts:
        parts[name](options)
