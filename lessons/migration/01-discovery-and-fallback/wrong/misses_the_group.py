# fails: modern-only
# en: The refusal arrives inside an `ExceptionGroup`, which a plain `except MCPError` does not match. Write `except*`.
# es: El rechazo llega dentro de un `ExceptionGroup`, que un `except MCPError` normal no captura. Escribe `except*`.
from mcp import Client, MCPError


async def survey(url: str) -> dict:
    """Report which eras of the protocol the server at this URL speaks."""
    async with Client(url) as client:
        name = client.server_info.name if client.server_info else None
        modern = client.protocol_version == "2026-07-28"

    legacy = None
    try:
        async with Client(url, mode="legacy") as client:
            legacy = client.protocol_version
    except MCPError:
        pass
    return {"name": name, "modern": modern, "legacy": legacy}
