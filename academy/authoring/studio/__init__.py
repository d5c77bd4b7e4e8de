"""What the studio does to lesson files: drafts, history, publishing and arranging. It knows nothing of requests."""
