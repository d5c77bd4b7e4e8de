# fails: two-stations
# en: Without `await`, the call is never sent and there is no result to read. Write `await client.call_tool(...)`.
# es: Sin `await`, la llamada no se envía y no hay resultado que leer. Escribe `await client.call_tool(...)`.
from mcp import Client
from mcp.server import MCPServer


async def departures(server: MCPServer, stations: list[str]) -> dict[str, str | None]:
    board = {}
    async with Client(server) as client:
        for station in stations:
            result = client.call_tool("next_train", {"station": station})
            board[station] = None if result.is_error else result.content[0].text
    return board
