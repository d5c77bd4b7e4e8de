"""The observatory. Its state changes while the server runs."""

house_rules = "Red torches only."
roof_state = "closed"
board: list[str] = []


def rules() -> str:
    return house_rules


def roof() -> str:
    return roof_state


def notices() -> list[str]:
    """The notices on the board."""
    return list(board)


def take_notices() -> list[str]:
    """The notices, which are taken off the board."""
    taken = list(board)
    board.clear()
    return taken
