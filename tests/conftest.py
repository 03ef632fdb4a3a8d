"""Every test runs without a display, in English, and away from the user's own settings and data."""

import os
import tempfile

import pytest
from hypothesis import settings

_home = tempfile.TemporaryDirectory(prefix="gd-explorer-tests-")
os.environ |= {"QT_QPA_PLATFORM": "offscreen", "GD_EXPLORER_HOME": _home.name, "LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
os.environ["XDG_CONFIG_HOME"] = _home.name  # where Qt's file chooser keeps its history

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    from gd_explorer.base import i18n

    monkeypatch.setenv("GD_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    i18n.set_language("en")


@pytest.fixture(autouse=os.name == "nt")
def without_symbolic_links(monkeypatch):
    def skip(_target, link, *_arguments, **_options):
        if not str(link).endswith("current"):  # pytest's own, to its newest folder, which nothing needs
            pytest.skip("Windows lets only administrators make symbolic links, and Wine makes none")

    monkeypatch.setattr(os, "symlink", skip)
