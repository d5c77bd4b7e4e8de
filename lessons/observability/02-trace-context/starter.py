import carrier
import httpx2
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from opentelemetry import trace
from opentelemetry.propagate import inject
from opentelemetry.sdk.trace import TracerProvider

trace.set_tracer_provider(TracerProvider())
mcp = MCPServer("parcels")


@mcp.tool()
async def track(parcel: str) -> str:
    """Say where a parcel is, given its number, such as P-100."""
    try:
        place = await carrier.locate(parcel)
    except httpx2.HTTPError:
        raise ToolError("The carrier is not answering. Try again later.") from None
    if place is None:
        raise ToolError("No parcel has that number.")
    return place
