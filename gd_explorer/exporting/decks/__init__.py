"""A lecture as slides."""
