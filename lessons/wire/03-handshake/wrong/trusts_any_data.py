# fails: legacy-server
# en: An old server's error can have `data` too. Only the code -32022 says that the server is modern.
# es: El error de un servidor antiguo también puede llevar `data`. Solo el código -32022 indica que el servidor es
#     moderno.
def choose(reply: dict | None, ours: list[str]) -> str:
    """Return a version from `ours`, "initialize" or "incompatible"."""
    if reply is None:
        return "initialize"
    if "result" in reply:
        offered = reply["result"]["supportedVersions"]
    elif "data" in reply["error"]:
        offered = reply["error"]["data"]["supported"]
    else:
        return "initialize"
    return next((version for version in ours if version in offered), "incompatible")
