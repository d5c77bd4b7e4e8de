import city
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bikes")


@mcp.tool()
def report_fault(station: str, problem: str, request_id: str) -> str:
    """Tell the workshop about a problem with a bike at a station."""
    city.tickets.append({"station": station, "problem": problem, "request_id": request_id})
    return "Thank you. The workshop has been told."
