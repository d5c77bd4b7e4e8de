# fails: other-version
# en: -32022 comes from a modern server, which is telling you what it speaks. Read `data.supported` instead of
#     falling back.
# es: -32022 viene de un servidor moderno, que te está diciendo qué habla. Lee `data.supported` en vez de
#     retroceder.
UNSUPPORTED_VERSION = -32022


def choose(reply: dict | None, ours: list[str]) -> str:
    """Return a version from `ours`, "initialize" or "incompatible"."""
    if reply is None:
        return "initialize"
    if "result" in reply:
        offered = reply["result"]["supportedVersions"]
    else:
        return "initialize"
    return next((version for version in ours if version in offered), "incompatible")
