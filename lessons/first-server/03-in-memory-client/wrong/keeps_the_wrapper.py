# fails: two-stations
# en: `structured_content` is a dict around the answer. The text itself is `result.content[0].text`.
# es: `structured_content` es un diccionario que envuelve la respuesta. El texto está en `result.content[0].text`.
from mcp import Client
from mcp.server import MCPServer


async def departures(server: MCPServer, stations: list[str]) -> dict[str, str | None]:
    board = {}
    async with Client(server) as client:
        for station in stations:
            result = await client.call_tool("next_train", {"station": station})
            board[station] = None if result.is_error else result.structured_content
    return board
