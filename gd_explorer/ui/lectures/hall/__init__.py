"""Presenting: the slide with its live board, and the speaker's tools."""
