import base64

import archive
from mcp import MCPError
from mcp.server import Server
from mcp.types import ListResourcesResult

PAGE_SIZE = 3


async def list_resources(ctx, params):
    return ListResourcesResult(resources=[archive.as_resource(photo) for photo in archive.photos])


server = Server("archive", on_list_resources=list_resources)
