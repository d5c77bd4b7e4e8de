# fails: unknown-station
# en: A failed tool raises nothing, so the `except` never runs and the error's text goes on the board. Test
#     `result.is_error`.
# es: Una herramienta que falla no lanza nada: el `except` no se ejecuta y el texto del error acaba en el panel.
#     Revisa `result.is_error`.
from mcp import Client
from mcp.server import MCPServer


async def departures(server: MCPServer, stations: list[str]) -> dict[str, str | None]:
    board = {}
    async with Client(server) as client:
        for station in stations:
            try:
                result = await client.call_tool("next_train", {"station": station})
                board[station] = result.content[0].text
            except Exception:
                board[station] = None
    return board
