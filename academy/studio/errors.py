class StudioError(Exception):
    """Nothing was changed. The message, in the author's language, gives the cause and the fix."""
