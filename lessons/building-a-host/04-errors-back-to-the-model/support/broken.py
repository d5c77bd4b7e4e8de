"""A client with a bug of the host's own, which no model could do anything about."""

from mcp.types import ListToolsResult, Tool


class BrokenClient:
    async def list_tools(self, **options):
        return ListToolsResult(tools=[Tool(name="order", input_schema={"type": "object"})])

    async def call_tool(self, *arguments, **options):
        raise KeyError("settings")


client = BrokenClient()
