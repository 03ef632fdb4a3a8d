"""Commands as rows in one table, which feeds the menus, the buttons, the shortcuts and the help."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu
from shiboken6 import isValid

from gd_explorer.base.i18n import _
from gd_explorer.ui.widgets.fields import Button, commit_typing

Act = Callable[[], object]

# Qt reads Ctrl as ⌘. Beyond that, ⌘M minimizes, and a Mac's F keys need fn, though a clicker's do not.
_KEYS_ON_MAC = {
    "Ctrl+M": ("Ctrl+Shift+M",),
    "Ctrl+Y": (),
    "F1": ("Ctrl+/", "F1"),
    "F5": ("Ctrl+Shift+Return", "F5"),
}
# What macOS moves to the application's menu. Left alone, Qt would guess from each command's English words.
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


def as_typed(text: str) -> str:
    """Text for a menu or a button. Qt would take its ampersands for shortcuts."""
    return text.replace("&", "&&")


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Act
    keys: tuple[str, ...] = ()
    tip: str = ""
    applies: Act | None = None
    checked: Act | None = None
    yields_keys: bool = False  # to the control in focus, while it does not apply
    text_now: Callable[[], str] | None = None  # in place of `text`, asked for as its menu opens

    @property
    def can_run(self) -> bool:
        return self.applies is None or bool(self.applies())

    @property
    def shortcuts(self) -> list[QKeySequence]:
        """Its keys, as this system has them."""
        own_keys = _KEYS_ON_MAC if sys.platform == "darwin" else {}
        return [QKeySequence(key) for usual in self.keys for key in own_keys.get(usual, (usual,))]

    @property
    def keys_text(self) -> str:
        return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in self.shortcuts)


@dataclass(frozen=True)
class Menu:
    name: str
    text: str
    items: Sequence["Command | Menu | None"] = ()  # None is a separator
    entries: Callable[[], list[tuple[str, Act]]] | None = None  # in place of items, asked for as it opens
    applies: Act | None = None  # as a submenu, it is left out while this does not hold


class Commands(QObject):
    """The actions and buttons of a window's menus."""

    def __init__(self, menus: Sequence[Menu], window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.table = {command.name: command for command in _commands_in(menus)}
        self.actions: dict[str, QAction] = {}
        self._menus: dict[str, QMenu] = {}
        self._yielding = [command for command in self.table.values() if command.yields_keys]
        self._buttons: list[tuple[Command, Button, bool]] = []
        for menu in menus:
            window.menuBar().addMenu(self._build(menu))

    def dispose(self) -> None:
        self._window.menuBar().clear()
        for action in self.actions.values():
            self._window.removeAction(action)
        for menu in self._menus.values():
            menu.deleteLater()
        self.deleteLater()

    def _build(self, menu: Menu) -> QMenu:
        built = QMenu(_(menu.text), self._window)
        self._menus[menu.name] = built
        built.aboutToShow.connect(partial(self._update_menu, menu))
        built.aboutToHide.connect(partial(self._release_keys, menu))
        for item in menu.items:
            if isinstance(item, Menu):
                built.addMenu(self._build(item))
            elif item:
                built.addAction(self._action_for(item))
            else:
                built.addSeparator()
        return built

    def _action_for(self, command: Command) -> QAction:
        action = QAction(_(command.text), self, checkable=command.checked is not None)
        action.setShortcuts(command.shortcuts)
        action.setMenuRole(_ROLES.get(command.name, QAction.MenuRole.NoRole))
        action.triggered.connect(lambda: self.run(command.name))
        if command.keys:  # so that they work with the menu bar hidden
            self._window.addAction(action)
        self.actions[command.name] = action
        return action

    def run(self, name: str) -> None:
        commit_typing(self._window)
        command = self.table[name]
        if command.can_run:
            command.run()
            self.refresh()

    def run_for_key(self, event: QKeyEvent) -> bool:
        """Qt's shortcuts need an active window, and without a window manager there is none."""
        pressed = QKeySequence(event.keyCombination())
        for name, action in self.actions.items():
            if pressed in action.shortcuts():
                self.run(name)
                return True
        return False

    def _update_menu(self, menu: Menu) -> None:
        """A menu's state is worked out as it opens, and not on every edit."""
        if menu.entries:
            built = self._menus[menu.name]
            built.clear()
            for text, act in menu.entries():
                built.addAction(as_typed(text), act)
        for item in menu.items:
            if isinstance(item, Command):
                action = self.actions[item.name]
                action.setEnabled(item.can_run)
                action.setChecked(bool(item.checked and item.checked()))
                if item.text_now:
                    action.setText(item.text_now())
            elif item and item.entries:
                self._menus[item.name].setEnabled(bool(item.entries()))
            elif item and item.applies:
                self._menus[item.name].menuAction().setVisible(bool(item.applies()))

    def _release_keys(self, menu: Menu) -> None:
        for item in menu.items:
            if isinstance(item, Command):
                self.actions[item.name].setEnabled(not item.yields_keys or item.can_run)

    def button(self, name: str, text: str | None = None, hides: bool = True) -> Button:
        """A button that is hidden, or else disabled, while its command does not apply."""
        command = self.table[name]
        tip = _(command.tip or command.text)
        if command.keys:
            tip += f" ({command.keys_text})"
        button = Button(_(command.text) if text is None else text, tip, partial(self.run, name))
        button.setObjectName(name)
        button.setAccessibleName(_(command.text))
        button.setCheckable(command.checked is not None)
        self._buttons.append((command, button, hides))
        return button

    def menu_button(self, name: str, text: str, tip: str) -> Button:
        button = Button(text, tip)
        button.setObjectName(name)
        button.setProperty("opens_menu", True)
        button.setMenu(self._menus[name])
        return button

    def refresh(self) -> None:
        """Bring the buttons and the yielding shortcuts up to date."""
        for command in self._yielding:
            self.actions[command.name].setEnabled(command.can_run)
        self._buttons = [entry for entry in self._buttons if isValid(entry[1])]
        for command, button, hides in self._buttons:
            if command.applies and hides:
                button.setVisible(command.can_run)
            elif command.applies:
                button.setEnabled(command.can_run)
            if command.checked:
                button.setChecked(bool(command.checked()))


def _commands_in(items: Sequence[Command | Menu | None]) -> Iterator[Command]:
    for item in items:
        if isinstance(item, Menu):
            yield from _commands_in(item.items)
        elif item:
            yield item
