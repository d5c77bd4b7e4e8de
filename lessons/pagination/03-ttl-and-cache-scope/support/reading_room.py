"""What is going on in the archive's reading room."""


def free_desks() -> str:
    return "4 desks are free."


def basket() -> str:
    """What the caller has put aside. A real server would find the caller from their access token."""
    return "You have put aside: Harbour."
