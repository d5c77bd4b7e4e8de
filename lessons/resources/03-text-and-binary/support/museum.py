"""The museum's records, each in the form that its own system keeps."""

exhibit = "astrolabe"


def catalogue() -> dict:
    return {"exhibit": exhibit, "on_display": True, "lent_to": None}


def floor_plan() -> bytes:
    """A stand-in for a PNG, a few bytes long."""
    return b"\x89PNG" + exhibit.encode()


def labels() -> bytes:
    """A CSV file from an old program, which writes Latin-1."""
    return f"exhibit,room\n{exhibit},Salón pequeño".encode("latin-1")
