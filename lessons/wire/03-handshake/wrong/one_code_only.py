# fails: legacy-server
# en: Old servers do not agree on -32601: `mcp` 1.30.0 sends -32602. Fall back on every error but the modern one.
# es: Los servidores antiguos no coinciden en -32601: `mcp` 1.30.0 envía -32602. Retrocede ante cualquier error
#     salvo el moderno.
UNSUPPORTED_VERSION = -32022


def choose(reply: dict | None, ours: list[str]) -> str:
    """Return a version from `ours`, "initialize" or "incompatible"."""
    if reply is None:
        return "initialize"
    if "result" in reply:
        offered = reply["result"]["supportedVersions"]
    elif reply["error"]["code"] == UNSUPPORTED_VERSION:
        offered = reply["error"]["data"]["supported"]
    else:
        return "initialize" if reply["error"]["code"] == -32601 else "incompatible"
    return next((version for version in ours if version in offered), "incompatible")
