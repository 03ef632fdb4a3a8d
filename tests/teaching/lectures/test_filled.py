"""Filling in a lecture's numbers, from Python and on a worker that may be cancelled."""

from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.base.progress import Cancelled
from gd_explorer.files import sources
from gd_explorer.teaching.lectures.lecture import Lecture, Page
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, without_numbers

SAMPLE = Path(__file__).parents[2] / "lecture.toml"


def test_a_lecture_gives_its_pages_words_and_scenes():
    lecture = gd.load_lecture(SAMPLE)
    assert lecture.title == "Rates"
    assert lecture.pages[1].text == "Now η = 0.5, and no longer 0.01."
    assert [page.scene for page in lecture.pages] == [gd.load(SAMPLE, page=number) for number in (1, 2, 3)]
    assert "{" not in lecture.pages[1].prediction.explanation


def test_a_page_says_whether_a_scene_does_its_task():
    first, _second, last = gd.load_lecture(SAMPLE).pages
    rates = (0.01, 0.45, 0.47)
    assert [last.is_done(gd.edit(last.scene, {"run.learning_rate": rate})) for rate in rates] == [False, True, False]
    with pytest.raises(gd.InputError, match="no task") as refusal:
        first.is_done(first.scene)
    assert refusal.value.page == 1
    with pytest.raises(gd.InputError, match="Expected a Scene"):
        last.is_done("answer.toml")


def test_a_page_with_no_table_spoils_no_other(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('[[pages]]\ntext = "{rows}"\n[[pages]]\ntext = "{rows}"\nscene.data = {kind="file", path="a.csv"}')
    first, second = gd.load_lecture(path).pages
    with pytest.raises(gd.InputError, match="Page 2: There is no file") as refusal:
        str(second.text)
    assert (refusal.value.page, refusal.value.path) == (2, tmp_path / "a.csv")
    assert first.text == "100"


def test_a_scene_is_no_lecture(tmp_path):
    gd.save(gd.Scene(), tmp_path / "scene.toml")
    with pytest.raises(gd.InputError, match="not a lesson or a lecture"):
        gd.load_lecture(tmp_path / "scene.toml")


@pytest.mark.parametrize("text", ["{loss page=2}", "{loss run.batch_size=1 run.max_steps=2000000 run.tolerance=0}"])
def test_a_placeholder_on_a_long_run_can_be_cancelled(text):
    long = gd.Scene(runs=(gd.Run(batch_size=1, max_steps=2_000_000, tolerance=0),))
    lecture = Lecture(pages=(Page(text=text), Page(scene=long)))
    numbers = LectureNumbers(lecture, sources.solve)
    numbers.of_page(lecture.pages[0])
    reached = []

    def cancel_once_under_way(fraction):
        if fraction > 0:
            reached.append(fraction)
            raise Cancelled

    with pytest.raises(Cancelled):
        numbers.filled(lecture.pages[0], cancel_once_under_way)
    assert reached[0] < 0.1


def test_words_can_be_shown_before_their_numbers():
    assert without_numbers(Page(text="{{a}} {loss step=1} {w, b}")).text == "{a} … {w, b}"


def test_no_number_reaches_an_infinite_bound(tmp_path):
    path = tmp_path / "mine.toml"
    flat = 'scene = { data = { kind = "points", x = [0], y = [1] }, model.fixed_b = 0 }'  # any rate is stable
    task = 'task = { text = "a", conditions = [{ value = "{rate}", at_least = "{stable_below}" }] }'
    path.write_text(f"[[pages]]\n{flat}\n{task}")
    (page,) = gd.load_lecture(path).pages
    assert gd.solve(page.scene).run.stable_below == float("inf")
    assert not page.is_done(page.scene)


def test_every_table_that_the_words_read_is_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("x,y\n1,2\n2,5\n")
    lecture = Lecture(pages=(Page(text="{rows page=2} {rows page=2 data.path=b.csv}"), Page(scene=gd.load("a.csv"))))
    numbers = LectureNumbers(lecture, sources.solve)
    assert numbers.filled(lecture.pages[0]).text == "2 2"
    assert numbers.tables_read == [tmp_path / "a.csv", tmp_path / "b.csv"]


def test_weights_that_cancel_are_given_only_in_centered_form(tmp_path):
    path = tmp_path / "years.toml"
    path.write_text(
        '[[pages]]\ntext = "{w} {best_b}; {u}; {best_c} {best_c index=1} {best_c index=2}"\n'
        'scene.data = {kind="points", x=[1990, 2000, 2010], y=[4, 3, 6]}\nscene.model.degree = 2'
    )
    assert gd.load_lecture(path).pages[0].text == "— —; u = (x − 2000) / 10; 1 2 3"
