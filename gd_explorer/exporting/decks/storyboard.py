"""What a lecture's deck says, slide by slide: a question before its answer, and a slide for each stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, watched
from gd_explorer.exporting.pages import Page
from gd_explorer.files import lectures as lessons
from gd_explorer.files import sources
from gd_explorer.teaching.lectures import lecture as lectures
from gd_explorer.teaching.lectures.lecture import Lecture, changed, said
from gd_explorer.teaching.lectures.placeholders import Numbers
from gd_explorer.teaching.lectures.prose import Block, blocks_of, body_of, choices_of, line


@dataclass(frozen=True)
class Card:
    title: str
    blocks: Sequence[Block] = ()
    picture: Page | None = None
    notes: Sequence[Block] = ()
    footer: str = ""
    opening: bool = False  # a title slide
    fullest: Sequence[Block] = ()  # the most that a slide of the same page holds, so that all get one size of type
    asking: bool = False
    largest: int = 18  # points, of the words


def storyboard(parts: Sequence[Lecture], title: str, progress: Progress) -> Iterator[Card]:
    """Several parts make a course, with `title` and its contents in front."""
    names = [f"{number}. {said(part.title)}" for number, part in enumerate(parts, 1)]
    if len(parts) > 1:
        yield Card(title, opening=True)
        contents = [replace(line(said(part.title)), marker=f"{number}.") for number, part in enumerate(parts, 1)]
        yield Card(_("Contents"), contents)
    for index, (part, name) in enumerate(zip(parts, names if len(parts) > 1 else [title], strict=True)):
        if name:
            yield Card(name, [line(said(part.summary), tone="muted")], footer=said(part.part), opening=True)
        numbers = Numbers(part, sources.solve)
        for number, page in enumerate(watched(part.pages, part_of(progress, index, len(parts))), 1):
            with lessons.on_page(number):
                yield from _cards(page, numbers, name)


def _cards(page: lectures.Page, numbers: Numbers, name: str) -> list[Card]:
    words, solution = numbers.filled(page), numbers.of_page(page)
    stops, body, notes = page.stops(solution), body_of(words), blocks_of(words.notes)
    card, cards, fullest = Card(said(words.title), body, notes=notes, footer=name), [], body
    if prediction := words.prediction:
        question = [*body, line(_("Predict"), "label", "accent"), *blocks_of(prediction.question)]
        right = choices_of(prediction, revealed=True)[prediction.answer - 1]
        answer = [line(_("Answer"), "label"), replace(right, tone="ink", marker="")]
        asked = [*question, *choices_of(prediction, revealed=False)]
        picture = Page(numbers.solution(page.veiled), stops[0])
        cards.append(replace(card, blocks=asked, picture=picture, notes=[*notes, *answer], asking=True))
        fullest = [*question, right, *blocks_of(prediction.explanation)]
        card, stops = replace(card, blocks=fullest), stops[1:] or stops
    for stop in stops:
        footer = " · ".join(filter(None, (name, _("step {step:,}").format(step=stop) * (len(page.steps) > 1))))
        cards.append(replace(card, picture=Page(solution, stop), footer=footer))
    if words.task:
        fullest = [*fullest, line(_("Try it"), "label", "accent"), *blocks_of(words.task.text)]
        cards[-1] = replace(cards[-1], blocks=fullest, notes=[*notes, *_task_notes(page, words.task, numbers)])
    return [replace(each, fullest=fullest) for each in cards]


def _task_notes(page: lectures.Page, task: lectures.Task, numbers: Numbers) -> list[Block]:
    notes = [line(_("Hint"), "label"), *blocks_of(task.hint)] if task.hint else []
    if task.answer and task.success:
        done = numbers.solution(changed(page.scene, task.answer))
        notes += [line(_("Once it is done"), "label"), *blocks_of(numbers.fill(task.success, done))]
    return notes
