"""From a lesson, a lecture or the whole course to a deck to teach from."""

from pathlib import Path

from gd_explorer.base.progress import Progress, unwatched
from gd_explorer.exporting.options import Options, format_of
from gd_explorer.files import lectures, sources
from gd_explorer.files.disk import replacing
from gd_explorer.teaching.lectures.lecture import Lecture, said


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
    from gd_explorer.plotting.qt import start_qt

    start_qt(window=False)  # first, because it explains a missing system library
    from gd_explorer.exporting.decks.storyboard import storyboard
    from gd_explorer.exporting.slide import Look

    whole_course = sources.is_lesson(source) and str(source) == lectures.COURSE
    parts = [lectures.lesson(name) for name in lectures.lesson_paths()] if whole_course else [lecture]
    title = options.title or said(lecture.title)
    if format_of(path, options) == "pdf":
        from gd_explorer.exporting.decks.deck_pdf import write_deck
    else:
        from gd_explorer.exporting.decks.deck_pptx import write_deck
    with replacing(path) as (draft,):
        write_deck(storyboard(parts, title, progress), draft, Look.of(options), title)
    return [path]
