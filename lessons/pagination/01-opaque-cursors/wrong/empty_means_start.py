# fails: bad-cursor
# en: `not params.cursor` is also true for an empty string, so that cursor gets the first page again. Test with `is
#     None`.
# es: `not params.cursor` también se cumple con una cadena vacía, así que ese cursor recibe otra vez la primera
#     página. Compara con `is None`.
import base64

import archive
from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult

PAGE_SIZE = 3


def encode(start: int) -> str:
    return base64.urlsafe_b64encode(str(start).encode()).decode()


def decode(cursor: str) -> int:
    try:
        digits = base64.urlsafe_b64decode(cursor).decode()
        if digits.isdigit():
            return int(digits)
    except ValueError:
        pass
    raise MCPError(-32602, "Invalid cursor. List again from the start.")


async def list_resources(ctx, params):
    start = 0 if not params.cursor else decode(params.cursor)
    end = start + PAGE_SIZE
    return ListResourcesResult(
        resources=[archive.as_resource(photo) for photo in archive.photos[start:end]],
        next_cursor=encode(end) if end < len(archive.photos) else None,
    )


server = Server("archive", on_list_resources=list_resources)
