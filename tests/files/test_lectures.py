"""The lecture format: reading, refusing, saving, placeholders, tasks and sources."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_explorer as gd
from gd_explorer.base import i18n
from gd_explorer.cli import main
from gd_explorer.files import lectures, saving, sources
from gd_explorer.files.glossary import glossary
from gd_explorer.files.lecture_text import lecture_text
from gd_explorer.teaching.lectures.edits import reordered
from gd_explorer.teaching.lectures.lecture import Lecture, Page, changed
from gd_explorer.teaching.lectures.placeholders import LectureNumbers, escape_bad_placeholders
from gd_explorer.teaching.lectures.prose import blocks_of
from gd_explorer.teaching.lectures.tasks import outcome

SAMPLE = Path(__file__).parents[1] / "lecture.toml"
LECTURE = lectures.read_lecture(SAMPLE)


def read(text):
    return lectures.lecture_in(tomllib.loads(text), Path())


def filled(text, lecture=LECTURE):
    numbers = LectureNumbers(lecture, sources.solve)
    return numbers.fill(text, numbers.of_page(lecture.pages[0]))


def test_a_page_inherits_the_scene_before_it_and_changes_it():
    assert [page.scene.run.learning_rate for page in LECTURE.pages] == [0.01, 0.5, 0.01]
    assert LECTURE.pages[2].scene.view.panels == ("contour", "loss", "results")
    held = read('[[pages]]\nscene.model.fixed_b = 4\n[[pages]]\nchanges.model.fixed_b = "unset"')
    assert [page.scene.model.fixed_b for page in held.pages] == [4, None]


def test_placeholders_agree_with_numpy():
    random = np.random.RandomState(666)
    x = 2 * random.random_sample(100)
    y = 3 * x + 4 + random.normal(size=100)
    design = np.column_stack([x, np.ones(100)])
    expected = {
        "{best_w digits=12}": np.polyfit(x, y, 1)[0],
        "{w step=1 digits=12}": 0.02 * np.mean(x * y),
        "{loss step=0 model.loss=sse digits=12}": y @ y,
        "{loss step=0 run.start.w=[2] digits=12}": np.mean((y - 2 * x) ** 2),
        "{stable_below digits=12}": 100 / np.linalg.eigvalsh(design.T @ design)[-1],
        "{rate page=2}": 0.5,
    }
    for text, value in expected.items():
        assert float(filled(text).replace(",", "")) == pytest.approx(value, rel=1e-10)
    assert filled("{{rate}} {w, b} {test_mse} {w run=7} {rate decimals=3}") == "{rate} {w, b} — — 0.010"


@pytest.mark.parametrize(
    ("page", "named"),
    [
        ('titel = "a"', 'pages[0].titel. Did you mean "title"'),
        ('text = "{los}"', 'Did you mean "loss"'),
        ('text = "{loss stepp=1}"', "stepp"),
        ('text = "{loss page=9}"', "no page 9"),
        ('text = "{loss model.degree=99}"', "model.degree"),
        ('text = { fr = "a" }', "fr"),
        ("steps = [-1]", "steps[0]"),
        ("scene = 3", "scene must be a table"),
        ("scene.data.n = 0", "Page 1: data.n"),
        ("changes.run.rate = 1", "rate"),
        ("changes.run = 1", "run"),
        ("changes.runs = 1\nchanges.run.seed = 1", "runs"),
        ('prediction = { question = "?", choices = ["a", "b"], answer = 3 }', "prediction.answer"),
        ('task = { text = "a", conditions = [{ value = "steps", at_most = 1 }] }', "in braces"),
        ('task = { text = "a", conditions = [{ value = "{steps}" }] }', "needs equals"),
    ],
)
def test_a_faulty_page_is_refused_by_name(page, named):
    with pytest.raises(gd.InputError) as error:
        read(f"[[pages]]\n{page}")
    assert named in str(error.value)


@pytest.mark.parametrize(
    ("changes", "done", "strayed"),
    [
        ({}, False, ()),
        ({"run.learning_rate": 0.45, "view.log_loss": True}, True, ()),
        ({"run.learning_rate": 0.47}, False, ()),
        ({"run.learning_rate": 0.45, "data.noise": 0.5}, False, ("data.noise",)),
        ({"run.learning_rate": 0.9, "model.loss": "half-mse"}, False, ("model.loss",)),
    ],
)
def test_a_task_is_done_only_by_what_it_allows(changes, done, strayed):
    page = LECTURE.pages[2]
    found = outcome(page, gd.solve(changed(page.scene, changes)), LectureNumbers(LECTURE, sources.solve))
    assert (found.done, found.strayed) == (done, strayed)


def test_the_scene_of_an_open_question_holds_nothing_of_the_outcome():
    solution = gd.solve(LECTURE.pages[1].scene_while_asking)
    assert solution.last_step == 0
    assert not {"ahead", "results"} & {*solution.scene.view.layers, *solution.scene.view.panels}


@given(st.lists(st.text("ab{}= \n\"'\\中.loss"), min_size=1, max_size=3))
def test_whatever_is_typed_is_saved_and_opens_again(texts):
    pages = tuple(Page(text=escape_bad_placeholders(text, gd.Scene(), LECTURE)[0], formulas=(text,)) for text in texts)
    lecture = Lecture(texts[0], pages=(*LECTURE.pages, *pages))
    assert read(lecture_text(lecture)) == lecture


def test_the_course_with_its_repeated_scenes_is_saved_as_it_is():
    course = lectures.lesson(lectures.COURSE)
    assert read(lecture_text(course)) == course


def test_a_saved_lecture_carries_its_table_once(tmp_path):
    (table := tmp_path / "sales.csv").write_text("ads,sales\n1,2\n2,4.5\n3,7654.25\n")
    scene = gd.load(table)
    pages = (Page(scene=scene), Page(scene=gd.edit(scene, {"run.learning_rate": 0.2})))
    saving.save(Lecture(pages=pages), path := tmp_path / "mine.toml", chosen=[table])
    table.unlink()
    assert path.read_text().count("7654.25") == 1
    assert lectures.read_lecture(path).pages[1].scene.data.y == (2, 4.5, 7654.25)


def test_references_and_the_cover_follow_their_pages():
    moved = reordered(LECTURE, [1, 2, 0])
    assert (moved.cover, moved.pages[0].text) == (1, "Now η = {rate}, and no longer {rate page=3}.")
    with pytest.raises(gd.InputError, match="page 1"):
        reordered(LECTURE, [1, 2])


def test_a_reference_between_plain_braces_follows_its_page_and_plain_text_does_not():
    page = Page(text="{{{rate page=1}}} {{rate page=1}} {See page=1}")
    moved = reordered(Lecture(pages=(Page(), page)), [1, 0])
    assert moved.pages[0].text == "{{{rate page=2}}} {{rate page=1}} {See page=1}"


def test_a_little_markdown():
    blocks = blocks_of("One **bold**\nline <i>\n\n- a\n  b\n2. c\n\n中文\n换行 2 ** 3")
    assert [(block.marker, block.spans) for block in blocks] == [
        ("", ("One ", "bold", " line <i>")),
        ("•", ("a b",)),
        ("2.", ("c",)),
        ("", ("中文换行 2 ** 3",)),
    ]


def test_a_text_falls_back_on_the_language_that_it_has():
    i18n.set_language("zh")
    numbers = LectureNumbers(LECTURE, sources.solve)
    assert [numbers.filled(page).title for page in LECTURE.pages[:2]] == ["小步走", "Large steps"]


def test_a_lecture_is_a_source_by_its_cover_or_by_any_page(capsys):
    assert gd.load(SAMPLE) == gd.edit(LECTURE.pages[1].scene, {"view.step": 1})
    assert main(["run", str(SAMPLE), "--page", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["runs"][0]["verdict"] == "converged"
    assert main(["run", str(SAMPLE), "--page", "4"]) == main(["run", "--page", "1"]) == 2
    assert "from 1 to 3" in capsys.readouterr().err


def test_lessons_are_listed_and_named_and_a_slip_gets_a_suggestion(tmp_path, monkeypatch, capsys):
    (tmp_path / "lessons").mkdir()
    shutil.copy(SAMPLE, tmp_path / "lessons" / "07-rates.toml")
    monkeypatch.setattr(lectures, "RESOURCES", tmp_path)
    assert main(["lessons", "--json"]) == 0
    assert [(row["name"], row["title"]) for row in json.loads(capsys.readouterr().out)] == [("rates", "Rates")]
    assert gd.load("rates") == gd.load(SAMPLE)
    assert main(["run", "rats"]) == 2
    assert 'Did you mean "rates"?' in capsys.readouterr().err


def test_the_glossary_has_the_terms_of_chinese_courses():
    assert {"学习率", "损失函数", "标准化", "过拟合"} <= {chinese for _english, chinese, _meaning in glossary()}
