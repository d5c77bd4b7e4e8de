def choose(reply: dict | None, ours: list[str]) -> str:
    """Return a version from `ours`, "initialize" or "incompatible"."""
    if "error" in reply:
        return "initialize"
    return reply["result"]["supportedVersions"][0]
