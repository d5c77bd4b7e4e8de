"""A second railway, with other stations and another way to fail."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("branch-line")

timetable = {"Mill": "07:05 to Error Bay", "Quarry": "07:30 to Mill"}


@mcp.tool()
def next_train(station: str) -> str:
    """Give the time and destination of the next train from a station."""
    if station not in timetable:
        raise ToolError(f"Trains do not stop at {station}.")
    return timetable[station]
