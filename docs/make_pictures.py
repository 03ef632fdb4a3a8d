"""Remake the pictures of the README and the manual, with the app itself."""

import os
import tempfile
from pathlib import Path

import gd_explorer as gd

PICTURES = Path(__file__).parent / "pictures"


def photograph(scene: gd.Scene, name: str, command: str | None = None, step: int = 0) -> None:
    from PySide6.QtWidgets import QApplication

    window = gd.show(scene, block=False)
    window.commands.run("set_appearance-light")
    window.resize(1280, 720)
    if command:
        window.commands.run(command)
        window.store.finish()
    window.player.go_to(step)
    QApplication.processEvents()
    QApplication.processEvents()
    window.grab().save(str(PICTURES / name))
    window.close_without_asking()


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"GD_EXPLORER_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        three_plots = gd.View(panels=("fit", "contour", "loss"))
        zigzag = gd.Run(learning_rate=0.41, start=gd.Start((-1.0,), 5.5), max_steps=40)
        scene = gd.Scene(runs=(zigzag,), view=three_plots)
        gd.export(scene, PICTURES / "descent.gif", size="960x540", frames=41, seconds=8)
        gd.export("canyon", PICTURES / "morph.gif", panels=["morph"], size="800x450", frames=26, seconds=4)
        photograph(gd.Scene(runs=(gd.Run(learning_rate=0.05),), view=three_plots), "window.png", step=4)
        photograph(gd.Scene(view=three_plots), "race.png", "race-rates", step=1)
