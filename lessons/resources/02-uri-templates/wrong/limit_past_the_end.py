# fails: with-limit
# en: `limit` can be larger than the number of departures. A slice, `[:limit]`, stops at the end of the list, but an
#     index does not.
# es: `limit` puede ser mayor que el número de salidas. Un corte, `[:limit]`, se detiene al final de la lista, pero un
#     índice no.
from urllib.parse import quote

import trams
from mcp.server import MCPServer

mcp = MCPServer("trams")


@mcp.resource("trams://departures/{stop}{?limit}")
def departures(stop: str, limit: int = 3) -> str:
    """The next trams from a stop."""
    return "\n".join(trams.departures(stop)[index] for index in range(limit))


@mcp.resource("trams://guides/{+path}")
def guide(path: str) -> str:
    """A guide for passengers."""
    return trams.guide(path)


@mcp.resource("trams://stops")
def stops() -> str:
    """The URI of each stop's departures."""
    return "\n".join("trams://departures/" + quote(stop, safe="") for stop in trams.stops())
