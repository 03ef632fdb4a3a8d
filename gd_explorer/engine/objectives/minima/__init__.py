"""Solvers that find the exact minimum of a convex loss, or that it has none."""
