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
        return "initialize"
    return next((version for version in ours if version in offered), "incompatible")
