# fails: guides
# en: `{path}` matches a single segment. Write `{+path}` to let it hold slashes.
# es: `{path}` abarca un solo segmento. Escribe `{+path}` para que admita barras.
from urllib.parse import quote

import trams
from mcp.server import MCPServer

mcp = MCPServer("trams")


@mcp.resource("trams://departures/{stop}{?limit}")
def departures(stop: str, limit: int = 3) -> str:
    """The next trams from a stop."""
    return "\n".join(trams.departures(stop)[:limit])


@mcp.resource("trams://guides/{path}")
def guide(path: str) -> str:
    """A guide for passengers."""
    return trams.guide(path)


@mcp.resource("trams://stops")
def stops() -> str:
    """The URI of each stop's departures."""
    return "\n".join("trams://departures/" + quote(stop, safe="") for stop in trams.stops())
