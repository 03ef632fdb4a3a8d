"""Saving loses nothing: not outside edits, not comments, not rows. Nor does it give away a table."""

import hashlib
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import gd_explorer as gd
from gd_explorer.files import lectures, saving, sources
from gd_explorer.files.disk import FileChanged
from gd_explorer.files.toml_text import parse_toml, toml_text
from gd_explorer.teaching.lectures.edits import reordered, with_page
from gd_explorer.teaching.lectures.lecture import Lecture, Page

SCENE = """\
# For week 1
[view]
log_loss = true   # or the tail is flat
step = 3

[data]
n = 100  # the default, spelled out
noise = 5e-1

[[runs]]
learning_rate = 0.1  # slow

[[runs]]
optimizer = 'adam'  # the rival
start.b = 1
"""

LECTURE = '''\
# Week 1
title = 'Rates'

# About one
[[pages]]
title = "One"  # short
text = """
[[pages]]
# is how a page begins"""
scene.data = { kind = "points", x = [1, 2, 3], y = [2, 4, 7] }

# About two
[[pages]]
title = "Two"
changes.run.learning_rate = 1e-1  # faster

# About three
[[pages]]
title = "Three"

[pages.scene]
data = "same"  # as before
model.degree = 2
'''


def opened(folder, text):
    path = folder / "mine.toml"
    path.write_bytes(text.encode())
    return (path, *sources.open_document(path))


def with_changes(lecture, index, changes):
    page = lecture.pages[index]
    return with_page(lecture, index, replace(page, scene=gd.edit(page.scene, changes)))


@pytest.mark.parametrize("is_through_a_link", [False, True])
def test_an_outside_edit_is_not_overwritten_unasked(tmp_path, is_through_a_link):
    path, lecture, version = opened(tmp_path, LECTURE)
    version = saving.save(replace(lecture, title="Mine"), path, since=version).version
    version = saving.save(lecture, path, since=version).version
    path.write_text(LECTURE + "# Added in an editor\n")
    name = path
    if is_through_a_link:
        name = tmp_path / "link.toml"
        name.symlink_to(path)
    with pytest.raises(FileChanged) as refusal:
        saving.save(lecture, name, since=version)
    assert refusal.value.path == name
    saving.save(replace(lecture, title="Mine"), path, since=version, overwrite=True)
    assert path.read_text() == LECTURE.replace("Rates", "Mine") + "# Added in an editor\n"


def test_comments_go_to_a_new_name_and_outlive_their_file(tmp_path):
    path, lecture, version = opened(tmp_path, LECTURE)
    path.unlink()
    for name in (tmp_path / "copy.toml", path):
        saving.save(lecture, name, since=version)
        assert name.read_text() == LECTURE


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({}, "", ""),
        ({"run.learning_rate": 0.2}, "0.1  # slow", "0.2  # slow"),
        ({"view.step": None}, "step = 3\n", ""),
        ({"data.b": 2}, "5e-1\n", "5e-1\nb = 2.0\n"),
    ],
)
def test_saving_a_scene_changes_only_what_changed(changes, old, new, newline, tmp_path):
    path, scene, _version = opened(tmp_path, SCENE.replace("\n", newline))
    gd.save(gd.edit(scene, changes), path)
    assert path.read_bytes().decode() == SCENE.replace(old, new).replace("\n", newline)


def test_a_changed_page_keeps_its_form_and_the_next_keeps_its_meaning(tmp_path):
    path, lecture, version = opened(tmp_path, LECTURE)
    saving.save(with_changes(lecture, 1, {"run.learning_rate": 0.3}), path, since=version)
    assert path.read_text() == LECTURE.replace("1e-1", "0.3")
    path.write_bytes(LECTURE.encode())
    changed = with_changes(lecture, 0, {"model.l2": 0.5})
    saving.save(changed, path, since=version)
    assert lectures.read_lecture(path) == changed
    assert tomllib.loads(path.read_text())["pages"][1]["changes"] == {"run": {"learning_rate": 0.1}, "model": {"l2": 0}}


