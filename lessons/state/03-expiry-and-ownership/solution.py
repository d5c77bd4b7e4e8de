import secrets
import time
from dataclasses import dataclass, field

import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

LIFETIME = 600

mcp = MCPServer("cinema")


@dataclass
class Booking:
    film: str
    owner: str
    expires: float
    seats: list[str] = field(default_factory=list)


class Summary(BaseModel):
    booking_id: str
    film: str
    seats: list[str]


def sweep() -> None:
    for booking_id, booking in list(cinema.bookings.items()):
        if booking.expires < time.time():
            del cinema.bookings[booking_id]


def find(booking_id: str) -> Booking:
    sweep()
    if booking_id not in cinema.bookings or cinema.bookings[booking_id].owner != cinema.current_user():
        raise ToolError("That booking is unknown or has expired. Call start_booking to begin again.")
    return cinema.bookings[booking_id]


@mcp.tool()
def start_booking(film: str) -> Summary:
    """Start a booking for a film. Pass the booking_id that it returns to add_seat.

    The booking expires after 10 minutes without a new seat.
    """
    sweep()
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    booking_id = "bk_" + secrets.token_urlsafe()
    cinema.bookings[booking_id] = Booking(film, cinema.current_user(), time.time() + LIFETIME)
    return Summary(booking_id=booking_id, film=film, seats=[])


@mcp.tool()
def add_seat(booking_id: str, seat: str) -> Summary:
    """Add a seat, such as A1, to the booking whose booking_id came from start_booking."""
    booking = find(booking_id)
    if seat not in cinema.seats:
        raise ToolError(f"There is no seat {seat}. Choose from: {', '.join(cinema.seats)}.")
    if any(other.film == booking.film and seat in other.seats for other in cinema.bookings.values()):
        raise ToolError(f"Seat {seat} is already booked for {booking.film}.")
    booking.seats.append(seat)
    booking.expires = time.time() + LIFETIME
    return Summary(booking_id=booking_id, film=booking.film, seats=booking.seats)
