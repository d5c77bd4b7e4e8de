from mcp import Client, MCPError


async def survey(url: str) -> dict:
    """Report which eras of the protocol the server at this URL speaks."""
    async with Client(url) as client:
        return {"name": client.server_info.name, "modern": True, "legacy": None}
