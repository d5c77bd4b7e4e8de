from mcp import Client, MCPError


async def relay(client: Client, name: str, arguments: dict) -> dict:
    try:
        result = await client.call_tool(name, arguments)
    except Exception:
        return {"status": "tool_error", "text": "Something went wrong."}
    text = "\n".join(block.text for block in result.content if block.type == "text")
    return {"status": "ok", "text": text}
