import city
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bikes")


@mcp.tool()
def report_fault(station: str, problem: str, ctx: Context) -> str:
    """Tell the workshop about a problem with a bike at a station."""
    if station not in city.stations:
        raise ToolError(f"There is no station {station}. Choose from: {', '.join(city.stations)}.")
    city.tickets.append(
        {"station": station, "problem": problem, "request_id": ctx.request_id, "revision": ctx.protocol_version}
    )
    return "Thank you. The workshop has been told."
