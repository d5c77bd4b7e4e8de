# fails: odd-pages
# en: An empty string is a valid cursor, and `not cursor` takes it for the end. Compare with `None`.
# es: Una cadena vacía es un cursor válido, y `not cursor` la toma por el final. Compara con `None`.
from mcp import Client


async def tool_names(server) -> list[str]:
    names, cursor = [], None
    async with Client(server) as client:
        while True:
            page = await client.list_tools(cursor=cursor)
            names += [tool.name for tool in page.tools]
            cursor = page.next_cursor
            if not cursor:
                return names


async def call_for_text(server, name: str, arguments: dict) -> str:
    async with Client(server) as client:
        result = await client.call_tool(name, arguments)
    return "\n".join(block.text for block in result.content if block.type == "text")
