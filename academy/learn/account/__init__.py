"""Signing up and in, and what a learner can do with their own account."""
