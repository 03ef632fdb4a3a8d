"""The figures of the first screen."""
