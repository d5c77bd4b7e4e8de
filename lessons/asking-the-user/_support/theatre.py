"""The theatre's shows, and the bookings made so far."""

shows = ["Hamlet", "Yerma"]
bookings: list[dict] = []
