"""Slides, whether of scenes or of lectures: described, laid out, and written as PDF or PowerPoint."""
