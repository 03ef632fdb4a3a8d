"""A page's words once its figure has been changed, as in front of a room: no number in them is stale."""

from msgspec.structs import replace

from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.teaching.lectures.lecture import Page, Text, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, with_texts


def following(page: Page, shown: Solution, numbers: LectureNumbers, progress: Progress) -> Page:
    """The page with the numbers of the figure that is `shown`.

    A question and a task were set for the page's own figure, so they keep its numbers, and say so if those differ.
    """
    now = with_texts(page, lambda text: numbers.fill(text, shown, progress))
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


def _dated(text: Text, is_current: bool) -> Text:
    return text if is_current else sentences(in_language(text).rstrip(), _("(Numbers from before the change.)"))
