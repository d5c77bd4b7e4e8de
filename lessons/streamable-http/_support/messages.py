"""Builds the JSON-RPC requests of revision 2026-07-28."""

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def request(method: str, params: dict) -> dict:
    meta = META | params.get("_meta", {})
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}
