"""A database backend, which Django requires to be a package with a `base` module."""
