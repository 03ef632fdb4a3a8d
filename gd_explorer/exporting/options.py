"""What can be asked of an export. The command line, Python and the dialog all fill in the same ExportOptions."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.scene.conversion import convert, plain
from gd_explorer.scene.fields import Section, Steps
from gd_explorer.scene.view import LayerName, Panels
from gd_explorer.teaching.lectures.lecture import SlideStyle

FORMATS = {
    "png": N_("PNG picture"),
    "svg": N_("SVG vector picture"),
    "pdf": N_("PDF vector pages"),
    "pptx": N_("PowerPoint slides"),
    "tex": N_("Beamer slides"),
    "html": N_("Interactive web page"),
    "gif": N_("GIF animation"),
    "mp4": N_("MP4 movie"),
    "csv": N_("CSV table of every step"),
    "py": N_("Python script"),
}
IMAGES = ("png", "svg")  # a file for each frame
DECKS = ("pdf", "pptx", "tex")  # a slide for each frame
MOVIES = ("gif", "mp4")
NUMBERS = ("csv", "py")  # nothing is drawn
ONLY_FOR = {
    "reveal": (*IMAGES, *DECKS),
    "beamer": ("png", "pdf", "tex"),
    "movie": ("pptx",),
    "layout": DECKS,
    "notes": DECKS,
    "template": ("pptx",),
    "vary": ("html",),
}
_OF_ONE_SCENE = ("panels", "caption", "steps", "reveal", "ahead")

SIZES = {
    "1080p": (1920, 1080),
    "4k": (3840, 2160),
    "720p": (1280, 720),
    "4:3": (1440, 1080),
    "half": (960, 1080),
    "beamer": (1920, 880),  # what a 16:9 frame has left under its title
}
SHORTEST_SIDE = 16
LONGEST_SIDE = 8192
MOST_PAGES = 500
MOST_VALUES = 50  # of a varied setting
MOST_FRAMES = 12_000
MOST_SECONDS = 600
USUAL_SECONDS = 5.0
USUAL_RATE = 20  # frames a second
FASTEST_RATE = 50  # browsers slow a faster GIF down
USUAL_REVEAL = ("data", "line", "residuals", "contours", "path")

ThemeName = Literal["light", "dark", "transparent", "transparent-dark", "greyscale"]


class VariedSetting(Section, frozen=True):
    """What a web page's slider runs over."""

    key: str  # as `edit` takes it
    values: tuple[bool | int | float | str | tuple[float, ...], ...]


class ExportOptions(Section, frozen=True):
    panels: Panels | None = None
    size: str = "1080p"  # a key of SIZES, or WIDTHxHEIGHT
    theme: ThemeName = "light"
    title: Annotated[str, Meta(max_length=200)] = ""
    caption: bool = False
    steps: Annotated[tuple[Steps | Literal["last"], ...], Meta(max_length=MOST_PAGES)] = ()
    reveal: Annotated[tuple[LayerName, ...], Meta(max_length=20)] = ()
    ahead: bool = False  # keep the faint rest of the run in a build-up or a movie
    beamer: bool = False
    frames: Annotated[int, Meta(ge=1, le=MOST_FRAMES)] | None = None
    seconds: Annotated[float, Meta(ge=0.1, le=MOST_SECONDS)] | None = None
    pace: Literal["even", "log"] | None = None  # None: as the loss is plotted
    hold: Annotated[float, Meta(ge=0, le=60)] = 1.5  # seconds on the last frame
    movie: bool = False  # a scene's as a last slide, and a lecture's between its stops
    layout: SlideStyle | None = None  # None: as the lecture has it
    notes: bool | None = None  # None: only in PowerPoint, which keeps them from the room
    template: Annotated[str, Meta(max_length=4096)] = ""  # the path of a .potx or .pptx
    vary: VariedSetting | None = None
    force: bool = False  # replace a file even if it holds someone's own work

    @property
    def pixels(self) -> tuple[int, int]:
        if self.size.lower() in SIZES:
            return SIZES[self.size.lower()]
        sides = re.fullmatch(r"([0-9]{1,30}) *[xX×] *([0-9]{1,30})", self.size)
        if not sides:
            message = _('size must be WIDTHxHEIGHT, such as 1920x1080, or one of {names}, not "{given}".')
            raise InputError(message.format(names=", ".join(SIZES), given=self.size[:60]), key="size")
        if not all(SHORTEST_SIDE <= int(side) <= LONGEST_SIDE for side in sides.groups()):
            message = _("size {given} is out of range: each side may be {low} to {high} pixels.")
            raise InputError(message.format(given=self.size, low=SHORTEST_SIDE, high=LONGEST_SIDE), key="size")
        return int(sides[1]), int(sides[2])

    @property
    def suit_a_lecture(self) -> bool:
        """Whether every option that was given can apply to a whole lecture, and none is about one scene."""
        return not any(getattr(self, key) for key in _OF_ONE_SCENE)


