"""The tutor's model."""
