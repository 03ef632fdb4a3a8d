"""What can be asked of an export. The command line, Python and the dialog all fill in the same Options."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import N_, _
from gd_explorer.scene.fields import Section, Steps
from gd_explorer.scene.schema import LayerName, Panels
from gd_explorer.scene.validation import convert, plain

FORMATS = {
    "png": N_("PNG picture"),
    "svg": N_("SVG vector picture"),
    "pdf": N_("PDF vector pages"),
    "pptx": N_("PowerPoint slides"),
    "gif": N_("GIF animation"),
    "mp4": N_("MP4 movie"),
    "csv": N_("CSV table of every step"),
    "py": N_("Python script"),
}
IMAGES, MOVIES, NUMBERS = ("png", "svg"), ("gif", "mp4"), ("csv", "py")
ONLY_FOR = {"reveal": (*IMAGES, "pdf", "pptx"), "beamer": ("png", "pdf"), "movie": ("pptx",)}

SIZES = {
    "1080p": (1920, 1080),
    "4k": (3840, 2160),
    "720p": (1280, 720),
    "4:3": (1440, 1080),
    "half": (960, 1080),
    "beamer": (1920, 880),  # what a 16:9 frame has left under its title
}
SHORTEST_SIDE, LONGEST_SIDE = 16, 8192
MOST_PAGES, MOST_FRAMES, MOST_SECONDS = 500, 12_000, 600
USUAL_SECONDS = 5.0
USUAL_RATE, FASTEST_RATE = 20, 50  # frames a second; browsers slow a faster GIF down
USUAL_REVEAL = ("data", "line", "residuals", "contours", "path")


class Options(Section, frozen=True):
    panels: Panels | None = None
    size: str = "1080p"  # a key of SIZES, or WIDTHxHEIGHT
    theme: Literal["light", "dark", "transparent", "transparent-dark", "greyscale"] = "light"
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
    movie: bool = False  # as a last slide

    @property
    def pixels(self) -> tuple[int, int]:
        if self.size.lower() in SIZES:
            return SIZES[self.size.lower()]
        sides = re.fullmatch(r"([0-9]{1,30}) *[xX×] *([0-9]{1,30})", self.size)
        if not sides:
            message = _('size must be WIDTHxHEIGHT, such as 1920x1080, or one of {names}, not "{given}".')
            raise InputError(message.format(names=", ".join(SIZES), given=self.size[:60]))
        if not all(SHORTEST_SIDE <= int(side) <= LONGEST_SIDE for side in sides.groups()):
            message = _("size {given} is out of range: each side may be {low} to {high} pixels.")
            raise InputError(message.format(given=self.size, low=SHORTEST_SIDE, high=LONGEST_SIDE))
        return int(sides[1]), int(sides[2])


def options_from(values: Mapping[str, Any]) -> Options:
    """Checked options. A list may also be given as one entry, a range, or text with commas; a size as a pair."""
    values = {key: value for key, value in values.items() if value is not None}
    if isinstance(values.get("reveal"), bool):
        values["reveal"] = USUAL_REVEAL if values["reveal"] else ()
    for key in values.keys() & {"panels", "steps", "reveal"}:
        values[key] = _listed(values[key])
    values = plain(values)
    if isinstance(values.get("size"), list | tuple):
        values["size"] = "x".join(map(str, values["size"]))
    options = convert(values, Options)
    _width, _height = options.pixels  # which refuses a bad size
    if re.search("[\ud800-\udfff]", options.title):  # what Python makes of a command line in the wrong encoding
        raise InputError(_("The title holds a character that is not valid text."))
    return options


def arguments_of(options: Options) -> list[str]:
    """The same options as the command line takes them."""
    arguments = []
    for key, value in plain(options).items():
        text = ",".join(map(str, value)) if isinstance(value, tuple | list) else value
        arguments.append(f"--{key}" if value is True else f"--{key}={text}")
    return arguments


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        entries = re.split(r"\s*[,，]\s*|\s+", value.strip(" ,"))
        return [int(entry) if re.fullmatch(r"-?[0-9]{1,30}", entry) else entry for entry in entries]
    if isinstance(value, range):
        return list(value[: MOST_PAGES + 1])
    return [value] if isinstance(plain(value), int) else value


def format_of(path: Path, options: Options) -> str:
    """The format that the suffix names, if it can do what the options ask."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        message = _('Cannot tell the format from the suffix of "{name}". Use one of {suffixes}.')
        raise InputError(message.format(name=path.name, suffixes=", ".join(f".{known}" for known in FORMATS)))
    if kind in MOVIES and options.theme.startswith("transparent"):
        raise InputError(_("A movie cannot be transparent. Choose the light or the dark theme."))
    for key, kinds in ONLY_FOR.items():
        if getattr(options, key) and kind not in kinds:
            message = _("{key} applies only to {suffixes}.")
            raise InputError(message.format(key=key, suffixes=", ".join(f".{known}" for known in kinds)))
    return kind
