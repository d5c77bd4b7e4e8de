"""Joining and leaving a cohort."""
