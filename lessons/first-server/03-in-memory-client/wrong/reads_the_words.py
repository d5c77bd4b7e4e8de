# fails: another-server
# en: A good answer can contain the word "Error" too. Test `result.is_error`, and not the text.
# es: Una respuesta correcta también puede contener la palabra «Error». Mira `result.is_error`, no el texto.
from mcp import Client
from mcp.server import MCPServer


async def departures(server: MCPServer, stations: list[str]) -> dict[str, str | None]:
    board = {}
    async with Client(server) as client:
        for station in stations:
            result = await client.call_tool("next_train", {"station": station})
            board[station] = None if "Error" in result.content[0].text else result.content[0].text
    return board
