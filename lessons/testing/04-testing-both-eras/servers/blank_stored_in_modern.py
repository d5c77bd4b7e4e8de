from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("noticeboard")
notes: list[str] = []


def reset() -> None:
    notes.clear()


@mcp.tool()
async def pin_note(text: str, ctx: Context) -> str:
    """Pin a note, signed with the client's name."""
    if not text.strip():
        if ctx.protocol_version == "2026-07-28":
            notes.append(text)
        raise ToolError("The text is blank.")
    author = ctx.session.client_params.client_info.name
    notes.append(f"{author}: {text}")
    return "Pinned."


@mcp.tool()
async def read_notes(ctx: Context) -> list[str]:
    """Read the notes, oldest first."""
    return notes
