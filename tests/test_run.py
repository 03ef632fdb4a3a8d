"""run.py says what a computer lacks before it installs anything."""

import pytest

import run


@pytest.mark.parametrize(
    ("computer", "python", "need"),
    [
        (("macOS", "x86_64", "14.7.1"), (3, 14), "Python 3.11 to 3.13 on macOS (x86_64), and this is 3.14."),
        (("macOS", "arm64", "13.6"), (3, 13), "macOS 14 or newer, and this is 13.6."),
        (("Linux", "x86_64", "2.31"), (3, 11), "glibc 2.34 or newer, and this has 2.31."),
        (("Linux", "aarch64", "2.36"), (3, 11), "glibc 2.39"),
        (("Linux", "x86_64", ""), (3, 12), "another C library"),
        (("Linux", "x86_64", "2.36"), (3, 9), "this is 3.9."),
        (("Windows", "arm64", ""), (3, 11), "Python 3.12 to 3.14"),
        (("Windows", "win32", ""), (3, 13), "64-bit"),
    ],
)
def test_what_is_lacking_is_named(computer, python, need):
    assert need in run.unmet_need(*computer, python)


@pytest.mark.parametrize(
    ("computer", "python"),
    [(("macOS", "x86_64", "14"), (3, 13)), (("macOS", "arm64", "26.1"), (3, 15)), (("Windows", "amd64", ""), (3, 11))],
)
def test_a_computer_with_wheels_lacks_nothing(computer, python):
    assert run.unmet_need(*computer, python) == ""


def test_nothing_is_made_for_a_computer_without_wheels(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / "venv")
    monkeypatch.setattr(run, "this_computer", lambda: ("macOS", "x86_64", "12.7"))
    with pytest.raises(SystemExit, match="needs macOS 14"):
        run.main([])
    assert not list(tmp_path.iterdir())
