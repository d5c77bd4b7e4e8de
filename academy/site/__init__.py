"""Settings, root URLs, security headers and health."""
