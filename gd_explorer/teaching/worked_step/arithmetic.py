"""Moved."""

from gd_explorer.base.formatting import steady as steady
