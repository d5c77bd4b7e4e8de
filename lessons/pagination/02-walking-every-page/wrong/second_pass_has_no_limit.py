# fails: expired
# en: The second pass can be endless too. Give it the same `max_pages` as the first.
# es: La segunda pasada también puede ser infinita. Dale el mismo `max_pages` que a la primera.
from mcp import Client, MCPError


async def one_pass(client: Client, max_pages: int) -> list[str]:
    uris, cursor = [], None
    for _ in range(max_pages):
        page = await client.list_resources(cursor=cursor)
        uris += [resource.uri for resource in page.resources]
        cursor = page.next_cursor
        if cursor is None:
            return list(dict.fromkeys(uris))
    raise RuntimeError(f"The list has more than {max_pages} pages.")


async def all_uris(client: Client, max_pages: int) -> list[str]:
    try:
        return await one_pass(client, max_pages)
    except MCPError as error:
        if error.code != -32602:
            raise
    return await one_pass(client, 1000)
