"""What is drawn. The screen and every export share this code."""
