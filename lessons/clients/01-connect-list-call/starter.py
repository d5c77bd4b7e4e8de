from mcp import Client


async def tool_names(server) -> list[str]:
    async with Client(server) as client:
        page = await client.list_tools()
    return [tool.name for tool in page.tools]


async def call_for_text(server, name: str, arguments: dict) -> str:
    async with Client(server) as client:
        result = await client.call_tool(name, arguments)
    return result.content[0].text
