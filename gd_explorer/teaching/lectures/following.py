"""A page's words once its figure has been changed, as in front of a room: no number in them is stale."""

import re

from msgspec.structs import replace

from gd_explorer.base.i18n import N_, _, sentences
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Page, Text, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, placeholders_in, with_texts
from gd_explorer.teaching.lectures.tasks import is_tried

CAUTION = N_("The numbers follow your changes, but the words were written for the page's own figure.")

_CLAIMS = ("line", "ending_line", "text", "ending")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def has_new_numbers(page: Page, scene: Scene) -> bool:
    """Whether the page's words take numbers from a scene that is not the one they were written for."""
    texts = (in_language(getattr(page, key)) for key in _CLAIMS)
    return any(not asked.options.page for text in texts for asked in placeholders_in(text)) and is_tried(page, scene)


def following(page: Page, shown: Solution, numbers: LectureNumbers, progress: Progress) -> Page:
    """The page with the numbers of the figure that is `shown`.

    A question and a task were set for the page's own figure, so they keep its numbers, and say so if those differ.
    """
    now = with_texts(page, lambda text: numbers.fill(text, shown, progress))
    if has_new_numbers(page, shown.scene):
        now = _with_new_verdict(page, now, shown, numbers, progress)
    if not (page.prediction or page.task):
        return now
    was = numbers.filled(replace(page, title="", text="", ending="", line="", ending_line="", notes=""), progress)
    prediction = was.prediction
    if prediction and now.prediction:
        is_same = (prediction.question, prediction.choices) == (now.prediction.question, now.prediction.choices)
        prediction = replace(
            prediction,
            question=_dated(prediction.question, is_same),
            explanation=_dated(prediction.explanation, prediction.explanation == now.prediction.explanation),
        )
    task = was.task
    if task and now.task:
        text = _dated(task.text, task.text == now.task.text)
        task = replace(task, text=text, hint=_dated(task.hint, task.hint == now.task.hint))
    return replace(now, prediction=prediction, task=task)


def _with_new_verdict(page: Page, now: Page, shown: Solution, numbers: LectureNumbers, progress: Progress) -> Page:
    """Words that were written round one outcome would be false with the numbers of another.

    They give way to the new verdict. Where the run's end is not the page's subject, they stay and name it.
    """
    own = numbers.of_page(page, progress)
    if own.run.verdict == shown.run.verdict:
        return now
    verdict = shown.run.judgement.sentence(shown.scene.view.symbols)
    remark = _("(After the change: {verdict}.)").format(verdict=_(VERDICTS[shown.run.verdict]))
    texts = {}
    for key in _CLAIMS:
        written = numbers.fill(getattr(page, key), own, progress)
        text = getattr(now, key)
        if text != written:
            texts[key] = (
                _withdrawn(written, text, verdict) if page.shows("verdict") else sentences(text.rstrip(), remark)
            )
    if "text" in texts and "ending" in texts:  # they stand together, and the verdict is told once
        texts["ending"] = texts["ending"].removesuffix(verdict)
    return replace(now, **texts)


def _withdrawn(written: str, now: str, verdict: str) -> str:
    """The paragraphs whose numbers are as they were written, and then the verdict."""
    same = set(_PARAGRAPH_BREAK.split(written))
    return "\n\n".join([*(paragraph for paragraph in _PARAGRAPH_BREAK.split(now) if paragraph in same), verdict])


def _dated(text: Text, is_current: bool) -> Text:
    return text if is_current else sentences(in_language(text).rstrip(), _("(Numbers from before the change.)"))
