"""Colours and type. Sizes are logical pixels, which a slide or a hall multiplies by one factor."""

import os
import sys
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QTextLayout

from gd_explorer.base.resources import RESOURCES

TEXT = 12  # nothing is smaller, so that slides can promise a size
TITLE = 14
PATH_WIDTH = 2.6
LINE_CONTRAST = 3.2  # of a contour with the ground on either side; 3 is the least that WCAG allows

_FAMILY = "DejaVu Sans"
# The first that is installed is used. Named, because the default for Han characters may be a Japanese face.
CHINESE_FAMILIES = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI", "Microsoft YaHei", "Source Han Sans SC")
_ARITHMETIC = frozenset("0123456789.,+−·/=×() ⁻⁰¹²³⁴⁵⁶⁷⁸⁹→")
MARKERS = ("circle", "square", "triangle", "diamond", "down", "plus")
CLASS_MARKERS = ("circle", "triangle")

Dash = tuple[float, ...]  # in line widths; empty for solid
DASHED: Dash = (4, 3)
DOTTED: Dash = (1, 2.5)
# The linear light of each value of an sRGB channel.
_LIGHT_OF = [value / 255 / 12.92 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4 for value in range(256)]
# Four dashes and six markers make twelve pairs. Each dash repeats within the key's short sample.
_RUN_DASHES: tuple[Dash, ...] = ((), (2.5, 2.5), (0.1, 2), (4.5, 2, 0.1, 2))


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str  # ticks and notes
    rule: str  # axes
    grid: str
    data: str
    test: str  # held-out data
    best: str  # the optimum and the exact fit
    truth: str
    alarm: str
    high: str  # plain tints, from the palest
    low: str  # to the deepest
    terrain: tuple[str, ...]  # the map of the loss, from its floor to its heights; lighter all the way up
    vivid_terrain: tuple[str, ...]  # the same in 3D, where it must stand out from the paper
    classes: tuple[str, str]  # the points of class 0 and of class 1
    class_grounds: tuple[str, str]  # where each is all but certain
    runs: tuple[str, ...]
    dashed_runs: bool = False
    transparent: bool = False
    bare_labels: bool = False  # with no paper under them, as its colour is not known

    def run(self, index: int) -> str:
        return self.runs[index % len(self.runs)]

    def marker(self, index: int) -> str:
        return MARKERS[index % len(MARKERS)]

    def dash(self, index: int) -> Dash:
        return _RUN_DASHES[index % len(_RUN_DASHES)] if self.dashed_runs else ()

    def faint(self, colour: str, strength: float) -> str:
        """The colour mixed with the paper rather than made translucent, so that a line crossing itself stays even."""
        return mix(self.paper, colour, strength)

    def ahead(self, colour: str) -> str:
        """The colour of the way that a run has yet to go, which must stand out from the contours."""
        return self.faint(colour, 0.85)

    def ground(self, height: float, vivid: bool = False) -> str:
        """The colour of the map, at a height from 0 for its floor to 1."""
        return _on_ramp(self.vivid_terrain if vivid else self.terrain, round(height, 2))

    def contour(self, below: float, above: float, vivid: bool = False) -> str:
        """The quietest colour for a line that stands out from the ground at both these heights."""
        return _standing_out((self.ground(below, vivid), self.ground(above, vivid), self.paper), self.ink)

    def band(self, depth: float) -> str:
        """A plain tint, at a depth from 0 for the palest to 1."""
        colour = mix(self.high, self.low, depth)
        return translucent(colour, 0.45 * depth) if self.transparent else colour  # bands lie one over another


@lru_cache(4096)
def channels(colour: str) -> tuple[int, int, int]:
    """Red, green and blue, from 0 to 255."""
    parsed = QColor(colour)
    return parsed.red(), parsed.green(), parsed.blue()


@lru_cache(4096)
def mix(first: str, second: str, share: float) -> str:
    """The colour that lies this share of the way from the first to the second."""
    red, green, blue = _mixed_channels(first, second, min(max(float(share), 0.0), 1.0))
    return f"#{red:02x}{green:02x}{blue:02x}"


def _mixed_channels(first: str, second: str, share: float) -> list[int]:
    return [round(start + share * (end - start)) for start, end in zip(channels(first), channels(second), strict=True)]


@lru_cache(4096)
def _on_ramp(colours: tuple[str, ...], share: float) -> str:
    """The colour at this share of the way through evenly spaced colours."""
    place = min(max(share, 0.0), 1.0) * (len(colours) - 1)
    below = min(int(place), len(colours) - 2)
    return mix(colours[below], colours[below + 1], place - below)


def _luminance(red: int, green: int, blue: int) -> float:
    return 0.2126 * _LIGHT_OF[red] + 0.7152 * _LIGHT_OF[green] + 0.0722 * _LIGHT_OF[blue]


def _contrast(first: float, second: float) -> float:
    """WCAG's ratio of two luminances, from 1 to 21."""
    return (max(first, second) + 0.05) / (min(first, second) + 0.05)


