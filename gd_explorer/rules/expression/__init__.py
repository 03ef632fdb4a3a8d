"""A formula as one tree, which gives its value, its derivatives, its LaTeX, its arithmetic and its code."""
