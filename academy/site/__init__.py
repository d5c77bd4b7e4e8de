"""Settings, root URLs, middleware and rate limits. It imports no other package of the project."""
