# fails: outage
# en: This reports a network failure as a refused handshake. Catch only `MCPError`.
# es: Esto presenta un fallo de red como un saludo rechazado. Captura solo `MCPError`.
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
    except Exception:
        pass
    return {"name": name, "modern": modern, "legacy": legacy}
