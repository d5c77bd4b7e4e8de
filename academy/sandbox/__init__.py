"""Untrusted code and messages in, transcripts out. No Django, and nothing about lessons."""
