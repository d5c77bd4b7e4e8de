"""Importing a list of learners: from a file to rows, from rows to learners, and the preview."""
