"""What stands round the board: the side bar, the player's buttons, the verdict and the tables."""
