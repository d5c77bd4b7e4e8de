"""One module for each part of the studio."""
