"""What a lecture's deck says, slide by slide: a question before its answer, and a slide for each stop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, watched
from gd_explorer.exporting.decks.slides import Slide
from gd_explorer.exporting.frames import Frame
from gd_explorer.teaching.lectures.lecture import Page, Task, changed, in_language, on_page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import ProseBlock, blocks_of, body_of, choices_of, line


def lecture_slides(parts: Sequence[LectureNumbers], title: str, progress: Progress) -> Iterator[Slide]:
    """The slides of one lecture. Several make a course, with `title` and its contents in front."""
    names = [title]
    if len(parts) > 1:
        titles = [in_language(part.lecture.title) for part in parts]
        names = [f"{number}. {text}" for number, text in enumerate(titles, 1)]
        contents = [replace(line(text), marker=f"{number}.") for number, text in enumerate(titles, 1)]
        yield Slide("opening", title)
        yield Slide("reading", _("Contents"), contents)
    for index, (numbers, name) in enumerate(zip(parts, names, strict=True)):
        lecture = numbers.lecture
        if name:
            yield Slide(
                "opening", name, [line(in_language(lecture.summary), tone="muted")], footer=in_language(lecture.part)
            )
        for number, page in enumerate(watched(lecture.pages, part_of(progress, index, len(parts))), 1):
            with on_page(number):
                yield from _page_slides(page, number, numbers, name)


def _page_slides(page: Page, number: int, numbers: LectureNumbers, lecture_name: str) -> list[Slide]:
    filled = numbers.filled(page)
    solution = numbers.of_page(page)
    stops = page.stops(solution)
    words = body_of(filled)
    notes = blocks_of(filled.notes)
    common = Slide("reading", in_language(filled.title), notes=notes, footer=lecture_name, page=number)
    slides = []

    prediction = filled.prediction
    if prediction:
        question = [*words, line(_("Predict"), "label", "accent"), *blocks_of(prediction.question)]
        right = choices_of(prediction, revealed=True)[prediction.answer - 1]
        asking = replace(
            common,
            words=[*question, *choices_of(prediction, revealed=False)],
            frame=Frame(numbers.solution(page.scene_while_asking), stops[0]),
            notes=[*notes, line(_("Answer"), "label"), replace(right, tone="ink", marker="")],
            asking=True,
        )
        slides.append(asking)
        words = [*question, right, *blocks_of(prediction.explanation)]
        stops = stops[1:] or stops

    names_steps = len(page.steps) > 1 and not solution.morphs  # a morph's stops are stages of scaling
    for stop in stops:
        step_label = _("step {step:,}").format(step=stop) if names_steps else ""
        footer = " · ".join(filter(None, (lecture_name, step_label)))
        frame = Frame(solution, stop, build_up_to=stops[-1] if len(stops) > 1 else None)
        slides.append(replace(common, words=words, frame=frame, footer=footer))

    words = [*words, *blocks_of(filled.ending)]
    slides[-1] = replace(slides[-1], words=words)
    if filled.task:
        words = [*words, line(_("Try it"), "label", "accent"), *blocks_of(filled.task.text)]
        slides[-1] = replace(slides[-1], words=words, notes=[*notes, *_task_notes(page, filled.task, numbers)])
    return [replace(slide, fullest=words) for slide in slides]


def _task_notes(page: Page, task: Task, numbers: LectureNumbers) -> list[ProseBlock]:
    notes = []
    if task.hint:
        notes += [line(_("Hint"), "label"), *blocks_of(task.hint)]
    if task.answer and task.success:
        done = numbers.solution(changed(page.scene, task.answer, page.folder))
        notes += [line(_("Once it is done"), "label"), *blocks_of(numbers.fill(task.success, done))]
    return notes
