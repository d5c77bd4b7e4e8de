# fails: random
# en: A hash looks random, but the same input always gives the same hash, so anyone can work out the handles. Use
#     `secrets`.
# es: Un hash parece aleatorio, pero la misma entrada da siempre el mismo hash, así que cualquiera puede calcular
#     los identificadores. Usa `secrets`.
import hashlib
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


def find(booking_id: str) -> Booking:
    if booking_id not in cinema.bookings:
        raise ToolError("There is no such booking. Call start_booking to begin again.")
    return cinema.bookings[booking_id]


@mcp.tool()
def start_booking(film: str) -> Summary:
    """Start a booking for a film. Pass the booking_id that it returns to add_seat."""
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    booking_id = "bk_" + hashlib.sha256(str(len(cinema.bookings)).encode()).hexdigest()
    cinema.bookings[booking_id] = Booking(film)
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
    return Summary(booking_id=booking_id, film=booking.film, seats=booking.seats)