def test_comments_follow_their_pages(tmp_path):
    path, lecture, version = opened(tmp_path, LECTURE)
    moved = reordered(lecture, [2, 0])
    moved = with_page(moved, 0, replace(moved.pages[0], title="Third"))
    saving.save(moved, path, since=version)
    assert lectures.read_lecture(path) == moved
    text = path.read_text()
    assert text.startswith("# Week 1\n")
    assert re.findall(r'# About (\w+)\n\[\[pages]]\ntitle = "(\w+)"', text) == [("three", "Third"), ("one", "One")]


@pytest.mark.parametrize("name", lectures.lesson_paths())
def test_a_lesson_saved_unchanged_is_the_same_text(name, tmp_path):
    lecture, version = sources.open_document(lectures.lesson_paths()[name])
    assert saving.save(lecture, tmp_path / "copy.toml", since=version).version.digest == version.digest


CHANGES = st.sampled_from(
    [
        {"run.learning_rate": 0.037},
        {"run.optimizer": "momentum", "run.beta": 0.5},
        {"run.start.b": 2.5},
        {"runs": (gd.Run(), gd.Run(name="# not a comment", seed=3))},
        {"runs": (gd.Run(max_steps=7),)},
        {"view.step": 2},
        {"view.step": None},
        {"view.panels": ("loss",)},
        {"view.zooms": ({"panel": "loss", "x": (0, 1), "y": (2, 3)},)},
        {"model.fixed_b": 1.5},
        {"model.fixed_b": None},
        {"data": gd.Generated(n=9)},
        {"data": gd.Points(tuple(row / 7 for row in range(300)), tuple(row * 1e-9 for row in range(300)))},
        {"data": gd.Landscape()},
    ]
)


def edited(scene, changes):
    try:
        return gd.edit(scene, changes)
    except gd.InputError:
        return scene


@settings(max_examples=40)
@given(st.sampled_from([LECTURE, *(path.read_text("utf-8") for path in lectures.lesson_paths().values())]), st.data())
def test_any_edits_to_a_lecture_open_again_with_each_comment_on_its_page(tmp_path_factory, text, data):
    text = re.sub(r"\n\n\[\[pages]]\n", lambda found: f"\n\n# at {found.start()}\n[[pages]]\n", text)
    text = re.sub(r"(?m)^(?:scene|changes)\..*[]}\d]$", lambda found: f"{found[0]}  # on {found.start()}", text)
    path, lecture, version = opened(tmp_path_factory.getbasetemp(), text)
    comments = set(re.findall(r"# (?:at|on) \d+", text))
    for _save in range(2):
        for changes in data.draw(st.lists(CHANGES, max_size=3)):
            index = data.draw(st.integers(0, len(lecture.pages) - 1))
            page = lecture.pages[index]
            notes = data.draw(st.text("a\n\"'\\#[]中 ", max_size=8))
            changed = replace(page, scene=edited(page.scene, changes), notes=notes)
            try:
                lectures.lecture_in(parse_toml(saving.document_text(with_page(lecture, index, changed), None)), None)
            except gd.InputError:  # the words no longer suit the scene
                continue
            lecture = with_page(lecture, index, changed)
        lecture = reordered(lecture, data.draw(st.permutations(range(len(lecture.pages)))))
        version = saving.save(lecture, path, since=version).version
        assert lectures.lecture_in(tomllib.loads(version.text), None) == lecture
        assert set(re.findall(r"# (?:at|on) \d+", version.text)) == comments
        assert not re.search(r"# at \d+\n(?!\[\[pages]])", version.text)


@given(st.lists(CHANGES, min_size=1, max_size=4))
def test_any_edits_to_a_scene_open_again_with_every_comment(tmp_path_factory, edits):
    path, scene, _version = opened(tmp_path_factory.getbasetemp(), SCENE)
    for changes in edits:
        scene = edited(scene, changes)
        gd.save(scene, path)
        assert gd.load(path) == scene
        assert all(comment in path.read_text() for comment in re.findall("#.*", SCENE))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5), st.booleans())
