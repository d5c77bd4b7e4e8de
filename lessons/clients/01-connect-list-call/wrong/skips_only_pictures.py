# fails: mixed-content
# en: Pictures are not the only blocks without text. Keep the blocks whose type is `"text"`.
# es: Las imágenes no son los únicos bloques sin texto. Quédate con los de tipo `"text"`.
from mcp import Client


async def tool_names(server) -> list[str]:
    names, cursor = [], None
    async with Client(server) as client:
        while True:
            page = await client.list_tools(cursor=cursor)
            names += [tool.name for tool in page.tools]
            cursor = page.next_cursor
            if cursor is None:
                return names


async def call_for_text(server, name: str, arguments: dict) -> str:
    async with Client(server) as client:
        result = await client.call_tool(name, arguments)
    return "\n".join(block.text for block in result.content if block.type != "image")
