"""The page of a lecture or of the course. It takes from a lecture only what a student may see, and never its notes."""

from collections.abc import Sequence

from gd_explorer.base.progress import Progress, part_of, watched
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
from gd_explorer.exporting.web.words import Record
from gd_explorer.plotting.image_file import read_image
from gd_explorer.teaching.lectures.lecture import Page, Prediction, Text, in_language, on_page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers
from gd_explorer.teaching.lectures.prose import blocks_of, body_of, choices_of, line

# In bytes. Most pages need little, which leaves room for those whose ground moves.
_WHOLE_SIZE = 13_000_000
_MOST_FOR_A_PAGE = 1_500_000
_KEPT_FOR_A_PAGE = 50_000
_PAGE_STEPS = 300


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
                pages.append(_page(page, numbers, studio, allowance))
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


def _page(page: Page, numbers: LectureNumbers, studio: Studio, allowance: Allowance) -> Record:
    filled = numbers.filled(page)
    shown: Record = {"title": words.spans(line(in_language(filled.title))), "films": []}
    if page.has_words:
        shown["text"] = words.blocks(without_dragging(body_of(filled)))
        # A page's lines only sum up its text, so they are for a page that has none.
        ending = filled.ending if in_language(filled.text) else in_language(filled.ending) or filled.ending_line
        shown["ending"] = words.blocks(without_dragging(blocks_of(ending)))
    if filled.task:
        shown["task"] = {"text": _prose(filled.task.text), "hint": _prose(filled.task.hint)}
    if filled.prediction:
        shown["prediction"] = _prediction(filled.prediction)
    if page.picture_path:
        image = read_image(page.picture_path)
        shown["image"] = data_address(image.mime, image.data)
    if page.has_figure:
        shown |= _figure(page, numbers, studio, allowance)
    return shown


def _prose(text: Text) -> list[Record]:
    return words.blocks(blocks_of(text))


def _prediction(prediction: Prediction) -> Record:
    return {
        "question": _prose(prediction.question),
        "choices": words.blocks(choices_of(prediction, revealed=False)),
        "answer": prediction.answer - 1,
        "explanation": _prose(prediction.explanation),
    }


def _figure(page: Page, numbers: LectureNumbers, studio: Studio, allowance: Allowance) -> Record:
    solution = numbers.of_page(page)
    require_glyphs(Frame(solution, 0))
    stops = page.stops(solution)
    has_timeline = page.shows("timeline") or solution.morphs
    film = Film(solution, studio, stops, playable=has_timeline or len(stops) > 1)
    record([film], studio.archive, allowance)
    worked = words.worked_line(solution) if page.shows("readouts") else None
    remarks = [words.verdict_on(solution, with_cure=False)] if page.shows("verdict") else []
    shown = {"films": [film.for_player(worked, remarks)], "stops": stops, "opening": stops[0], "timeline": has_timeline}
    if page.prediction:
        shown["asking"] = _while_asking(page, numbers.solution(page.scene_while_asking), stops[0], studio)
    return shown


def _while_asking(page: Page, solution: Solution, stop: int, studio: Studio) -> Record:
    """One still picture. The worked line would give the answer away."""
    film = Film(solution, studio, [min(stop, solution.last_step)], playable=False)
    film.record(film.needed)
    has_numbers = page.shows("readouts") and not solution.morphs
    return film.for_player(words.standing_line(solution) if has_numbers else None, remarks=())
