"""The lost property desk. Each scenario fills its shelves."""

items: list[str] = []


def search(word: str) -> list[str]:
    """Every item whose description holds the word, newest first."""
    return [item for item in items if word.lower() in item.lower()]
