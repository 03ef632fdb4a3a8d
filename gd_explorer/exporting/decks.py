"""From a lesson, a lecture or the whole course to a deck to teach from."""

from pathlib import Path

from gd_explorer.core.lecture import Lecture, said
from gd_explorer.core.progress import Progress, unwatched
from gd_explorer.exporting.options import Options, format_of
from gd_explorer.files import lessons, sources
from gd_explorer.files.disk import replacing


def deck_of(source: str | Path | None, path: Path, options: Options) -> Lecture | None:
    """The lecture, if a deck is what is asked for. Options that are about one scene ask for the cover's instead."""
    about_the_whole = options == Options(size=options.size, theme=options.theme, title=options.title)
    if source is None or format_of(path, options) not in ("pdf", "pptx") or not about_the_whole:
        return None
    found = sources.identify(source)
    return found if isinstance(found, Lecture) else None


def export_deck(
    source: str | Path, lecture: Lecture, path: Path, options: Options, progress: Progress = unwatched
) -> list[Path]:
    from gd_explorer.figures.qt import start_qt

    start_qt(window=False)  # first, because it explains a missing system library
    from gd_explorer.exporting.slide import Look
    from gd_explorer.exporting.storyboard import storyboard

    whole_course = sources.is_lesson(source) and str(source) == lessons.COURSE
    parts = [lessons.lesson(name) for name in lessons.lesson_paths()] if whole_course else [lecture]
    title = options.title or said(lecture.title)
    if format_of(path, options) == "pdf":
        from gd_explorer.exporting.deck_pdf import write_deck
    else:
        from gd_explorer.exporting.deck_pptx import write_deck
    with replacing(path) as (draft,):
        write_deck(storyboard(parts, title, progress), draft, Look.of(options), title)
    return [path]
