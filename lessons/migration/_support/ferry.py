"""A ferry company's seats and bookings."""

PHONE = "555-0142"

# The free seats on each of today's crossings.
seats = {"08:00": 12, "12:30": 2, "18:00": 0}

bookings = {"B-1": {"crossing": "18:00", "seats": 3}, "B-2": {"crossing": "12:30", "seats": 1}}

database_is_down = False


def save_booking(crossing, count):
    """Take the seats, and return the new booking's id."""
    if database_is_down:
        raise ValueError("Cannot connect to db://ferry:seagull42@10.0.0.5")
    booking_id = f"B-{max((int(key[2:]) for key in bookings), default=0) + 1}"
    seats[crossing] -= count
    bookings[booking_id] = {"crossing": crossing, "seats": count}
    return booking_id


def cancel(booking_id):
    """Remove a booking, and free its seats."""
    booking = bookings.pop(booking_id)
    seats[booking["crossing"]] += booking["seats"]
