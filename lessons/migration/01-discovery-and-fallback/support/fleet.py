"""Stand-ins for a ferry company's three servers. They answer only the opening of a connection."""

import json

import httpx2

# `legacy` is the revision that a server answers `initialize` with, or None if it has no handshake.
servers = {
    "tickets.ferry.test": {"name": "tickets", "modern": False, "legacy": "2025-06-18"},
    "timetable.ferry.test": {"name": "timetable", "modern": True, "legacy": "2025-11-25"},
    "weather.ferry.test": {"name": "weather", "modern": True, "legacy": None},
}

# The error code with which a server refuses an era that it does not speak.
refusal = -32600

# The methods during which the network fails.
outages = []

# The method of each message that has arrived.
seen = []


def answer(request):
    if request.method != "POST":
        return httpx2.Response(405)
    server = servers[request.url.host]
    message = json.loads(request.content)
    method = message["method"]
    seen.append(method)
    if method in outages:
        raise httpx2.ConnectError("The network is down.")
    if "id" not in message:
        return httpx2.Response(202)

    info = {"name": server["name"], "version": "1"}
    reply = {"jsonrpc": "2.0", "id": message["id"]}
    if method == "initialize" and server["legacy"]:
        result = {"protocolVersion": server["legacy"], "capabilities": {}, "serverInfo": info}
    elif method == "server/discover" and server["modern"]:
        result = {
            "supportedVersions": ["2026-07-28"],
            "capabilities": {},
            "resultType": "complete",
            "ttlMs": 0,
            "cacheScope": "private",
            # A modern server may leave out its name.
            "_meta": {"io.modelcontextprotocol/serverInfo": info} if server["name"] else {},
        }
    else:
        return httpx2.Response(400, json=reply | {"error": {"code": refusal, "message": "Bad Request"}})
    return httpx2.Response(200, json=reply | {"result": result})
