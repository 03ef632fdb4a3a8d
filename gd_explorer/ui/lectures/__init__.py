"""Reading, writing and presenting a lecture."""
