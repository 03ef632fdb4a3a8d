"""What every panel draws on a spread of scenes: its words, and where each ink goes.

    python run.py dev python tests/figures/recording.py > tests/figures/recorded.json

It runs as a process of its own with no system fonts. Only the app's own are used, so the record is the same whatever
is installed, and on every system.
"""

import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import gd_explorer as gd

SIZE = (1280, 720)
SINE = gd.Generated(truth="sine", n=10, spacing="even", x_range=(-1.0, 1.0), noise=0.3, seed=0, n_test=50)
USUAL = gd.View().layers
RACE = (gd.Run(learning_rate=0.1), gd.Run(optimizer="adam", learning_rate=0.1), gd.Run(learning_rate=0.5))
LOGISTIC = gd.Model(loss="logistic")
BRISK = (gd.Run(learning_rate=1.0, max_steps=50),)

# Each scene, with the panels that are recorded on it.
SCENES = {
    "line": (
        gd.Scene(runs=(gd.Run(learning_rate=0.3),), view=gd.View(layers=(*USUAL, "residuals", "bowl-axes"))),
        "fit contour loss step slices taylor sweep surface along-step morph",
    ),
    "race": (gd.Scene(runs=RACE), "fit contour loss results rates race"),
    "adagrad": (gd.Scene(runs=(gd.Run(optimizer="adagrad", learning_rate=1.0),)), "pile contour"),
    "explosion": (gd.Scene(runs=(gd.Run(learning_rate=0.6),)), "fit contour loss"),
    "huber": (gd.Scene(model=gd.Model(loss="huber"), runs=(gd.Run(learning_rate=0.5),)), "contour step"),
    "absolute": (gd.Scene(model=gd.Model(loss="mae"), runs=(gd.Run(learning_rate=0.5),)), "contour row-loss"),
    "lasso": (
        gd.Scene(
            gd.Generated(w=(2.6, 0.7), b=0.0, n=30, x_range=(-2.0, 2.0)),
            gd.Model(l1=3.0, fixed_b=0.0),
            (gd.Run(optimizer="proximal", learning_rate=0.05),),
            gd.View(layers=(*USUAL, "penalty")),
        ),
        "contour step weight-paths",
    ),
    "batches": (
        gd.Scene(runs=(gd.Run(optimizer="momentum", batch_size=10, scaling="standardize", max_steps=60),)),
        "contour raw-contour step momentum-map",
    ),
    "sine": (
        gd.Scene(SINE, gd.Model(degree=5, l2=0.001), (gd.Run(scaling="standardize", max_steps=200),)),
        "fit contour weights errors by-degree by-lambda weight-paths ghosts dartboard bias-variance "
        "bias-variance-lambda",
    ),
    "two features": (gd.Scene(gd.Generated(w=(3.0, -1.0), n=30)), "fit"),
    "three features": (gd.Scene(gd.Generated(w=(3.0, -1.0, 2.0), n=30)), "fit"),
    "one feature's classes": (gd.Scene(gd.Classes(features=1, n=20, n_test=20), LOGISTIC, BRISK), "fit errors"),
    "separable classes": (gd.Scene(gd.Classes(features=1, n=20, overlap=0), LOGISTIC, BRISK), "contour"),
    "rings": (gd.Scene(gd.Classes(shape="rings", n=40), gd.Model(degree=2, loss="logistic"), BRISK), "fit results"),
    "double well": (gd.Scene(gd.Landscape("double-well")), "contour step"),
    "saddle": (gd.Scene(gd.Landscape("saddle"), runs=(gd.Run(learning_rate=0.05),)), "contour surface"),
}


def points_of(element):
    """The coordinates that an SVG element names, as rows."""
    if listed := element.get("d") or element.get("points"):
        listed = re.sub(r"M(\S+) L\1 Z", "", listed)  # a contour that touches a corner or not, as rounding has it
        return np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", listed), float).reshape(-1, 2)
    if "cx" in element.attrib:
        return np.array([[element.get("cx"), element.get("cy")]], float)
    x, y, width, height = (float(element.get(key, 0)) for key in ("x", "y", "width", "height"))
    return np.array([[x, y], [x + width, y + height]])


def record_of(svg):
    """The words, and for each ink the corners of the box round its marks, then the middle of those in sight."""
    words, inks = [], defaultdict(list)
    for group in ElementTree.parse(svg).iterfind(".//{*}g[@transform]"):
        matrix = np.array(group.get("transform")[len("matrix(") : -1].split(","), float).reshape(3, 2)
        for element in group:
            kind = element.tag.rpartition("}")[2]
            if kind == "text":
                words.append(element.text or "")
            elif kind in ("path", "polyline", "rect", "circle", "ellipse", "image"):
                ink = f"{group.get('fill')} {group.get('stroke')}"
                inks[ink].append(points_of(element) @ matrix[:2] + matrix[2])
    record = {"words": " | ".join(sorted(words))}
    for ink, marks in inks.items():
        points = np.vstack(marks)
        in_sight = ((points >= 0) & (points <= SIZE)).all(axis=1)  # beyond, a contour is only sketched
        middle = (points[in_sight] if in_sight.any() else points).mean(axis=0)
        summary = np.concatenate([points.min(axis=0), points.max(axis=0), middle])
        record[ink] = " ".join(f"{value:z.0f}" for value in summary)
    return record


def main():
    with tempfile.TemporaryDirectory() as folder:
        no_fonts = Path(folder, "fonts.conf")
        no_fonts.write_text("<fontconfig></fontconfig>")
        os.environ |= {"FONTCONFIG_FILE": str(no_fonts), "QT_QPA_PLATFORM": "offscreen"}
        records, svg = {}, Path(folder, "panel.svg")
        for name, (scene, panels) in SCENES.items():
            for panel in panels.split():
                gd.export(gd.edit(scene, {"view.step": 3}), svg, panels=[panel], size="{}x{}".format(*SIZE))
                records[f"{name}: {panel}"] = record_of(svg)
    json.dump(records, sys.stdout, indent=0, sort_keys=True)


if __name__ == "__main__":
    main()
