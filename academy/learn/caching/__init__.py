"""Serving a rendered page again, for as long as nothing that it was made from has changed."""
