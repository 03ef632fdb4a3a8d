"""The maths that a user chooses from: optimizers, schedules, losses, penalties and landscapes."""
