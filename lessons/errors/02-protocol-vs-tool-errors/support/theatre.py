"""The box office. Each scenario starts it with its own seats."""

# Who holds each seat. None is a free seat.
seats: dict[str, str | None] = {"A1": "Em", "A2": None, "B1": None}

# Set by whoever runs the server. Without it, no booking can be made.
licence_key: str | None = "demo"
