"""The server that your client talks to. Each scenario sets its timetable."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("railway")

timetable = {"Harbour": "08:15 to Airport", "Market": "08:40 to Harbour"}
asked: list[str] = []


@mcp.tool()
def next_train(station: str) -> str:
    """Give the time and destination of the next train from a station."""
    asked.append(station)
    if station not in timetable:
        raise ToolError(f"There is no station called {station}.")
    return timetable[station]
