"""A landscape or a typed formula as an objective, and the search for its minima."""
