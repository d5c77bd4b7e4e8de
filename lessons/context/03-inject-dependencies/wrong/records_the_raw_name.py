# fails: spelling
# en: `station` is still what the model wrote. Record the name that the resolver returned.
# es: `station` sigue siendo lo que escribió el modelo. Guarda el nombre que devolvió el resolutor.
import os
from typing import Annotated

import city
from mcp.server import MCPServer
from mcp.server.mcpserver import Resolve
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bikes")


def find_station(station: str) -> str:
    name = station.strip().lower()
    if name not in city.stations:
        raise ToolError(f"There is no station {station}. Choose from: {', '.join(city.stations)}.")
    return name


def current_rider() -> str:
    card = os.environ.get("BIKES_CARD")
    if card not in city.cards:
        raise ToolError("Ask the user to set BIKES_CARD to the number of a valid card, in the host's settings.")
    return city.cards[card]


Place = Annotated[str, Resolve(find_station)]
Rider = Annotated[str, Resolve(current_rider)]


@mcp.tool()
def free_bikes(station: str, place: Place) -> int:
    """Count the free bikes at a station."""
    return city.stations[place]


@mcp.tool()
def rent(station: str, place: Place, rider: Rider) -> str:
    """Rent a bike at a station."""
    if city.stations[place] == 0:
        raise ToolError(f"There are no free bikes at {place}. Try another station.")
    city.stations[place] -= 1
    city.rentals.append({"rider": rider, "station": station})
    return "The bike is unlocked."


@mcp.tool()
def count_rentals(rider: Rider) -> int:
    """Count the bikes that the user has rented."""
    return sum(rental["rider"] == rider for rental in city.rentals)
