"""What cells hold: numbers, dates and words, however they are written."""
