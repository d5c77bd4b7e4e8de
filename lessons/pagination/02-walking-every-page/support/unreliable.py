"""An archive's server that answers list requests from a script."""

from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult, Resource

# Each reply has `ids` and perhaps a `next` cursor, or else an `error` code. The last one is given for ever.
replies: list[dict] = [{"ids": [1, 2], "next": "b"}, {"ids": [3]}]
# The cursor of each request that arrived.
cursors: list[str | None] = []


async def list_resources(ctx, params):
    cursors.append(params.cursor)
    if len(cursors) > 50:
        raise MCPError(-32603, "That is more than 50 requests.")
    reply = replies.pop(0) if len(replies) > 1 else replies[0]
    if "error" in reply:
        raise MCPError(reply["error"], "That page is not available.")
    resources = [Resource(uri=f"photo://{number}", name="Photograph") for number in reply["ids"]]
    return ListResourcesResult(resources=resources, next_cursor=reply.get("next"))


server = Server("archive", on_list_resources=list_resources)
