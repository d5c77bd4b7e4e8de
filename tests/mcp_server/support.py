"""A bare client of /mcp, over Django's test client."""

import json

from django.test import Client
from django.utils import timezone

from academy.accounts.tokens import make_token

REVISION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {}}


def token_for(user):
    return make_token(user, "Laptop", submission="", now=timezone.now())


class Caller:
    def __init__(self, user=None, **headers):
        self.client = Client(enforce_csrf_checks=True)
        self.headers = {"Accept": "application/json, text/event-stream", "Accept-Language": "en"}
        self.headers |= {"Authorization": f"Bearer {token_for(user)}"} if user else {}
        self.headers |= headers

    def post(self, method, **params):
        headers = self.headers | {"MCP-Protocol-Version": REVISION, "Mcp-Method": method}
        if name := params.get("name") or params.get("uri"):
            headers["Mcp-Name"] = name
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": META}}
        return self.client.post("/mcp", json.dumps(message), "application/json", headers=headers)

    def request(self, method, **params):
        return self.post(method, **params).json()

    def call(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments)["result"]

    def data(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result["isError"], result["content"]
        return result["structuredContent"]

    def error(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result["isError"]
        return result["content"][0]["text"]
