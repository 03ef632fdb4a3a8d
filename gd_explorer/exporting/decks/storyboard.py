"""A lecture's deck, slide by slide: a question before its answer, and a slide for each stop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.page_words import page_slide
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.options import ExportOptions
from gd_explorer.exporting.timing import timing_between
from gd_explorer.teaching.lectures.lecture import Lecture, Page, SlideStyle, changed, in_language, on_page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, line

_FEWEST_PLAYED = 3  # steps between two stops; fewer are seen better as two slides


def lecture_slides(
    parts: Sequence[LectureNumbers], title: str, options: ExportOptions, progress: Progress
) -> Iterator[Slide]:
    """The slides of one lecture. Several make a course, with `title` and its contents in front."""
    lectures = [part.lecture for part in parts]
    yield from front_slides(lectures, title)
    for index, (numbers, name) in enumerate(zip(parts, lecture_names(lectures, title), strict=True)):
        lecture = numbers.lecture
        if name:
            yield opening_slide(lecture, name)
        for number, page in enumerate(watched(lecture.pages, part_of(progress, index, len(parts))), 1):
            with on_page(number):
                style = options.layout or lecture.layout
                yield from page_slides(page, number, numbers, name, style, options if options.movie else None)


def lecture_names(lectures: Sequence[Lecture], title: str) -> list[str]:
    """What each lecture is called on its slides."""
    if len(lectures) == 1:
        return [title]
    return [f"{number}. {in_language(lecture.title)}" for number, lecture in enumerate(lectures, 1)]


def front_slides(lectures: Sequence[Lecture], title: str) -> list[Slide]:
    """The title and the contents of a course. A single lecture has neither."""
    if len(lectures) == 1:
        return []
    entries = [replace(line(in_language(each.title)), marker=f"{number}.") for number, each in enumerate(lectures, 1)]
    half = (len(entries) + 1) // 2
    columns = (tuple(entries[:half]), tuple(entries[half:]))
    return [Slide("opening", title), Slide("reading", _("Contents"), columns)]


def opening_slide(lecture: Lecture, name: str) -> Slide:
    summary = in_language(lecture.summary)
    words = ((line(summary, tone="muted"),),) if summary else ()
    return Slide("opening", name, words, footer=in_language(lecture.part))


def page_slides(
    page: Page,
    number: int,
    numbers: LectureNumbers,
    lecture_name: str,
    style: SlideStyle,
    filming: ExportOptions | None = None,
) -> list[Slide]:
    """The slides of a page. With `filming`, which times the movies, each plays on to the stop of the next."""
    filled = numbers.filled(page)
    slides = []
    if filled.prediction:
        slides.append(page_slide(filled, style, asking=True))
    last = page_slide(filled, style)
    last = replace(last, notes=[*last.notes, *_task_notes(page, filled, numbers)])
    if page.has_figure:
        solution = numbers.of_page(page)
        if slides:
            asked = numbers.solution(page.scene_while_asking)
            slides[0] = replace(slides[0], frame=Frame(asked, page.stops(solution)[0]))
        *earlier, final = _frames(page, solution, filming)
        on_the_way = page_slide(filled, style, ended=False)
        slides += [replace(on_the_way, frame=frame) for frame in earlier]
        slides.append(replace(last, frame=final))
        if len(page.steps) > 1 and not solution.morphs:  # a morph's stops are stages of scaling
            slides = [replace(slide, stop=_stop_label(slide)) for slide in slides]
    else:
        slides.append(last)
    return [replace(slide, footer=lecture_name, page=number) for slide in slides]


def _frames(page: Page, solution: Solution, filming: ExportOptions | None) -> list[Frame]:
    """A frame for each stop that the page's question has not already shown."""
    stops = page.stops(solution)
    if filming and len(stops) == 1 and stops[0] >= _FEWEST_PLAYED and page.shows("timeline"):
        stops = [0, *stops]
    # A movie pulls its view back as a run explodes, and the stills around it must agree with it.
    shares_axes = len(stops) > 1 and not filming
    frames = [Frame(solution, stop, build_up_to=stops[-1] if shares_axes else None) for stop in stops]
    if filming:
        for index, (start, end) in enumerate(pairwise(stops)):
            if end - start >= _FEWEST_PLAYED:
                frames[index] = replace(frames[index], movie=timing_between(solution, start, end, filming))
    if page.prediction and len(frames) > 1 and not frames[0].movie:
        return frames[1:]
    return frames


def _stop_label(slide: Slide) -> str:
    assert slide.frame
    label = _("step {step:,}").format(step=slide.frame.step)
    return f"{label} →" if slide.frame.movie else label


def _task_notes(page: Page, filled: Page, numbers: LectureNumbers) -> list[ProseBlock]:
    task = filled.task
    notes = []
    if task and task.hint:
        notes += [line(_("Hint"), "label"), *blocks_of(task.hint)]
    if task and task.answer and task.success:
        done = numbers.solution(changed(page.scene, task.answer, page.folder))
        notes += [line(_("Once it is done"), "label"), *blocks_of(numbers.fill(task.success, done))]
    return notes
