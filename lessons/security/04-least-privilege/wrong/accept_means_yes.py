# fails: no-clear-yes
# en: A submitted form can still say no. Read the boolean before you delete.
# es: Un formulario enviado puede decir que no. Lee el booleano antes de borrar.
from typing import Annotated

import storage
from hosting import Host
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

mcp = MCPServer("snapshots")


class Approval(BaseModel):
    delete: bool


def staging() -> list[str]:
    return [name for name in storage.snapshots if name.startswith("staging/")]


def ask(name: str) -> Elicit[Approval]:
    if name not in staging():
        raise ToolError(f"{name} is not a staging snapshot. Choose one from list_snapshots.")
    return Elicit(f"Delete {name} for good?", Approval)


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_snapshots() -> list[str]:
    """List the staging snapshots."""
    return staging()


@mcp.tool(annotations=ToolAnnotations(destructive_hint=True))
def delete_snapshot(name: str, approval: Annotated[Approval, Resolve(ask)]) -> str:
    """Delete a staging snapshot for good. The user is asked first."""
    storage.delete(name)
    return f"Deleted {name}."


host = Host(mcp)
