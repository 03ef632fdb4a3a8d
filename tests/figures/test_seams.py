"""A picture is a list of calls to a device, and a panel's record tells the truth about its figures."""

import ast
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from pathlib import Path

import pytest
from msgspec import structs
from PySide6.QtGui import QImage, QPainter

import gd_explorer as gd
from gd_explorer import figures
from gd_explorer.base.progress import unwatched
from gd_explorer.figures.catalog import figure_classes
from gd_explorer.figures.figure import Figure
from gd_explorer.figures.framing.panel import Panel
from gd_explorer.plotting.device import Device
from gd_explorer.plotting.theme import LIGHT
from gd_explorer.scene.panels import LAYERS, PANELS

pytestmark = pytest.mark.usefixtures("qapp")

RUNS = (gd.Run(optimizer="momentum", scaling="standardize", max_steps=12),)
VIEW = gd.View(layers=tuple(LAYERS))
SCENES = (
    gd.Scene(gd.Generated(n=12, n_test=5), gd.Model(l2=0.1), RUNS, VIEW),
    gd.Scene(gd.Generated(w=(1.0, 2.0), n=12, n_test=5), runs=RUNS, view=VIEW),
    gd.Scene(gd.Generated(w=(1.0, 2.0, 3.0), n=12), runs=RUNS, view=VIEW),
    gd.Scene(gd.Landscape("double-well"), runs=(gd.Run(max_steps=12),), view=VIEW),
    gd.Scene(runs=(*RUNS, gd.Run(optimizer="adagrad", max_steps=12)), view=VIEW),
    gd.Scene(runs=RUNS, view=gd.View(matrix_form=True)),
    *(gd.Scene(gd.Classes(features=count, n=12), gd.Model(loss="logistic"), RUNS, VIEW) for count in (1, 2)),
    gd.Scene(
        gd.Points(((0, 1, 2), (1, 0, 2), (2, 2, 0), (1, 1, 1)), (0, 1, 1, 0)),
        gd.Model(loss="logistic", l2=0.1),
        RUNS,
        VIEW,
    ),
    gd.Scene(runs=(gd.Run(path=[(step, step) for step in range(5)]),), view=VIEW),
)


class Recorder:
    """A device with no painter behind it."""

    is_bitmap = True

    def __init__(self):
        self.calls = []

    def __getattr__(self, name):
        def record(*arguments, **keywords):
            self.calls.append((name, deepcopy(arguments), keywords))
            return self._until_left() if name in ("moved", "clipped") else None

        return record

    @contextmanager
    def _until_left(self):
        yield
        self.calls.append(("leave", (), {}))

    def replay(self, device):
        frames = []
        for name, arguments, keywords in self.calls:
            if name == "leave":
                frames.pop().close()
            elif frame := getattr(device, name)(*arguments, **keywords):
                frames.append(ExitStack())
                frames[-1].enter_context(frame)


@pytest.fixture(scope="module")
def solutions():
    return [gd.solve(scene) for scene in SCENES]


def picture(paint):
    image = QImage(420, 300, QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    with QPainter(image) as painter:
        paint(Device(painter))
    return image


def panels_of(name, solutions):
    """A panel for each of this name's figures."""
    for kind in figure_classes()[name]:
        figure = kind(next(solution for solution in solutions if kind.applies(solution)))
        study = figure.study()
        figure.result = study.run(unwatched) if study else None
        yield Panel(figure, 420, 300, LIGHT, on_screen=True)


@pytest.mark.parametrize("name", PANELS)
def test_replaying_the_calls_to_the_device_gives_the_same_picture(name, solutions):
    for panel in panels_of(name, solutions):
        recorder = Recorder()
        panel.paint(recorder, 3)
        assert picture(recorder.replay) == picture(lambda device, panel=panel: panel.paint(device, 3))
        assert picture(recorder.replay) != picture(lambda device: None)


@pytest.mark.parametrize("name", PANELS)
def test_a_record_lists_the_layers_that_its_figures_ask_for(name, solutions, monkeypatch):
    asked = set()
    monkeypatch.setattr(Figure, "shows", lambda figure, layer: asked.add(layer) or True)
    has_paths = False
    for panel in panels_of(name, solutions):
        panel.paint(Recorder(), 3)
        has_paths |= bool(panel.figure.paths())
    listed = set(PANELS[name].layers)
    asked |= listed & {"threshold"}  # which chooses the figure, before there is one to ask
    assert asked - {"path", "ahead"} <= listed <= asked  # every panel asks for those two on its figure's behalf
    assert not has_paths or {"path", "ahead"} <= listed


@pytest.mark.parametrize("name", PANELS)
def test_a_record_has_figures_that_never_compete_and_names_real_keys(name, solutions):
    kinds = figure_classes()[name]
    assert max(sum(kind.applies(solution) for kind in kinds) for solution in solutions) == 1
    assert set(PANELS[name].controls) <= {f"view.{field.name}" for field in structs.fields(gd.View)}


def test_only_the_boards_compositing_sees_a_painter():
    seeing = set()
    for path in Path(figures.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            imported = isinstance(node, ast.alias) and node.name.startswith(("QPaint", "QtGui"))
            reached = isinstance(node, ast.Attribute) and node.attr in ("painter", "_painter")
            if imported or reached:
                seeing.add(path.name)
    assert seeing == {"board.py", "layer_cache.py"}
