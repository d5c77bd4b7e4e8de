"""Simulated learners, for seeing the reports before there are real ones."""

ADMIN = "admin@example.com"
INSTRUCTOR = "instructor@example.com"
