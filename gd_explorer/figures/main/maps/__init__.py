"""The loss over one parameter or two, with the paths on it."""
