import base64
import json

import archive
from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult

PAGE_SIZE = 3


def encode(place) -> str:
    return base64.urlsafe_b64encode(json.dumps(place).encode()).decode()


def decode(cursor: str):
    try:
        place = json.loads(base64.urlsafe_b64decode(cursor))
    except ValueError:
        place = None
    if not isinstance(place, int) or place < 0:
        raise MCPError(-32602, "Invalid cursor. List again from the start.")
    return place


async def list_resources(ctx, params):
    start = 0 if params.cursor is None else decode(params.cursor)
    end = start + PAGE_SIZE
    page = archive.photos[start:end]
    return ListResourcesResult(
        resources=[archive.as_resource(photo) for photo in page],
        next_cursor=encode(end) if end < len(archive.photos) else None,
    )


server = Server("archive", on_list_resources=list_resources)
