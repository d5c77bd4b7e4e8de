"""The learner's own pages: progress, review and problem reports."""
