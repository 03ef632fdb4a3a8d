"""Scenes, tables and lessons, in and out. No Qt."""
