# fails: own-bug
# en: `KeyError` was only an example. Name the exceptions that you catch, and let all others out.
# es: `KeyError` era solo un ejemplo. Nombra las excepciones que capturas y deja salir todas las demás.
from mcp import Client, MCPError


async def relay(client: Client, name: str, arguments: dict) -> dict:
    try:
        result = await client.call_tool(name, arguments)
    except MCPError as error:
        return {"status": "protocol_error", "text": error.message, "code": error.code}
    except KeyError:
        raise
    except Exception:
        return {"status": "invalid_result", "text": "The tool ran, but its result cannot be trusted."}
    text = "\n".join(block.text for block in result.content if block.type == "text")
    return {"status": "tool_error" if result.is_error else "ok", "text": text}
