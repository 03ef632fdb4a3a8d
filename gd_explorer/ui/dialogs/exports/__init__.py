"""The dialogs that export a scene or a deck, and the job that does it."""
