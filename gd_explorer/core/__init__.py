"""The mathematics: scenes, data, objectives, optimizers and verdicts. No Qt and no files."""
