"""From frames or slides to files, by format. Each format's libraries load only when it is asked for."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.slides import Slide, scene_slides
from gd_explorer.exporting.formats.beamer import snippet
from gd_explorer.exporting.formats.stills import write_png, write_svg
from gd_explorer.exporting.frames import Frame, frames_of
from gd_explorer.exporting.options import DECKS, MOVIES, ExportOptions, files_of, format_of
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.timing import timing_of


def draw_scene(solution: Solution, path: Path, options: ExportOptions, look: Look, progress: Progress) -> list[Path]:
    """Write a scene's pictures, slides or movie. Returns the files."""
    kind = format_of(path, options)
    frames = frames_of(solution, options, for_movie=kind in MOVIES)
    files = files_of(path, options, len(frames))
    drawn = files
    if options.beamer:
        *drawn, tex = files
        tex.write_text(snippet(drawn, len(frames), options.title), encoding="utf-8")
        frames = [replace(frame, title="") for frame in frames]  # LaTeX sets the title
    if kind in MOVIES:
        _write_movie(frames[0], path, options, look, progress)
    elif kind in DECKS:
        phases = 2 if options.movie else 1
        slides = scene_slides(watched(frames, part_of(progress, 0, phases)))
        draw_deck(slides, path, look, options.title, filming=part_of(progress, 1, phases))
    else:
        write = write_png if kind == "png" else write_svg
        for frame, file in zip(watched(frames, progress), drawn, strict=True):
            write(Picture(frame, look), file)
    return files


def draw_deck(slides: Iterable[Slide], path: Path, look: Look, title: str, filming: Progress = unwatched) -> None:
    """Write slides as a PDF or a PPTX, by the path's suffix."""
    if path.suffix.lower() == ".pdf":
        from gd_explorer.exporting.decks.pdf import write_pdf

        write_pdf(slides, path, look, title)
    else:
        from gd_explorer.exporting.decks.powerpoint import write_pptx

        write_pptx(slides, path, look, title, filming)


def _write_movie(frame: Frame, path: Path, options: ExportOptions, look: Look, progress: Progress) -> None:
    timing = timing_of(frame.solution, options)
    if format_of(path, options) == "gif":
        from gd_explorer.exporting.formats.gif import write_gif

        write_gif(frame, look, timing, path, progress)
    else:
        from gd_explorer.exporting.formats.mp4 import write_mp4

        write_mp4(frame, look, timing, path, progress)
