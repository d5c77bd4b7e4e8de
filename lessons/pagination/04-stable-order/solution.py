import base64
import json

import archive
from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult

PAGE_SIZE = 3


def key(photo: dict) -> tuple[str, int]:
    return (photo["title"], photo["id"])


def encode(place) -> str:
    return base64.urlsafe_b64encode(json.dumps(place).encode()).decode()


def decode(cursor: str):
    try:
        place = json.loads(base64.urlsafe_b64decode(cursor))
    except ValueError:
        place = None
    if not isinstance(place, list) or [type(part) for part in place] != [str, int]:
        raise MCPError(-32602, "Invalid cursor. List again from the start.")
    return tuple(place)


async def list_resources(ctx, params):
    remaining = sorted(archive.photos, key=key)
    if params.cursor is not None:
        last = decode(params.cursor)
        remaining = [photo for photo in remaining if key(photo) > last]
    page = remaining[:PAGE_SIZE]
    return ListResourcesResult(
        resources=[archive.as_resource(photo) for photo in page],
        next_cursor=encode(key(page[-1])) if len(remaining) > PAGE_SIZE else None,
    )


server = Server("archive", on_list_resources=list_resources)
