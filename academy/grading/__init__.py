"""Scenarios into plans, and transcripts into a verdict."""
