"""Where the lessons, translations and icons are."""

from pathlib import Path

_INSTALLED = Path(__file__).parents[1] / "_resources"

RESOURCES = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2] / "resources"
