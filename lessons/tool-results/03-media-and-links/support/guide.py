"""The bird guide. Its photos and recordings are stand-ins, a few bytes long."""

birds = {"wren": {"photo": "brown and round", "song": "a loud trill", "notes": "Nests low, in ivy."}}


def photo(name: str) -> bytes:
    """A JPEG."""
    return b"\xff\xd8\xff" + birds[name]["photo"].encode()


def song(name: str) -> bytes | None:
    """An MP3, or None if nobody has recorded this bird."""
    recording = birds[name]["song"]
    return b"ID3" + recording.encode() if recording else None


def notes(name: str) -> str:
    """In a real guide, many pages."""
    return birds[name]["notes"]
