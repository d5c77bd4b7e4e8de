# fails: basket
# en: A shared cache would give one visitor's basket to the next. Mark it private.
# es: Una caché compartida daría la cesta de un visitante al siguiente. Márcala como privada.
import archive
import reading_room
from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult, ReadResourceResult, TextResourceContents

PAGE_SIZE = 3


async def list_resources(ctx, params):
    cursor = "0" if params.cursor is None else params.cursor
    if not cursor.isdecimal():
        raise MCPError(-32602, "Invalid cursor. List again from the start.")
    start = int(cursor)
    end = start + PAGE_SIZE
    return ListResourcesResult(
        resources=[archive.as_resource(photo) for photo in archive.photos[start:end]],
        next_cursor=str(end) if end < len(archive.photos) else None,
        ttl_ms=300_000,
        cache_scope="public",
    )


def text_result(uri: str, text: str, ttl_ms: int, scope: str) -> ReadResourceResult:
    return ReadResourceResult(contents=[TextResourceContents(uri=uri, text=text)], ttl_ms=ttl_ms, cache_scope=scope)


async def read_resource(ctx, params):
    if params.uri == "archive://basket":
        return text_result(params.uri, reading_room.basket(), 30_000, "public")
    if params.uri == "archive://free-desks":
        return text_result(params.uri, reading_room.free_desks(), 0, "public")
    for photo in archive.photos:
        if params.uri == f"photo://{photo['id']}":
            return text_result(params.uri, photo["title"], 3_600_000, "public")
    raise MCPError(-32602, f"There is no resource {params.uri}.")


server = Server("archive", on_list_resources=list_resources, on_read_resource=read_resource)
