"""What differs on a Mac, as far as another system can show it."""

import sys
from types import SimpleNamespace

import pytest
from driver import User
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence

import gd_explorer as gd
from gd_explorer.ui.filing.system_open import SystemOpen
from gd_explorer.ui.widgets import commands


@pytest.fixture
def mac_user(monkeypatch, open_window):
    monkeypatch.setattr(commands, "sys", SimpleNamespace(platform="darwin"))
    return User(open_window())


def test_no_command_takes_a_key_of_the_system_or_of_another(mac_user):
    keys = [key.toString() for action in mac_user.window.commands.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert not {"Ctrl+M", "Ctrl+H", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`"} & set(keys)


def test_a_page_is_added_and_presented_without_the_f_keys(mac_user):
    window = mac_user.window
    mac_user.press("Ctrl+M")
    assert not window.workspace.lecture
    mac_user.press("Ctrl+Shift+M")
    assert window.workspace.lecture
    mac_user.press("Ctrl+Shift+Return")
    assert window.presenter.active
    assert QKeySequence("F5") in window.commands.actions["present"].shortcuts()  # which clickers send


def test_only_quit_and_about_move_to_the_applications_menu(window):
    moved = {name for name, action in window.commands.actions.items() if action.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"quit", "about"}


def test_a_file_that_the_system_hands_over_opens_unless_the_command_line_has_opened_it(
    qapp, user, tmp_path, monkeypatch
):
    for name, rate in (("given.toml", 0.011), ("我的 scene.toml", 0.022)):
        gd.save(gd.Scene(runs=(gd.Run(learning_rate=rate),)), tmp_path / name)
    monkeypatch.setattr(sys, "orig_argv", ["python", str(tmp_path / "given.toml")])
    SystemOpen(qapp, user.window.opener.open, user.window)
    before = user.scene

    qapp.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "given.toml")))
    user.wait()
    assert user.scene == before
    qapp.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "我的 scene.toml")))
    user.wait()
    assert user.scene.runs[0].learning_rate == 0.022
