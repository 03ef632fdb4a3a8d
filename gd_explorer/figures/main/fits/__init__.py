"""The data, and the line, curve, plane or boundary that descent has reached."""