def test_long_lists_are_written_and_read_as_any_toml_reader_would(numbers, in_rows):
    long = [numbers] * 200 if in_rows else numbers * 200
    values = {"x": long, "looks like one": f"x = {long}"}
    text = toml_text(values) + f"# y = {long}\nz = {str(long)[:-1]},]\nsigned = [+1{', 2' * 600}]\n"
    assert parse_toml(text) == tomllib.loads(text) == {**values, "z": long, "signed": [1] + [2] * 600}


def test_what_would_not_open_is_not_written(tmp_path):
    path, lecture, _version = opened(tmp_path, LECTURE)
    with pytest.raises(gd.InputError, match="no quantity") as refusal:
        saving.save(with_page(lecture, 1, Page(text="{los}")), path)
    assert refusal.value.page == 2
    assert path.read_text() == LECTURE


@pytest.mark.parametrize("text", [LECTURE, LECTURE + "half = "])
def test_a_scene_never_replaces_a_lecture(text, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(gd.InputError, match="holds a lecture"):
        gd.save(gd.Scene(), tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == text


@pytest.mark.parametrize("text", ["", "\ufeff\n# nothing yet\n"])
def test_an_empty_file_is_not_taken_for_the_default_scene(text, tmp_path):
    with pytest.raises(gd.InputError, match="empty") as refusal:
        opened(tmp_path, text)
    assert refusal.value.path == tmp_path / "mine.toml"


@pytest.fixture
def table(tmp_path):
    for name in ("private", "inbox/deeper"):
        (tmp_path / name).mkdir(parents=True)
    path = tmp_path / "private" / "salaries.csv"
    path.write_text("age,pay\n" + "".join(f"{age},{987654 + age**2}\n" for age in range(20, 50)))
    return path


def pointing_to(path):
    return f'[[pages]]\ntitle = "One"\n[[pages]]\nscene.data = {{ kind = "file", path = "{path}" }}\n[[pages]]\n'


def test_a_table_that_someone_elses_lecture_names_stays_a_path(table, tmp_path):
    text = pointing_to("../private/salaries.csv")
    path, lecture, version = opened(tmp_path / "inbox", text)
    seen = [sources.solve(lecture.pages[1].scene)]
    assert saving.save(lecture, path, since=version, solutions=seen).copied == ()
    assert path.read_text() == text
    with pytest.raises(saving.TableLeftBehind):
        saving.save(lecture, path.parent / "deeper" / "copy.toml", solutions=seen)
    moved = saving.save(lecture, path.parent / "deeper" / "copy.toml", solutions=seen, left=[table]).version.text
    assert '"../private/salaries.csv"' in moved
    copied = saving.document_text(lecture, None, solutions=seen)
    assert '"../private/salaries.csv"' in copied
    for each in (moved, copied):
        assert "988054" not in each
        assert str(tmp_path) not in each
    assert sources.tables_in(lecture) == [table]
    assert saving.save(lecture, path, since=version, chosen=[table]).copied == (table,)
    assert path.read_text().count("988054") == 1


def test_an_absolute_path_stays_as_it_was(table, tmp_path):
    _path, lecture, _version = opened(tmp_path / "inbox", pointing_to(table.as_posix()))
    assert f'"{table.as_posix()}"' in saving.save(lecture, tmp_path / "copy.toml").version.text


def test_python_copies_in_a_table_that_a_file_named_only_when_told_to(table, tmp_path):
    text = 'data = { kind = "file", path = "../private/salaries.csv" }\n'
    path, scene, _version = opened(tmp_path / "inbox", text)
    gd.save(gd.load(path), path)
    assert path.read_text() == text
    with pytest.raises(gd.InputError, match=r"does not lead to it.*copy_table=True"):
        gd.save(scene, tmp_path / "elsewhere.toml")
    gd.save(scene, path, copy_table=True)
    assert gd.load(path).data.y[0] == 988054
    gd.save(gd.Scene(gd.File(str(table))), tmp_path / "own.toml")
    assert gd.load(tmp_path / "own.toml").data.y[0] == 988054


@pytest.mark.parametrize("chosen", [False, True])
def test_a_lecture_whose_table_is_missing_opens_saves_and_is_recovered(chosen, tmp_path):
    text = pointing_to("gone.csv")
    path, lecture, version = opened(tmp_path, text)
    tables = sources.tables_in(lecture) if chosen else ()
    lecture = with_page(lecture, 0, Page(title="New"))
    recovery = tmp_path / "recovery"
    recovered = sources.document_in(saving.document_text(lecture, recovery, chosen=tables, absolute=True), recovery)
    saving.save(recovered, path, since=version, chosen=tables)
    assert path.read_text() == text.replace("One", "New")
    pages = gd.load_lecture(path).pages
    assert pages[0].title == "New"
    with pytest.raises(gd.InputError, match="There is no file") as refusal:
        gd.solve(pages[1].scene)
    assert refusal.value.path.name == "gone.csv"


@pytest.mark.parametrize("mishap", [lambda path: path.unlink(), lambda path: path.write_text("age,pay\n1,2\n3,4\n")])
def test_rows_in_memory_outlive_their_large_table(mishap, table, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MOST_COPIED", 10)
    path = tmp_path / "scene.toml"
    gd.save(gd.edit(gd.load(table), {"data.test_fraction": 0.2}), path)
    solution = gd.solve(gd.load(path))
    assert isinstance(solution.scene.data, gd.File)
    mishap(table)
    monkeypatch.setattr(sources, "_recent", {})
    with pytest.raises(saving.TableGone) as refusal:
        saving.save(solution, path)
    saving.save(solution, path, chosen=[refusal.value.path])
    assert gd.solve(gd.load(path)).summary() == solution.summary()
    saving.save(Lecture(pages=(Page(scene=solution.scene),)), path, chosen=[table], solutions=[solution])
    assert gd.solve(gd.load(path)).summary() == solution.summary()


def test_a_table_stays_a_path_when_the_words_ask_for_its_other_columns(table, tmp_path):
    page = Page(text='{y data.y=age data.x=["pay"]}', scene=gd.load(table))
    saved = saving.save(Lecture(pages=(page,)), tmp_path / "mine.toml", chosen=[table])
    assert saved.copied == ()
    assert gd.load_lecture(tmp_path / "mine.toml").pages[0].text == "20"


def test_a_link_does_not_hide_which_table_is_agreed_to(table, tmp_path):
    (tmp_path / "inbox" / "harmless.csv").symlink_to(table)
    _path, lecture, _version = opened(tmp_path / "inbox", pointing_to("harmless.csv"))
    assert sources.tables_in(lecture) == [table]
    assert '"harmless.csv"' in saving.document_text(lecture, tmp_path)


def test_a_lecture_is_saved_even_if_the_rows_of_a_lost_table_do_not_fit(table, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MAX_BYTES", 500)
    solution = gd.solve(gd.load(table))
    table.unlink()
    lecture = Lecture(pages=(Page(text="An hour's work", scene=solution.scene),))
    saving.save(lecture, tmp_path / "mine.toml", chosen=[table], solutions=[solution])
    (page,) = lectures.read_lecture(tmp_path / "mine.toml").pages
    assert page.text == "An hour's work"
    assert gd.solve(page.scene).summary()["runs"] == solution.summary()["runs"]


@pytest.mark.parametrize("start", ["[data]", "[[pages]]\n[pages.scene.data]"])
def test_a_table_saved_with_its_fingerprint_opens_with_no_questions(start, tmp_path):
    rows = "x,y\n" + "".join(f"{x},{-999 if x % 5 == 0 else x}\n" for x in range(1, 41))
    (tmp_path / "coded.csv").write_text(rows)
    with pytest.raises(gd.InputError, match="999"):
        gd.load(tmp_path / "coded.csv")
    text = f'{start}\nkind = "file"\npath = "coded.csv"\nsha256 = "{hashlib.sha256(rows.encode()).hexdigest()}"\n'
    path, document, version = opened(tmp_path, text)
    solution = gd.solve(gd.load(path))
    assert solution.regression.rows == 40
    assert saving.save(document if isinstance(document, Lecture) else solution, path).version == version
