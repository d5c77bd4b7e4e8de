"""Joining a cohort, and the courses that it assigns."""
