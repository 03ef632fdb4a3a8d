"""A page's words once its figure has been changed, as in front of a room: no number in them is stale."""

from msgspec.structs import replace

from gd_explorer.base.i18n import _, sentences
from gd_explorer.base.progress import Progress
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.verdicts.verdict import VERDICTS
from gd_explorer.scene.schema import Scene
from gd_explorer.teaching.lectures.lecture import Page, Text, in_language
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, placeholders_in, with_texts
from gd_explorer.teaching.lectures.tasks import is_tried

_CLAIMS = ("line", "ending_line", "text", "ending")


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
    """Words that were written round one outcome would mislead with the numbers of another, so they name it."""
    own = numbers.of_page(page, progress)
    if own.run.verdict == shown.run.verdict:
        return now
    remark = _("(After the change: {verdict}.)").format(verdict=_(VERDICTS[shown.run.verdict]))
    changed = (key for key in _CLAIMS if getattr(now, key) != numbers.fill(getattr(page, key), own, progress))
    return replace(now, **{key: sentences(getattr(now, key).rstrip(), remark) for key in changed})


def _dated(text: Text, is_current: bool) -> Text:
    return text if is_current else sentences(in_language(text).rstrip(), _("(Numbers from before the change.)"))
