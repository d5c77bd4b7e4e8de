"""Scaffolds, checks and safely writes lesson files."""
