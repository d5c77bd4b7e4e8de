"""Cohorts, their rosters and their assignments, for instructors and admins."""
