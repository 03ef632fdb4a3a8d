"""Marks, axes and text on any Qt paint device. It knows no scenes."""
