"""Scenes as pictures, movies, slides and numbers."""
