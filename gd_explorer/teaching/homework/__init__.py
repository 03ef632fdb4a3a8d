"""Why a student's own numbers differ from a run's."""
