"""The web page: what the figures drew, recorded, and the player that shows it."""