def options_from(given: Mapping[str, object]) -> ExportOptions:
    """Checked options. A list may also be given as one entry, a range, or text with commas; a size as a pair."""
    values = {key: value for key, value in given.items() if value is not None}
    if isinstance(values.get("reveal"), bool):
        values["reveal"] = USUAL_REVEAL if values["reveal"] else ()
    for key in values.keys() & {"panels", "steps", "reveal"}:
        values[key] = _listed(values[key])
    if isinstance(template := values.get("template"), Path):
        values["template"] = str(template)
    values = plain(values)
    if "vary" in values:
        values["vary"] = _varied(values["vary"])
    size = values.get("size")
    if isinstance(size, list | tuple):
        values["size"] = "x".join(map(str, size))
    options = convert(values, ExportOptions)
    _width, _height = options.pixels  # which refuses a bad size
    if re.search("[\ud800-\udfff]", options.title):  # what Python makes of a command line in the wrong encoding
        raise InputError(_("The title holds a character that is not valid text."), key="title")
    return options


def _listed(value: object) -> object:
    if isinstance(value, str):
        entries = re.split(r"\s*[,，]\s*|\s+", value.strip(" ,"))
        return [int(entry) if re.fullmatch(r"-?[0-9]{1,30}", entry) else entry for entry in entries]
    if isinstance(value, range):
        return list(value[: MOST_PAGES + 1])
    return [value] if isinstance(plain(value), int) else value


def _varied(given: object) -> dict[str, object]:
    """The fields of a VariedSetting, from "KEY=A,B,C" or from {KEY: [A, B, C]}."""
    if isinstance(given, list) and len(given) == 1:  # the command line lists each time that it is given
        given = given[0]
    if isinstance(given, str):
        name, _equals, listed = given.partition("=")
        given = {name.strip(): [_literal(entry) for entry in re.split(r"[,，\s]+", listed) if entry]}
    if isinstance(given, dict) and len(given) == 1:
        ((key, values),) = given.items()
        if key and isinstance(values, list | tuple) and 2 <= len(values) <= MOST_VALUES:
            return {"key": key, "values": values}
    message = _("vary takes one setting and from 2 to {limit} values, such as run.learning_rate=0.01,0.1,0.4.")
    raise InputError(message.format(limit=MOST_VALUES), key="vary")


def _literal(text: str) -> object:
    """A number, true or false, or else a name."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text.replace("−", "-"))
    return {"true": True, "false": False}.get(text.lower(), text)


def format_of(path: Path, options: ExportOptions) -> str:
    """The format that the suffix names, if it can do what the options ask."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        message = _('Cannot tell the format from the suffix of "{name}". Use one of {suffixes}.')
        raise InputError(message.format(name=path.name, suffixes=suffixes(FORMATS)), path=path)
    if kind in MOVIES and options.theme.startswith("transparent"):
        raise InputError(_("A movie cannot be transparent. Choose the light or the dark theme."), key="theme")
    for key, kinds in ONLY_FOR.items():
        if getattr(options, key) and kind not in kinds:
            message = _("{key} applies only to {suffixes}.")
            raise InputError(message.format(key=key, suffixes=suffixes(kinds)), key=key)
    return kind


def suffixes(kinds: Iterable[str]) -> str:
    """The formats as a message lists them."""
    return ", ".join(f".{kind}" for kind in kinds)


def files_of(path: Path, options: ExportOptions, frames: int) -> list[Path]:
    """The files that an export of so many frames writes. Numbers are padded, so that the names sort."""
    files = [path]
    if format_of(path, options) in IMAGES and frames > 1:
        digits = len(str(frames))
        files = [path.with_stem(f"{path.stem}-{number:0{digits}}") for number in range(1, frames + 1)]
    if format_of(path, options) == "tex":
        files.append(figures_file(path))
    elif options.beamer:
        files.append(path.with_suffix(".tex"))
    return files


def figures_file(document: Path) -> Path:
    """The PDF that a Beamer document takes its figures from, under a name that LaTeX can read."""
    stem = re.sub(r"[^\w-]+", "-", document.stem)
    return document.with_name(f"{stem}-figures.pdf")
