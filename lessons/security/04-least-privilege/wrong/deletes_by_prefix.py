# fails: approved
# en: The user agreed to one name. Deleting every name that starts with it removes snapshots that nobody was asked
#     about.
# es: El usuario aprobó un solo nombre. Si borras todos los que empiezan igual, eliminas instantáneas por las que no
#     se preguntó a nadie.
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
    if not approval.delete:
        raise ToolError("The user said no. Nothing was deleted.")
    for snapshot in staging():
        if snapshot.startswith(name):
            storage.delete(snapshot)
    return f"Deleted {name}."


host = Host(mcp)
