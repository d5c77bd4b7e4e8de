"""A learner's side of a cohort: joining and leaving it, and their marks."""
