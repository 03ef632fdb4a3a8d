"""The table of commands, made into a window's actions, menus and buttons."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QCursor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from gd_explorer.base.i18n import _
from gd_explorer.figures.catalog import figure_for, title_of
from gd_explorer.scene.panels import PANELS
from gd_explorer.ui.commands import MENUS, Command, Menu
from gd_explorer.ui.language import chinese_font_problem
from gd_explorer.ui.widgets.fields import Button, TextField

if TYPE_CHECKING:
    from gd_explorer.ui.window import MainWindow


def all_commands(menus: tuple[Command | Menu | None, ...] = MENUS) -> Iterator[Command]:
    for item in menus:
        if isinstance(item, Menu):
            yield from all_commands(item.items)
        elif item:
            yield item


def keys_text(command: Command) -> str:
    return ", ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in command.keys)


class Commands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._table = {command.name: command for command in all_commands()}
        self.actions: dict[str, QAction] = {}
        self._menus: dict[str, QMenu] = {}
        self._yielding = [command for command in self._table.values() if command.yields_keys]
        self._buttons: list[tuple[Command, Button, bool]] = []
        for menu in MENUS:
            window.menuBar().addMenu(self._build(menu))
        self._menus["recent"].aboutToShow.connect(self._list_recent)
        window.store.solved.connect(self.refresh)

    def dispose(self) -> None:
        self._window.store.solved.disconnect(self.refresh)
        self._window.menuBar().clear()
        for action in self.actions.values():
            self._window.removeAction(action)
        for doomed in (*self._menus.values(), self):
            doomed.deleteLater()

    def _build(self, menu: Menu) -> QMenu:
        built = self._menus[menu.name] = QMenu(_(menu.text), self._window)
        built.aboutToShow.connect(partial(self._update_menu, menu))
        built.aboutToHide.connect(partial(self._release_keys, menu))
        for item in menu.items:
            if isinstance(item, Menu):
                built.addMenu(self._build(item))
            elif item:
                action = self.actions[item.name] = QAction(_(item.text), self, checkable=item.checked is not None)
                action.setShortcuts([QKeySequence(key) for key in item.keys])
                action.triggered.connect(lambda _checked=False, name=item.name: self.run(name))
                built.addAction(action)
                if item.keys:  # so that they work with the menu bar hidden
                    self._window.addAction(action)
            else:
                built.addSeparator()
        return built

    def _applies(self, command: Command) -> bool:
        return command.applies is None or bool(command.applies(self._window))

    def run(self, name: str) -> None:
        if isinstance(field := self._window.focusWidget(), TextField):  # what is half typed counts
            field.commit()
        if self._applies(self._table[name]):
            self._table[name].run(self._window)
            self._window.commands.refresh()  # which the command may have replaced

    def run_for_key(self, event: QKeyEvent) -> bool:
        """Qt's shortcuts need an active window, and without a window manager there is none."""
        pressed = QKeySequence(event.keyCombination())
        name = next((name for name, action in self.actions.items() if pressed in action.shortcuts()), None)
        if name:
            self.run(name)
        return name is not None

    # A menu's state is worked out as it opens, and not on every edit.

    def _update_menu(self, menu: Menu) -> None:
        for command in menu.items:
            if isinstance(command, Command):
                self.actions[command.name].setEnabled(self._applies(command))
                self.actions[command.name].setChecked(bool(command.checked and command.checked(self._window)))
        if menu.name == "file":
            self._menus["recent"].setEnabled(bool(self._window.document.recent()))
        if menu.name == "language" and chinese_font_problem():  # its own name would be boxes
            self.actions["set_language-zh"].setText(_("Simplified Chinese"))

    def _release_keys(self, menu: Menu) -> None:
        for command in menu.items:
            if isinstance(command, Command):
                self.actions[command.name].setEnabled(not command.yields_keys or self._applies(command))

    def _list_recent(self) -> None:
        menu, document = self._menus["recent"], self._window.document
        menu.clear()
        for path in document.recent():
            menu.addAction(f"{path.name}  —  {path.parent}".replace("&", "&&"), partial(document.open, path))

    def button(self, name: str, text: str | None = None, hides: bool = True) -> Button:
        """It is hidden, or else disabled, while its command does not apply."""
        command = self._table[name]
        tip = _(command.tip or command.text) + (f" ({keys_text(command)})" if command.keys else "")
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
        for command in self._yielding:
            self.actions[command.name].setEnabled(self._applies(command))
        self._buttons = [entry for entry in self._buttons if isValid(entry[1])]
        for command, button, hides in self._buttons:
            if command.applies:
                (button.setVisible if hides else button.setEnabled)(self._applies(command))
            if command.checked:
                button.setChecked(bool(command.checked(self._window)))

    def show_panel_menu(self, panel: str) -> None:
        store = self._window.store
        panels, menu = store.scene.view.panels, QMenu(self._window)

        def show_instead(other: str) -> None:
            store.edit({"view.panels": tuple(other if name == panel else name for name in panels)})

        others = menu.addMenu(_("Show here instead"))
        for other in PANELS:
            if other not in panels and figure_for(other, store.solution):
                others.addAction(_(title_of(other)), partial(show_instead, other))
        if len(panels) > 1:
            menu.addAction(_("Show only this"), lambda: store.edit({"view.panels": (panel,)}))
            menu.addAction(_("Hide this"), partial(self.run, f"panel-{panel}"))
        else:
            menu.addAction(self.actions["layout-usual"])
        menu.addSeparator()
        extra = ("copy-step", "copy-latex") if panel == "step" else ("fit-to-view",)
        menu.addActions([self.actions[name] for name in (*extra, "copy-picture", "export")])
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(QCursor.pos())
