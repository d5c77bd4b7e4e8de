"""Totals on what one person may store. docs/limits.md lists them."""


class QuotaError(Exception):
    """Nothing was stored, since it would pass a total. Its message is shown to the person, with status 413."""
