"""The user's own marks and titles under the hand: adding, moving, rewording and deleting them."""
