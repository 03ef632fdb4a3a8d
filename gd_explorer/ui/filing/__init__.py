"""Opening, saving and recovering documents, with the questions that guard the user's work."""
