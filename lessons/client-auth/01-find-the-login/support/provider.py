"""The documents of another MCP server, docs.example.test, and of its provider, id.example.test."""

import httpx2

resource = "https://docs.example.test/mcp"
issuers = ["https://id.example.test"]
# The provider's documents, by path, and the status of every other path.
documents = {}
otherwise = 404


def server(request: httpx2.Request) -> httpx2.Response:
    if request.url.path != "/metadata":
        return httpx2.Response(404, text="Not found")
    return httpx2.Response(200, json={"resource": resource, "authorization_servers": issuers})


def login(request: httpx2.Request) -> httpx2.Response:
    if request.url.path not in documents:
        return httpx2.Response(otherwise, json={"error": "No such page"})
    return httpx2.Response(200, json=documents[request.url.path])
