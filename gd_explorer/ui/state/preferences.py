"""What the app remembers between launches. GD_EXPLORER_HOME moves all of it to another folder."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_RECENT = 10


def home() -> Path:
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)) / "gd-explorer"
    return Path(os.environ.get("GD_EXPLORER_HOME") or usual)


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def remembered_list(key: str) -> list[str]:
    value = settings().value(key)  # a list of one comes back from the file as a string
    return [value] if isinstance(value, str) else list(value or [])


def recent_files() -> list[Path]:
    return [Path(path) for path in remembered_list("recent")]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:_RECENT])