@lru_cache(1024)
def _standing_out(grounds: tuple[str, ...], ink: str) -> str:
    """The first ground, with just enough ink in it to stand out from them all."""
    behind = [_luminance(*channels(ground)) for ground in grounds]

    def stands_out(percent: int) -> bool:
        own = _luminance(*_mixed_channels(grounds[0], ink, percent / 100))
        return all(_contrast(own, other) >= LINE_CONTRAST for other in behind)

    percents = range(38, 100, 2)
    return mix(grounds[0], ink, percents[bisect_left(percents, True, hi=len(percents) - 1, key=stands_out)] / 100)


def translucent(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


# Runs take Okabe and Ito's colours, then Paul Tol's: both sets stay apart under colour blindness.
# The palest are deepened, to show on the map.
LIGHT = Theme(
    paper="#ffffff", ink="#1d2430", muted="#5b6573", rule="#b4bcc7", grid="#eef0f4", data="#4f6480", test="#c98a00",
    best="#1d2430", truth="#00866a", alarm="#c0263c", high="#fafbfd", low="#b9cde3",
    terrain=("#9dbff0", "#a9d8ea", "#c6ead9", "#ebf3cd", "#fff6dc"),
    vivid_terrain=("#7fa8f0", "#7fcbe6", "#9fe0c0", "#d9ec9a", "#ffe9a0"),
    classes=("#23549e", "#946200"), class_grounds=("#bcd6f5", "#fbe2a4"),
    runs=("#d55e00", "#0072b2", "#008f68", "#bf5b96", "#ad7400", "#332288",
          "#2589c4", "#882255", "#80801a", "#268a7d", "#aa4499", "#555555"),
)  # fmt: skip
DARK = Theme(
    paper="#15181e", ink="#e8ebf0", muted="#a0a9b7", rule="#4a5361", grid="#222731", data="#93a9c6", test="#e8b84a",
    best="#f2f4f8", truth="#4fd1ad", alarm="#ff7b8a", high="#181c24", low="#3a5273",
    terrain=("#0a0c2c", "#10234f", "#123a52", "#21483f", "#474629"),
    vivid_terrain=("#161a66", "#143f80", "#12596b", "#2b6349", "#66622a"),
    classes=("#8fbfff", "#f5cd5f"), class_grounds=("#19355e", "#4b3817"),
    runs=("#ff8a3d", "#56b4e9", "#35c99b", "#e89ac5", "#f0d442", "#a79bff",
          "#b5e2fa", "#e0668f", "#b8b84a", "#7fd8cb", "#d67fd0", "#bbbbbb"),
)  # fmt: skip
GREYSCALE = Theme(
    paper="#ffffff", ink="#111111", muted="#555555", rule="#aaaaaa", grid="#f0f0f0", data="#707070", test="#999999",
    best="#111111", truth="#666666", alarm="#111111", high="#fdfdfd", low="#d2d2d2",
    terrain=("#c0c0c0", "#fdfdfd"),
    vivid_terrain=("#b0b0b0", "#f0f0f0"),
    classes=("#777777", "#111111"), class_grounds=("#ffffff", "#b8b8b8"),
    runs=("#000000", "#707070", "#606060", "#181818"), dashed_runs=True,  # runs that share a marker differ in tone
)  # fmt: skip
THEMES = {
    "light": LIGHT,
    "dark": DARK,
    "transparent": replace(LIGHT, transparent=True, bare_labels=True),
    "transparent-dark": replace(DARK, transparent=True, bare_labels=True),
    "greyscale": GREYSCALE,
}


@cache
def families() -> list[str]:
    """The names of the fonts that text is set in, in order of preference.

    The first comes with the app, so that a picture is the same on every computer.
    """
    if "Bold" not in QFontDatabase.styles(_FAMILY):
        [typesetter] = find_spec("ziafont").submodule_search_locations  # type: ignore[union-attr, misc]
        QFontDatabase.addApplicationFont(str(Path(typesetter, "fonts", "DejaVuSans.ttf")))
        QFontDatabase.addApplicationFont(str(RESOURCES / "fonts" / "DejaVuSans-Bold.ttf"))
    if sys.platform == "win32" and not any(map(QFontDatabase.hasFamily, CHINESE_FAMILIES)):
        # Qt's offscreen platform sees none of Windows's fonts.
        QFontDatabase.addApplicationFont(str(Path(os.environ["WINDIR"], "Fonts", "msyh.ttc")))
    return [_FAMILY, *(name for name in CHINESE_FAMILIES if QFontDatabase.hasFamily(name))]


@cache
def font(size: int = TEXT, bold: bool = False) -> QFont:
    made = QFont(families())
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same widths at every scale
    made.setFeature(QFont.Tag("tnum"), 1)
    return made


@cache
def metrics(size: int = TEXT, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


@lru_cache(4096)
def has_glyph(character: str) -> bool:
    """Whether any installed font can draw it. Qt would draw a box and say nothing."""
    layout = QTextLayout(character, font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


@lru_cache(4096)
def text_width(text: str, size: int = TEXT, bold: bool = False) -> float:
    if len(text) > 1 and _ARITHMETIC.issuperset(text):  # new in every frame, and not kerned: no need to shape it
        return sum(map(_advances(size, bold).__getitem__, text))
    return metrics(size, bold).horizontalAdvance(text)


@cache
def _advances(size: int, bold: bool) -> dict[str, float]:
    return {character: metrics(size, bold).horizontalAdvance(character) for character in _ARITHMETIC}
