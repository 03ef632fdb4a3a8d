import pytest

import gd_explorer as gd
from gd_explorer.cli import main


@pytest.fixture(autouse=True)
def folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def race():
    """Awkward names, and a run that overflows."""
    runs = (
        gd.Run(name='a<b & "c"', learning_rate=0.1, max_steps=40),
        gd.Run(name="=1+1", learning_rate=50.0, max_steps=200),
    )
    return gd.Scene(runs=runs)


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = main(["export", *arguments])
        return status, *capsys.readouterr()

    return run
