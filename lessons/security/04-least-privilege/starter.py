from typing import Annotated

import storage
from hosting import Host
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

mcp = MCPServer("snapshots")


@mcp.tool()
def list_snapshots() -> list[str]:
    """List the snapshots."""
    return storage.snapshots


@mcp.tool()
def delete_snapshot(name: str, confirmed: bool = False) -> str:
    """Delete a snapshot for good. Only use this on staging."""
    if not confirmed:
        raise ToolError("Set confirmed to true to proceed.")
    storage.delete(name)
    return f"Deleted {name}."


@mcp.tool()
def delete_matching(prefix: str) -> str:
    """Delete every snapshot whose name starts with a prefix."""
    names = [name for name in storage.snapshots if name.startswith(prefix)]
    for name in names:
        storage.delete(name)
    return f"Snapshots deleted: {len(names)}"


host = Host(mcp)
