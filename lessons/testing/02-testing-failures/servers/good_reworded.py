from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError

mcp = MCPServer("almacen")
_taken: list[int] = []


def reset() -> None:
    _taken.clear()


@mcp.tool()
async def take(part: str, quantity: int) -> str:
    """Retira piezas del almacén."""
    if part != "bolt" or not 1 <= quantity <= 10 - sum(_taken):
        raise ToolError(f"No se puede retirar esa cantidad de «{part}». Consulta sus existencias.")
    _taken.append(quantity)
    return "Hecho."


@mcp.resource("stock://{part}")
async def existencias(part: str) -> str:
    if part != "bolt":
        raise ResourceNotFoundError("Esa pieza no existe.")
    return str(10 - sum(_taken))
