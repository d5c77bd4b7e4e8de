# fails: tool-error
# en: `isError` is the spelling on the wire and in SDK 1.x. Here that attribute does not exist, so `getattr` always
#     gives its default. Use `result.is_error`.
# es: `isError` es como se escribe en el tráfico y en el SDK 1.x. Aquí ese atributo no existe, así que `getattr`
#     siempre da su valor por defecto. Usa `result.is_error`.
from mcp import Client, MCPError


async def relay(client: Client, name: str, arguments: dict) -> dict:
    try:
        result = await client.call_tool(name, arguments)
    except MCPError as error:
        return {"status": "protocol_error", "text": error.message, "code": error.code}
    except RuntimeError:
        return {"status": "invalid_result", "text": "The tool ran, but its result cannot be trusted."}
    text = "\n".join(block.text for block in result.content if block.type == "text")
    return {"status": "tool_error" if getattr(result, "isError", False) else "ok", "text": text}
