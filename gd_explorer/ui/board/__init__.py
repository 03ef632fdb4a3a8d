"""The board on screen, and what the hand does to it."""
