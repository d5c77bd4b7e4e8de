"""Tonight's programme, and what the server keeps between calls."""

# The hour at which each film starts, from 0 to 23.
films = {"Metropolis": 18, "Nosferatu": 21}
seats = ["A1", "A2", "A3", "B1", "B2", "B3"]
# How many times each app has asked for a showtime.
visits: dict[str, int] = {}
# Bookings in progress, by handle.
bookings: dict = {}

_user = "ada"


def current_user() -> str:
    """Who is calling. It stands in for a checked access token."""
    return _user


def twelve_hour(hour: int) -> str:
    """18 becomes "6 pm"."""
    return f"{hour % 12 or 12} {'am' if hour < 12 else 'pm'}"
