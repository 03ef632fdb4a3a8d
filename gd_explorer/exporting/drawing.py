"""From frames or slides to files, by format. Each format's libraries load only when it is asked for."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.slides import Slide, drawable, scene_slides
from gd_explorer.exporting.formats.beamer import write_snippet
from gd_explorer.exporting.formats.stills import png_bytes, write_png, write_svg
from gd_explorer.exporting.frames import Frame, frames_of
from gd_explorer.exporting.options import DECKS, MOVIES, ExportOptions, files_of, format_of
from gd_explorer.exporting.picture import Look, Picture
from gd_explorer.exporting.timing import timing_of


def draw_scene(solution: Solution, path: Path, options: ExportOptions, look: Look, progress: Progress) -> list[Path]:
    """Write a scene's pictures, slides or movie. Returns the files."""
    kind = format_of(path, options)
    frames = frames_of(solution, options, for_movie=kind in MOVIES)
    if options.layout:
        raise InputError(_("layout applies only to the deck of a whole lecture."), key="layout")
    files = files_of(path, options, len(frames))
    drawn = files
    if options.beamer and kind != "tex":
        *drawn, tex = files
        files = [*files, *write_snippet(tex, drawn, len(frames), options.title, look.theme)]
        frames = [replace(frame, title="") for frame in frames]  # LaTeX sets the title
    if kind in MOVIES:
        _write_movie(frames[0], path, options, look, progress)
    elif kind in DECKS:
        phases = 2 if options.movie else 1
        slides = scene_slides(watched(frames, part_of(progress, 0, phases)))
        draw_deck(slides, path, look, options, filming=part_of(progress, 1, phases))
    else:
        write = write_png if kind == "png" else write_svg
        for frame, file in zip(watched(frames, progress), drawn, strict=True):
            write(Picture(frame, look), file)
    return files


def draw_deck(
    slides: Iterable[Slide], path: Path, look: Look, options: ExportOptions, filming: Progress = unwatched
) -> list[Path]:
    """Write slides in the format of the path's suffix. Returns the files."""
    kind = format_of(path, options)
    slides = drawable(slides, with_notes=bool(options.notes))
    if kind == "tex":
        from gd_explorer.exporting.decks.beamer_deck import write_beamer

        return write_beamer(slides, path, look, options.title, with_notes=bool(options.notes))
    if kind == "png":
        return _write_slide_images(list(slides), path, look)
    if kind == "pdf":
        from gd_explorer.exporting.decks.pdf import write_pdf

        write_pdf(slides, path, look, options.title, with_notes=bool(options.notes))
    else:
        from gd_explorer.exporting.decks.powerpoint import Ground, write_pptx

        ground = Ground.of(look, options.template)
        write_pptx(slides, path, ground, options.title, notes=options.notes is not False, filming=filming)
    return [path]


def _write_slide_images(slides: list[Slide], path: Path, look: Look) -> list[Path]:
    from gd_explorer.exporting.decks.painting import slide_image

    files = files_of(path, ExportOptions(), len(slides))
    for number, (slide, file) in enumerate(zip(slides, files, strict=True), 1):
        file.write_bytes(png_bytes(slide_image(slide, look, number)))
    return files


def _write_movie(frame: Frame, path: Path, options: ExportOptions, look: Look, progress: Progress) -> None:
    timing = timing_of(frame.solution, options)
    if format_of(path, options) == "gif":
        from gd_explorer.exporting.formats.gif import write_gif

        write_gif(frame, look, timing, path, progress)
    else:
        from gd_explorer.exporting.formats.mp4 import write_mp4

        write_mp4(frame, look, timing, path, progress)
