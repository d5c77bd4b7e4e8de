from contextlib import AsyncExitStack, asynccontextmanager

import branches
import shop
import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount

server = MCPServer("centre")


@server.tool()
def copies(title: str) -> int:
    """Count this branch's copies of the book with this exact title."""
    return branches.stock["centre"].get(title, 0)


@asynccontextmanager
async def lifespan(app):
    async with server.session_manager.run():
        yield


mounts = [Mount("/centre", server.streamable_http_app())]
app = Starlette(routes=[*mounts, Mount("/", shop.pages)], lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
