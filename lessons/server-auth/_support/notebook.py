"""Each person's private notes."""

notes = {"ada": ["Buy stamps"], "bo": ["Ada's present is in the shed"]}


def read(user: str) -> list[str]:
    return notes.get(user, [])


def add(user: str, text: str) -> None:
    notes.setdefault(user, []).append(text)
