import secrets
from dataclasses import dataclass, field

import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("cinema")


@dataclass
class Booking:
    film: str
    seats: list[str] = field(default_factory=list)


class Summary(BaseModel):
    booking_id: str
    film: str
    seats: list[str]


@mcp.tool()
def start_booking(film: str) -> Summary:
    """Start a booking for a film. Pass the booking_id that it returns to add_seat."""
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    cinema.bookings["current"] = Booking(film)
    return Summary(booking_id="current", film=film, seats=[])


@mcp.tool()
def add_seat(booking_id: str, seat: str) -> Summary:
    """Add a seat, such as A1, to the booking whose booking_id came from start_booking."""
    booking = cinema.bookings["current"]
    if seat not in cinema.seats:
        raise ToolError(f"There is no seat {seat}. Choose from: {', '.join(cinema.seats)}.")
    booking.seats.append(seat)
    return Summary(booking_id=booking_id, film=booking.film, seats=booking.seats)
