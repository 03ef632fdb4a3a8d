"""The open documents: their scenes, history, files and steps."""
