import anyio
import shop


async def call_tool(name, arguments):
    return await shop.send("tools/call", {"name": name, "arguments": arguments})
