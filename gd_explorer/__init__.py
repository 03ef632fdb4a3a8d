"""See gradient descent."""
