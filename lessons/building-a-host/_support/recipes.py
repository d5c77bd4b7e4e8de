"""A server of recipes, written by someone else."""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

mcp = MCPServer("kitchen", log_level="CRITICAL")


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def search(food: str) -> list[str]:
    """Find recipes that use a food."""
    return [f"Baked {food}", f"Soup with {food}"]
