"""Lesson files, read into immutable records. No database and no request."""
