"""One step of a run, worked out in real numbers."""
