"""The page of a lecture or of the course. It takes from a lecture only what a student may see, and never its notes."""

from collections.abc import Sequence
from dataclasses import replace

from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Progress, part_of, unwatched, watched
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.decks.page_words import without_dragging
from gd_explorer.exporting.fonts import require_glyphs
from gd_explorer.exporting.frames import Frame
from gd_explorer.exporting.options import ExportOptions
from gd_explorer.exporting.picture import Look
from gd_explorer.exporting.web import document, words
from gd_explorer.exporting.web.archive import Archive, packed
from gd_explorer.exporting.web.films import Allowance, Film, Studio, record
from gd_explorer.exporting.web.recorder import data_address
from gd_explorer.exporting.web.scene_page import slider_of
from gd_explorer.exporting.web.trials import Trials, trials_of
from gd_explorer.exporting.web.words import Record
from gd_explorer.plotting.image_file import read_image
from gd_explorer.teaching.lectures.following import CAUTION, following, has_new_numbers
from gd_explorer.teaching.lectures.lecture import Page, Prediction, Text, in_language, on_page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import blocks_of, body_of, choices_of, line
from gd_explorer.teaching.lectures.tasks import feedback_on, outcome

# In bytes. Most pages need little, which leaves room for those whose ground moves.
_WHOLE_SIZE = 13_000_000
_MOST_FOR_A_PAGE = 1_500_000
_KEPT_FOR_A_PAGE = 50_000
_PAGE_STEPS = 300
_TRIAL_STEPS = 80  # for each value of a slider


def lecture_page(parts: Sequence[LectureNumbers], options: ExportOptions, progress: Progress) -> str:
    """A whole HTML file. Each of several lectures is packed apart, and unpacked only when it is opened."""
    pages_left = sum(len(numbers.lecture.pages) for numbers in parts)
    studies = Look.of(options).studies
    contents: list[Record] = []
    packed_parts: list[str] = []
    for index, numbers in enumerate(parts):
        lecture = numbers.lecture
        studio = Studio(Archive(), document.themes_for(options.theme), studies)
        pages = []
        for number, page in enumerate(watched(lecture.pages, part_of(progress, index, len(parts))), 1):
            pages_left -= 1
            used = sum(map(len, packed_parts)) + studio.archive.weight()
            spare = _WHOLE_SIZE - used - pages_left * _KEPT_FOR_A_PAGE
            allowance = Allowance(min(max(spare, _KEPT_FOR_A_PAGE), _MOST_FOR_A_PAGE), _PAGE_STEPS)
            with on_page(number):
                # The course has no room for sliders, nor has the end of a very long lecture.
                has_room = len(parts) == 1 and spare > _MOST_FOR_A_PAGE
                trials = trials_of(page, numbers) if page.has_figure and has_room else None
                pages.append(_page(page, trials, numbers, studio, allowance))
        packed_parts.append(packed({**studio.archive.tables(), "pages": pages}))
        contents.append(
            {
                "title": in_language(lecture.title),
                "summary": in_language(lecture.summary),
                "group": in_language(lecture.part),
                "pages": [page["title"] for page in pages],
            }
        )
    return document.standalone(options.title, document.embedded(options.title, options.theme, contents, packed_parts))


def _page(page: Page, trials: Trials | None, numbers: LectureNumbers, studio: Studio, allowance: Allowance) -> Record:
    shown = _wording(numbers.filled(page)) | {"films": []}
    if page.picture_path:
        image = read_image(page.picture_path)
        shown["image"] = data_address(image.mime, image.data)
    if page.has_figure:
        solutions = trials.solutions if trials else [numbers.of_page(page)]
        shown |= _figure(page, solutions, numbers, studio, allowance)
    if trials:
        shown["slider"] = slider_of(page.scene, trials.setting)
        shown["trials"] = _trial_words(page, trials, numbers)
    return shown


def _wording(filled: Page) -> Record:
    shown: Record = {"title": words.spans(line(in_language(filled.title)))}
    if filled.has_words:
        shown["text"] = words.blocks(without_dragging(body_of(filled)))
        # A page's lines only sum up its text, so they are for a page that has none.
        ending = filled.ending if in_language(filled.text) else in_language(filled.ending) or filled.ending_line
        shown["ending"] = words.blocks(without_dragging(blocks_of(ending)))
    if filled.task:
        shown["task"] = {"text": _prose(filled.task.text), "hint": _prose(filled.task.hint)}
    if filled.prediction:
        shown["prediction"] = _prediction(filled.prediction)
    return shown


def _trial_words(page: Page, trials: Trials, numbers: LectureNumbers) -> list[Record]:
    """The page's words at each value of its slider, and how its task stands there if the slider can do it."""
    wordings = [_wording(following(page, solution, numbers, unwatched)) for solution in trials.solutions]
    for wording, solution in zip(wordings, trials.solutions, strict=True):
        if has_new_numbers(page, solution.scene):
            wording["caution"] = _(CAUTION)
    outcomes = [outcome(page, solution, numbers) for solution in trials.solutions] if page.task else []
    if any(found.done for found in outcomes):
        for wording, found, solution in zip(wordings, outcomes, trials.solutions, strict=True):
            wording["feedback"] = words.blocks(feedback_on(page, found, solution, numbers))
            wording["isDone"] = found.done
    return wordings


def _prose(text: Text) -> list[Record]:
    return words.blocks(blocks_of(text))


def _prediction(prediction: Prediction) -> Record:
    return {
        "question": _prose(prediction.question),
        "choices": words.blocks(choices_of(prediction, revealed=False)),
        "answer": prediction.answer - 1,
        "explanation": _prose(prediction.explanation),
    }


def _figure(
    page: Page, solutions: Sequence[Solution], numbers: LectureNumbers, studio: Studio, allowance: Allowance
) -> Record:
    own = numbers.of_page(page)
    require_glyphs(Frame(own, 0))
    stops = page.stops(own)
    has_timeline = page.shows("timeline") or own.morphs
    films = [Film(each, studio, page.stops(each), playable=has_timeline or len(stops) > 1) for each in solutions]
    if len(films) > 1:
        allowance = replace(allowance, steps=_TRIAL_STEPS)
    record(films, studio.archive, allowance)
    shown = {"films": [_with_words(film, page) for film in films], "opening": stops[0], "timeline": has_timeline}
    shown["opensAtRest"] = len(stops) == 1 and 0 < stops[0] == own.resting_step
    if page.prediction:
        shown["asking"] = _while_asking(page, numbers.solution(page.scene_while_asking), stops[0], studio)
    return shown


def _with_words(film: Film, page: Page) -> Record:
    solution = film.solution
    worked = words.worked_line(solution) if page.shows("readouts") else None
    remarks = [words.verdict_on(solution, with_cure=False)] if page.shows("verdict") else []
    return film.for_player(worked, remarks) | {"stops": page.stops(solution)}


def _while_asking(page: Page, solution: Solution, stop: int, studio: Studio) -> Record:
    """One still picture. The worked line would give the answer away."""
    film = Film(solution, studio, [min(stop, solution.last_step)], playable=False)
    film.record(film.needed)
    has_numbers = page.shows("readouts") and not solution.morphs
    return film.for_player(words.standing_line(solution) if has_numbers else None, remarks=())
