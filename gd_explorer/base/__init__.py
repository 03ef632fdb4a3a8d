"""What every room uses: errors, limits, progress, numbers as text, and the language."""
