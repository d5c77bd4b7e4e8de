# fails: tickets
# en: A station with 0 bikes is a station too. Test with `in`.
# es: Una estación con 0 bicis también es una estación. Comprueba con `in`.
import city
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bikes")


@mcp.tool()
def report_fault(station: str, problem: str, ctx: Context) -> str:
    """Tell the workshop about a problem with a bike at a station."""
    if not city.stations.get(station):
        raise ToolError(f"There is no station {station}. Choose from: {', '.join(city.stations)}.")
    city.tickets.append(
        {"station": station, "problem": problem, "request_id": ctx.request_id, "revision": ctx.protocol_version}
    )
    return "Thank you. The workshop has been told."
