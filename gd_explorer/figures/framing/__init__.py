"""A figure in its place on the board: its heading and axes, the user's marks, and the layers that are kept."""
