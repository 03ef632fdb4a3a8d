"""Files are replaced all or none, and a name that cannot be used gets a clear message."""

import errno
from pathlib import Path

import pytest

import gd_explorer as gd
from gd_explorer.cli import main
from gd_explorer.files.disk import FileVersion, replacing, write_text


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def replace_all(targets):
    with replacing(*targets) as drafts:
        for draft in drafts:
            draft.write_text("new")


@pytest.fixture
def targets(tmp_path):
    """The second does not exist yet."""
    for name in "acd":
        (tmp_path / name).write_text(name)
    return [tmp_path / name for name in "abcd"]


def test_several_files_are_replaced_with_nothing_left_over(targets, tmp_path):
    replace_all(targets)
    assert contents(tmp_path) == dict.fromkeys("abcd", "new")


def test_a_read_only_file_is_not_replaced_and_nor_are_the_others(targets, tmp_path):
    targets[2].chmod(0o444)
    with pytest.raises(gd.InputError, match="read-only") as refusal:
        replace_all(targets)
    assert refusal.value.path == targets[2]
    assert contents(tmp_path) == {"a": "a", "c": "c", "d": "d"}


@pytest.mark.parametrize("locked", "abcd")
def test_a_locked_file_is_blamed_and_the_others_are_put_back(locked, targets, tmp_path, monkeypatch):
    rename = Path.replace

    def rename_unless_locked(source, target):
        if target.name == locked:
            raise PermissionError(errno.EACCES, "In use by another program")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", rename_unless_locked)
    with pytest.raises(gd.InputError, match="In use") as refusal:
        replace_all(targets)
    assert refusal.value.path == tmp_path / locked
    assert contents(tmp_path) == {"a": "a", "c": "c", "d": "d"}


def test_a_draft_that_cannot_be_written_blames_its_target(targets):
    with pytest.raises(gd.InputError, match="No space") as refusal, replacing(*targets) as drafts:
        raise OSError(errno.ENOSPC, "No space left on device", str(drafts[2]))
    assert refusal.value.path == targets[2]


def test_a_link_is_written_through(targets, tmp_path):
    (tmp_path / "link").symlink_to("a")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert targets[0].read_text() == "new"


def test_a_change_is_known_by_content(targets):
    version = FileVersion.of(targets[0], "a")
    targets[0].write_text("a")
    assert not version.has_changed()
    targets[0].write_text("b")
    assert version.has_changed()
    targets[0].unlink()
    assert not version.has_changed()


@pytest.mark.parametrize(
    ("stem", "cause"),
    [("n" * 300, "too long"), ("n" * 300 + "/a", "too long"), ("loop", "in a loop"), ("loop/a", "in a loop")],
    ids=["long name", "long folder", "loop", "looping folder"],
)
def test_an_impossible_name_gets_a_message_on_every_way_in(stem, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if stem.startswith("loop"):
        for name in ("loop", "loop.toml", "loop.csv"):
            Path(name).symlink_to(name)
    Path("points.toml").write_text(f"data = {{ kind = 'file', path = '{stem}.csv' }}")
    for attempt in (
        lambda: gd.load(f"{stem}.toml"),
        lambda: gd.load(f"{stem}.csv"),
        lambda: gd.load("points.toml"),
        lambda: gd.load_lecture(f"{stem}.toml"),
        lambda: gd.save(gd.Scene(), f"{stem}.toml"),
        lambda: gd.export(gd.Scene(), f"{stem}.csv"),
    ):
        with pytest.raises(gd.InputError, match=cause):
            attempt()
    assert main(["run", stem]) == 2
    assert str(Path(stem)) in capsys.readouterr().err
