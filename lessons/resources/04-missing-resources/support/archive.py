"""The club's archive. Each scenario sets its entries, and whether it can be reached."""

entries = {"12": "Light wind. Two boats out."}
online = True
password = "demo_4242"


class OfflineError(Exception):
    pass


def fetch(number: int) -> str | None:
    """The entry's text, which may be empty, or None if there is no such entry."""
    if not online:
        raise OfflineError(f"No route to db://club:{password}@archive.internal")
    return entries.get(str(number)) if isinstance(number, int) else None
