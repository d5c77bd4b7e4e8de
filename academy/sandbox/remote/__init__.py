"""Sandboxes on other machines: web nodes send jobs through Huey on Redis to `academy grader` processes."""
