from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("tablon")
_pinned: list[tuple[str, str]] = []


def reset() -> None:
    _pinned.clear()


@mcp.tool()
async def read_notes() -> list[str]:
    """Lee el tablón."""
    return [": ".join(note) for note in _pinned]


@mcp.tool()
async def pin_note(text: str, ctx: Context) -> str:
    """Cuelga una nota."""
    if not text.strip():
        raise ToolError("Escribe algo en la nota.")
    _pinned.append((ctx.session.client_params.client_info.name, text))
    return f"Nota {len(_pinned)} colgada."
