"""What each menu offers, and what its commands do."""
