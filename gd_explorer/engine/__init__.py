"""From a scene to its solution: the data, the objective, its minimum and every run's path."""
