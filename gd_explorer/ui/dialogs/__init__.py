"""The dialogs, each for one task."""
