"""The worked step: in numbers, in matrices, or as observed on a user's own path."""
